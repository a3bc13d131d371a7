package conformance

import (
	"cmp"
	"regexp"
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
}

// atOnce is how many trials keep the cores busy.
var atOnce = 2 * runtime.GOMAXPROCS(0)

func newComparison(t *testing.T, way api.ApplyWay) *comparison {
	c := &comparison{cluster: startCluster(t, way), t: t, checker: newChecker()}
	t.Cleanup(func() { c.conclude(t, way) })
	return c
}

func sources(objects ...object) (all []manifest.Source) {
	for _, o := range objects {
		all = append(all, manifest.NewSource(o.String(), o.json()))
	}
	return all
}

var namesClass = regexp.MustCompile(`"(priority|runtime)ClassName"`)

func (c *comparison) judge(m mutant, context ...object) (api.Result, error) {
	// Without context, a plain workload's pod is not made, and that path must be compared too.
	if namesClass.Match(m.json()) || m.update && namesClass.Match(m.seed.json()) {
		context = slices.Concat(classes, context)
	}
	request := policy.Request{Files: sources(m.object), Context: sources(context...), Options: policy.Options{Apply: c.way}}
	if m.update {
		request.Previous = sources(m.seed)
	}
	report, err := c.checker.Check(c.t.Context(), request)
	if err != nil {
		return api.Result{}, err
	}
	return report.Results[0], nil
}

func (c *comparison) try(m mutant) (*trial, error) {
	t := &trial{mutant: m, way: c.way}
	if m.update {
		t.server = c.deploy(m.object, m.seed, dryRun)
	} else {
		t.server = c.deploy(m.object, nil, dryRun)
		t.isTaken = c.way != api.ApplyWayAny && m.text("metadata", "name") != "" && m.object.String() != m.seed.String() && c.get(c.address(m.object)).ok()
	}
	if t.server.ok() && (!m.update || m.text("kind") != "Pod") {
		t.child = c.refusedChild(parse(t.server.body))
	}
	var err error
	t.result, err = c.judge(m)
	if t.server.ok() && t.result.Status == api.StatusInvalid && m.text("kind") == "Service" && !m.update {
		t.forReal = new(c.create(m.object, forReal))
		c.discard(c.t, m.object)
	}
	return t, err
}

// each tries count mutants, and lends each trial to use, from several goroutines.
func (c *comparison) each(count int, mutantOf func(n int) mutant, use func(n int, t *trial)) {
	c.inParallel(atOnce, count, func(n int) (*trial, error) { return c.try(mutantOf(n)) }, use)
}

func (c *comparison) inParallel(width, count int, try func(n int) (*trial, error), use func(n int, t *trial)) {
	var group errgroup.Group
	group.SetLimit(width)
	for n := range count {
		group.Go(func() error {
			if t, err := try(n); err != nil {
				c.t.Error(err)
			} else {
				use(n, t)
			}
			return nil
		})
	}
	_ = group.Wait() // each error has been reported
}

// creates compares the seeds themselves, which must be valid, and then count mutants of them.
func (c *comparison) creates(seeds []object, count int) {
	if c.way != api.ApplyWayAny {
		seeds = c.withVerb("patch", seeds)
	}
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
	seeds = c.withVerb("patch", seeds)
	for _, seed := range seeds {
		c.install(c.t, seed)
	}
	return seeds
}

// updates compares count mutants as updates of installed seeds.
func (c *comparison) updates(seeds []object, count int) {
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
		changed := parse(must(jsonpatch.MergePatch(e.seed.json(), []byte(e.patch))))
		t := must(c.try(mutant{object: changed, seed: e.seed, update: update}))
		c.add(0, t)
		if slices.ContainsFunc(t.disagreements(), disagreement.isVerdict) {
			c.t.Errorf("%s: the server says %q, and kubevet %v", e.name, t.server.status.Message, t.result.Errors)
		}
		if said := cmp.Or(t.child, &t.server).status.Message + strings.Join(t.server.warnings, ""); !strings.Contains(said, e.want) || e.want == "" && said != "" {
			c.t.Errorf("%s: the server says %q, want %q", e.name, said, e.want)
		}
	}
}
