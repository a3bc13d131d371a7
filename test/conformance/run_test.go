package conformance

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
)

// comparison puts the same objects to a cluster and to kubevet.
type comparison struct {
	*cluster
	tally
	t       *testing.T
	checker *policy.Checker
	// live holds the installed seeds as the server has them, by address.
	live map[string][]byte
}

func newComparison(t *testing.T) *comparison {
	c := &comparison{cluster: startCluster(t), t: t, checker: newChecker(), live: map[string][]byte{}}
	t.Cleanup(func() { c.conclude(t) })
	return c
}

func source(o object) []manifest.Source {
	return []manifest.Source{manifest.NewSource(o.String(), o.json())}
}

func (c *comparison) judge(m mutant) (api.Result, error) {
	request := policy.Request{Files: source(m.object)}
	if m.update {
		request.Previous = source(m.seed)
	}
	report, err := c.checker.Check(c.t.Context(), request)
	if err != nil {
		return api.Result{}, err
	}
	return report.Results[0], nil
}

func (c *comparison) try(m mutant) (*trial, error) {
	t := &trial{mutant: m}
	if m.update {
		t.server = c.apply(m.object, m.seed, c.live[c.address(m.seed)])
	} else {
		t.server = c.create(m.object, dryRun)
	}
	if t.server.ok() {
		for _, child := range children(parse(t.server.body)) {
			if a := c.create(child, dryRun); !accepted(child, a) {
				t.child = &a
			}
		}
	}
	var err error
	t.result, err = c.judge(m)
	if t.server.ok() && t.result.Status == api.StatusInvalid && m.text("kind") == "Service" && !m.update {
		t.forReal = new(c.create(m.object, forReal))
	}
	return t, err
}

// each tries count mutants, and lends each trial to use, from several goroutines.
func (c *comparison) each(count int, mutantOf func(n int) mutant, use func(n int, t *trial)) {
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for n := range count {
		group.Go(func() error {
			t, err := c.try(mutantOf(n))
			if err == nil {
				use(n, t)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		c.t.Fatal(err)
	}
}

// creates compares the seeds themselves, which must be valid, and then count mutants of them.
func (c *comparison) creates(seeds []object, count int) {
	c.each(len(seeds), func(n int) mutant { return mutant{object: seeds[n], seed: seeds[n]} }, func(_ int, t *trial) {
		if !t.accepted() || t.result.Status != api.StatusValid {
			c.t.Errorf("the seed %s is not valid: the server says %q, and kubevet %v", t.seed, t.server.status.Message, t.result.Errors)
		}
	})
	m := newMutator(seeds)
	c.each(count, func(n int) mutant { return m.mutant(n, false) }, c.add)
}

// installSeeds returns those that can be updated.
func (c *comparison) installSeeds(seeds []object) []object {
	seeds = slices.DeleteFunc(slices.Clone(seeds), func(o object) bool { return !slices.Contains(c.resources[o.gvk()].Verbs, "patch") })
	for _, seed := range seeds {
		c.install(c.t, seed)
	}
	return seeds
}

// updates compares count mutants as updates of installed seeds.
func (c *comparison) updates(seeds []object, count int) {
	for _, seed := range seeds {
		c.live[c.address(seed)] = c.get(c.address(seed)).body
	}
	m := newMutator(seeds)
	c.each(count, func(n int) mutant { return m.mutant(n, true) }, c.add)
}

// example is a chosen change to a seed, which makes sure that a rule is met whatever the dice do.
type example struct {
	name string
	seed object
	// patch is a JSON merge patch.
	patch string
	// want is part of the server's refusal, or of a warning. It is "" if the server has nothing to say.
	want string
}

func (c *comparison) examples(update bool, examples []example) {
	for _, e := range examples {
		if update {
			c.live[c.address(e.seed)] = c.get(c.address(e.seed)).body
		}
		changed := parse(must(jsonpatch.MergePatch(e.seed.json(), []byte(e.patch))))
		t := must(c.try(mutant{object: changed, seed: e.seed, update: update}))
		c.add(0, t)
		if said := cmp.Or(t.child, &t.server).status.Message + strings.Join(t.server.warnings, ""); !strings.Contains(said, e.want) || e.want == "" && said != "" {
			c.t.Errorf("%s: the server says %q, want %q", e.name, said, e.want)
		}
	}
}
