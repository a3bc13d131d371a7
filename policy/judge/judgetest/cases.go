package judgetest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/policy/apply"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/judge"
)

// Case is a request and its right verdict. A file of cases is a YAML list of them.
type Case struct {
	// Name states a fact.
	Name string `json:"name"`

	Minor       int             `json:"minor"`
	Gates       map[string]bool `json:"gates"`
	Apply       apply.Way       `json:"apply"`
	Subresource string          `json:"subresource"`
	PodSecurity string          `json:"podSecurity"`

	Context  []json.RawMessage `json:"context"`
	Previous json.RawMessage   `json:"previous"`
	// Manifest is Previous by default. Change is a JSON merge patch for it.
	Manifest json.RawMessage `json:"manifest"`
	Change   json.RawMessage `json:"change"`

	// Want has a line for each finding: "SEVERITY RULE PATH: a part of its explanation, or else of its message".
	Want []string `json:"want"`
	// Stored, if it is given, has a part of each object that the cluster would hold. A null stands for an absent field.
	Stored []any `json:"stored"`
}

// Load reads the files of cases that a glob matches.
func Load(t *testing.T, glob string) (cases []Case) {
	t.Helper()
	files, _ := filepath.Glob(glob) // a bad pattern matches nothing
	for _, file := range files {
		var more []Case
		text, err := os.ReadFile(file)
		if err == nil {
			err = yaml.UnmarshalStrict(text, &more)
		}
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		cases = append(cases, more...)
	}
	if len(cases) == 0 {
		t.Fatalf("%s has no cases", glob)
	}
	return cases
}

// Run checks the cases in the files that a glob matches.
func Run(t *testing.T, glob string) {
	t.Helper()
	for _, c := range Load(t, glob) {
		c.Run(t)
	}
}

// Run checks the case in a subtest.
func (c Case) Run(t *testing.T) {
	t.Run(c.Name, func(t *testing.T) {
		verdict := c.Verdict(t)
		c.checkFindings(t, verdict)
		c.checkStored(t, verdict.Stored)
	})
}

// Repeat writes a text so many times, with its number in place of each #.
func Repeat(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", strconv.Itoa(i)))
	}
	return all.String()
}

// Verdict judges the case.
func (c Case) Verdict(t *testing.T) judge.Verdict {
	t.Helper()
	verdict, err := c.Request(t).Verdict(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return verdict
}

// Request is the case with its change applied.
func (c Case) Request(t *testing.T) Request {
	t.Helper()
	r := Request{
		Manifest: c.Manifest, Previous: c.Previous, Target: judge.Target{Minor: c.Minor, Gates: c.Gates},
		Options: judge.Options{Way: c.Apply, Subresource: c.Subresource, PodSecurity: c.PodSecurity, ListStored: c.Stored != nil},
	}
	for _, object := range c.Context {
		r.Context = append(r.Context, object)
	}
	if r.Manifest == nil {
		r.Manifest = r.Previous
	}
	var err error
	if c.Change != nil {
		if r.Manifest, err = jsonpatch.MergePatch(r.Manifest, c.Change); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

// Describe lists a verdict's findings, and the reason for a skip, as Case.Want does.
func Describe(verdict judge.Verdict) (lines []string) {
	for _, f := range finding.Distinct(slices.Clone(verdict.Findings)) {
		severity, text := "error", f.Message
		if f.Warning {
			severity = "warning"
		}
		if f.Explanation != "" {
			text = f.Explanation
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprint(severity, " ", f.Rule, " ", f.Path()))+": "+text)
	}
	if verdict.Skip.IsSet() {
		lines = append(lines, fmt.Sprint("skip ", verdict.Skip.Code, ": ", verdict.Skip.Reason))
	}
	return lines
}

func (c Case) checkFindings(t *testing.T, verdict judge.Verdict) {
	unwanted := Describe(verdict)
	for _, want := range c.Want {
		head, words, _ := strings.Cut(want, ": ")
		i := slices.IndexFunc(unwanted, func(line string) bool { return strings.HasPrefix(line, head+": ") && strings.Contains(line, words) })
		if i < 0 {
			t.Errorf("missing:  %s", want)
			continue
		}
		unwanted = slices.Delete(unwanted, i, i+1)
	}
	for _, line := range unwanted {
		t.Errorf("unwanted: %.400s", line)
	}
}

func (c Case) checkStored(t *testing.T, stored [][]byte) {
	if len(stored) != len(c.Stored) {
		t.Fatalf("the cluster would hold %d objects, want %d: %s", len(stored), len(c.Stored), stored)
	}
	for i, want := range c.Stored {
		var got any
		if err := json.Unmarshal(stored[i], &got); err != nil || !holds(got, want) {
			t.Errorf("object %d is %s, want it to hold %v", i, stored[i], want)
		}
	}
}

// holds reports whether a value has all of a part's fields. A list must have as many items as the part's.
func holds(whole, part any) bool {
	switch part := part.(type) {
	case map[string]any:
		fields, isMap := whole.(map[string]any)
		for name, value := range part {
			if !holds(fields[name], value) {
				return false
			}
		}
		return isMap
	case []any:
		items, _ := whole.([]any)
		return slices.EqualFunc(items, part, holds)
	}
	return reflect.DeepEqual(whole, part)
}
