package conformance

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kubevet/kubevet/api"
)

// tally sums up a comparison.
type tally struct {
	sync.Mutex
	trials, otherVerdicts int
	counts                counter
	// excused counts mutants by excuse. faults and strays group what is alike.
	excused, faults, strays counter
	examples                map[string]string
	fields                  map[fieldID]bool
}

type counter map[string]int

func (c counter) commonestFirst() []string {
	return slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Or(c[b]-c[a], cmp.Compare(a, b)) })
}

var particulars = regexp.MustCompile(`"(\\.|[^"\\])*"|\d+|\{.*\}|^(\w+(\[\d+\])?\.)+`)

// gist is what messages of one cause have in common.
func gist(detail string) string {
	return fmt.Sprintf("%.140s", particulars.ReplaceAllString(detail, "_"))
}

func (y *tally) add(_ int, t *trial) {
	found, strays := t.disagreements(), t.strays()
	y.Lock()
	defer y.Unlock()
	if y.counts == nil {
		y.counts, y.excused, y.faults, y.strays, y.examples, y.fields = counter{}, counter{}, counter{}, counter{}, map[string]string{}, map[fieldID]bool{}
	}
	y.counts[map[bool]string{false: "creates", true: "updates"}[t.update]+map[bool]string{false: " refused", true: " accepted"}[t.accepted()]]++
	y.counts["errors of kubevet's"] += len(t.result.Errors)
	if rule := admissionRule(cmp.Or(t.child, &t.server).status.Message); rule != "" {
		y.counts["refusals by "+rule]++
	}
	if t.accepted() && len(t.server.warnings) > 0 {
		y.counts["accepted with warnings"]++
	}
	if t.child != nil {
		y.counts["accepted, with a child that is refused"]++
	}
	if t.isIdle {
		y.counts["whose controller had no cause to make a pod"]++
	}
	if t.foreseen != nil && !t.isIdle {
		y.counts["children compared"] += len(t.made) - 1
	}
	y.trials++
	if slices.ContainsFunc(found, disagreement.isVerdict) {
		y.otherVerdicts++
	}
	for _, c := range t.changes {
		y.fields[c.field] = true
	}
	excuses := map[string]bool{}
	for _, d := range found {
		if id := excuseFor(d); id != "" {
			excuses[id+" ("+map[bool]string{false: "detail", true: "verdict"}[d.isVerdict()]+")"] = true
			continue
		}
		key := d.aspect + ": " + gist(d.detail)
		example := fmt.Sprintf("%.300s\n\t\t%.400s\n\t\tserver: %d %.400s", t.mutant, d.detail, t.server.code, cmp.Or(t.child, &t.server).status.Message)
		if len(t.result.Errors) > 0 && d.aspect == missingPath {
			example += fmt.Sprintf("\n\t\tkubevet: %.300s", describe(t.result.Errors[0]))
		}
		if y.faults[key]++; y.examples[key] == "" || len(example) < len(y.examples[key]) {
			y.examples[key] = example
		}
	}
	for id := range excuses {
		y.excused[id]++
	}
	for _, stray := range strays {
		y.counts["errors placed on a distant parent"]++
		y.strays[stray]++
	}
}

// leastSame is the share of verdicts, in percent, that must be the same. An apply meets more of the listed differences than a create.
func leastSame(way api.ApplyWay) float64 {
	if way == api.ApplyWayAny {
		return 99.5
	}
	return 99
}

func (y *tally) conclude(t *testing.T, way api.ApplyWay) {
	if y.trials == 0 {
		return
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Kubernetes %s, seed %d, %d fields changed\n", *version, *randomSeed, len(y.fields))
	same := 100 * float64(y.trials-y.otherVerdicts) / float64(y.trials)
	fmt.Fprintf(&text, "%7d verdicts of %d differ: %.2f%% are the same\n", y.otherVerdicts, y.trials, same)
	// In a short run, chance could make the share too low.
	if y.trials >= 10_000 && *kindFilter == "" && same < leastSame(way) {
		t.Error("too many verdicts differ, though each difference may be listed")
	}
	for _, name := range slices.Sorted(maps.Keys(y.counts)) {
		fmt.Fprintf(&text, "%7d %s\n", y.counts[name], name)
	}
	for _, id := range slices.Sorted(maps.Keys(y.excused)) {
		fmt.Fprintf(&text, "%7d excused by %s\n", y.excused[id], id)
	}
	for _, stray := range y.strays.commonestFirst()[:min(len(y.strays), 5)] {
		fmt.Fprintf(&text, "%7d placed at %s\n", y.strays[stray], stray)
	}
	t.Log(text.String())
	for _, key := range y.faults.commonestFirst() {
		t.Errorf("%d times, %.30s\n\t%s", y.faults[key], key, y.examples[key])
	}
}
