package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// mutant is a seed with up to three changes.
type mutant struct {
	object
	seed    object
	update  bool
	changes []change
}

type change struct {
	operator string
	*site
}

func (m mutant) String() string {
	text := map[bool]string{false: "create ", true: "update "}[m.update] + m.seed.String()
	for _, c := range m.changes {
		text += fmt.Sprintf("; %s %s = %.90s", c.operator, c.path, must(json.Marshal(m.at(c.path...))))
	}
	return text
}

// usage is a field with the type of its value, or of its items.
type usage struct {
	fieldID
	goType reflect.Type
}

// mutator makes the same mutant of the same number on every run.
type mutator struct {
	// fields holds the sites of each field. all and written hold the sites of each seed.
	fields, all, written [][]*site
	seedOf               map[*site]int
	seen                 map[usage][]any
	texts                []string
	enums                map[string][]string
}

func newMutator(seeds []object) *mutator {
	m := &mutator{seen: map[usage][]any{}, seedOf: map[*site]int{}}
	numbers := map[fieldID]int{}
	for i, seed := range seeds {
		sites := sitesOf(seed)
		m.all, m.written = append(m.all, sites), append(m.written, nil)
		for _, s := range sites {
			if _, known := numbers[s.field]; !known {
				numbers[s.field], m.fields = len(m.fields), append(m.fields, nil)
			}
			m.seedOf[s], m.fields[numbers[s.field]] = i, append(m.fields[numbers[s.field]], s)
			if value := seed.at(s.path...); s.written {
				m.written[i] = append(m.written[i], s)
				m.seen[usage{s.field, s.goType}] = append(m.seen[usage{s.field, s.goType}], value)
				if text, ok := value.(string); ok {
					m.texts = append(m.texts, text)
				}
			}
		}
	}
	m.enums = enumValues(slices.Concat(m.all...))
	return m
}

// dice is the mutator at work on one mutant.
type dice struct {
	*mutator
	*rand.Rand
	update bool
}

// mutant takes the fields in turn for even numbers, so that all are reached, and for odd numbers
// something that a seed has, where a change is likelier to meet a rule.
func (m *mutator) mutant(n int, update bool) mutant {
	stream := uint64(n) << 1
	if update {
		stream++
	}
	d := &dice{m, rand.New(rand.NewPCG(*randomSeed, stream)), update}
	for attempt := 0; ; attempt++ {
		first := pick(d, m.fields[n/2%len(m.fields)])
		if n%2 == 1 || attempt > 20 {
			first = pick(d, slices.Concat(pick(d, m.written), pick(d, m.written)))
		}
		out := mutant{object: first.seed.clone(), seed: first.seed, update: update}
		d.change(&out, first)
		for range pick(d, []int{0, 0, 0, 1, 1, 2}) {
			d.change(&out, pick(d, pick(d, [][]*site{m.written[m.seedOf[first]], m.all[m.seedOf[first]], m.near(first)})))
		}
		// Under another name, it would be a create.
		renamed := out.object.String() != out.seed.String() || namespaceOf(out.object) != namespaceOf(out.seed)
		if (!update || !renamed) && !reflect.DeepEqual(out.object, out.seed) {
			return out
		}
	}
}

// near lists the sites beside one, since many rules tie neighbours together.
func (m *mutator) near(s *site) []*site {
	var sites []*site
	for _, other := range m.all[m.seedOf[s]] {
		if other.parent == s.parent {
			sites = append(sites, other)
		}
	}
	return sites
}

func (d *dice) change(m *mutant, s *site) {
	d.grow(m.object, s)
	for {
		if op := pick(d, operators); d.IntN(heaviest) < op.weight && op.change(d, m.object, s) {
			m.changes = append(m.changes, change{op.name, s})
			return
		}
	}
}

// grow fills in a site that is missing, and those above it.
func (d *dice) grow(o object, s *site) {
	if s.parent == nil || o.at(s.path...) != nil {
		return
	}
	// After a list has lost items, its index is only reached by adding several.
	for d.grow(o, s.parent); o.at(s.path...) == nil; {
		o.set(d.plausible(s.field, s.goType), s.path...)
	}
}

func TestMutatorReachesEveryFieldAndRepeatsItself(t *testing.T) {
	seeds := load("seeds/*.yaml")
	m, twin := newMutator(seeds), newMutator(seeds)
	reached, used := map[string]bool{}, map[string]bool{}
	for n := range 2 * len(m.fields) {
		one := m.mutant(n, false)
		if other := twin.mutant(n, false); !bytes.Equal(one.json(), other.json()) {
			t.Fatalf("mutant %d is both %s and %s", n, one, other)
		}
		for _, c := range one.changes {
			reached[c.field.owner.PkgPath()+"."+c.field.owner.Name()+"."+c.field.name], used[c.operator] = true, true
		}
	}
	if len(reached) != len(m.fields) || len(used) != len(operators) {
		t.Errorf("reached %d of %d fields with %d of %d operators", len(reached), len(m.fields), len(used), len(operators))
	}
	for _, deep := range []string{"ISCSIPersistentVolumeSource.initiatorName", "EmptyDirVolumeSource.mode"} {
		if !reached["k8s.io/api/core/v1."+deep] {
			t.Errorf("no mutant changes %s", deep)
		}
	}
	if got := strings.Join(m.enums["k8s.io/api/core/v1.PullPolicy"], " "); got != "Always Never IfNotPresent" {
		t.Errorf("the values of PullPolicy are %q", got)
	}
}
