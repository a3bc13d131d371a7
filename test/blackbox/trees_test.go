package blackbox

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
)

// treeCase is a line of a cases.jsonl under testdata/trees. The cases are model-written, and truth says how each answer is known.
type treeCase struct {
	Case, About string
	Run         []string
	Exit        oneOrMore
	// Findings must all be reported, and no error may lie in another file.
	Findings []struct {
		Severity, Source string
		Line             oneOrMore
	}
	// Checked is the least number of objects with a verdict. Quiet means that there is no warning.
	Checked    int
	Quiet      bool
	Has, Lacks []string
	// After gives, for a file, the one that it must equal after the run.
	After map[string]string
}

type oneOrMore []int

func (list *oneOrMore) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]int)(list))
}

func TestSmallRepositories(t *testing.T) {
	for _, index := range must(filepath.Glob("testdata/trees/*/cases.jsonl")) {
		group := filepath.Dir(index)
		for line := range strings.Lines(read(group, "cases.jsonl")) {
			var c treeCase
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(err)
			}
			t.Run(filepath.Base(group)+"/"+c.Case, func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				if err := os.CopyFS(dir, os.DirFS(filepath.Join(group, c.Case))); err != nil {
					t.Fatal(err)
				}
				c.check(t, dir)
			})
		}
	}
}

func (c treeCase) check(t *testing.T, dir string) {
	t.Helper()
	args, readsReport := c.Run, len(c.Findings) > 0 || c.Checked > 0 || c.Quiet
	if args[0] == "validate" && !slices.Contains(args, "--kubernetes-version") {
		args = append(args, "--kubernetes-version", "1.34")
	}
	if readsReport {
		args = append(args, "-o", "json")
	}
	got := kubevet(t, dir, "", args...)
	output := got.Stdout + got.Stderr
	holds := func(text string) bool { return strings.Contains(output, text) }
	if !slices.Contains(c.Exit, got.Exit) || slices.ContainsFunc(c.Lacks, holds) || slices.ContainsFunc(c.Has, func(text string) bool { return !holds(text) }) {
		t.Fatalf("%s\nwant exit %v with %q and without %q, got exit %d and\n%s", c.About, c.Exit, c.Has, c.Lacks, got.Exit, output)
	}
	for name, wanted := range c.After {
		if read(dir, name) != read(dir, wanted) {
			t.Errorf("%s is now\n%s", name, read(dir, name))
		}
	}
	if readsReport {
		var report api.Report
		if err := json.Unmarshal([]byte(got.Stdout), &report); err != nil {
			t.Fatal(err)
		}
		c.checkReport(t, report)
	}
}

func (c treeCase) checkReport(t *testing.T, report api.Report) {
	t.Helper()
	found := map[string][]api.Finding{}
	for _, result := range report.Results {
		found["error"], found["warning"] = append(found["error"], result.Errors...), append(found["warning"], result.Warnings...)
	}
	var sources []string
	for _, want := range c.Findings {
		sources = append(sources, want.Source)
		if !slices.ContainsFunc(found[want.Severity], func(f api.Finding) bool { return f.Source == want.Source && slices.Contains(want.Line, f.Line) }) {
			t.Errorf("%s\nwant %+v, got %+v", c.About, want, found)
		}
	}
	if len(sources) > 0 && slices.ContainsFunc(found["error"], func(f api.Finding) bool { return !slices.Contains(sources, f.Source) }) {
		t.Errorf("%s\nan error lies in another file: %+v", c.About, found["error"])
	}
	if c.Quiet && len(found["warning"]) > 0 || report.Summary.Valid+report.Summary.Invalid < c.Checked {
		t.Errorf("%s\ngot %+v", c.About, report)
	}
}
