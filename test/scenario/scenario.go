// Package scenario checks small repositories that are written as text, each with its whole verdict.
//
// A file holds scenarios, each after a line "=== name", as a txtar archive. The files before the first
// belong to all of them, unless a scenario has its own of that name. A line that ends in "# error" or
// "# warning" must have such a finding, and no other line may. These lines may open a scenario:
//
//	check: PATH...      what to check, if not all of it
//	remote: URL         the repository that the files are a checkout of
//	previous: FOLDER    the older version of what is checked
//	valid: KIND/NAME... all objects that are valid
//	skips: CODE...      all that is skipped, apart from objects with no schema
//	units: NAME; ...    all units that have results
//	says: TEXT          the report has it
//	hides: TEXT         the report does not have it
//
// Each scenario is also checked with some of its values spoiled, which must end in a report.
package scenario

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/source/tree"
)

var checker = sync.OnceValues(func() (*policy.Checker, error) { return policy.New(policy.Config{}) })

// Run runs the scenarios of a file in testdata. The files of some other archives there belong to all of them too.
func Run(t *testing.T, name string, shared ...string) {
	t.Helper()
	var common []txtar.File
	for _, other := range shared {
		common = append(common, txtar.Parse([]byte(read(t, other))).Files...)
	}
	parts := strings.Split("\n"+read(t, name), "\n=== ")
	if len(parts) == 1 {
		t.Fatalf("%s has no scenario", name)
	}
	common = append(common, txtar.Parse([]byte(parts[0])).Files...)
	for _, part := range parts[1:] {
		title, text, _ := strings.Cut(part, "\n")
		t.Run(title, func(t *testing.T) {
			own := txtar.Parse([]byte(text))
			s := parse(t, string(own.Comment), slices.Concat(common, own.Files))
			s.run(t)
			s.runSpoiled(t)
		})
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

type scenario struct {
	files fstest.MapFS
	// lines has the text of each opening line, by its first word.
	lines map[string][]string
}

func parse(t *testing.T, opening string, files []txtar.File) scenario {
	s := scenario{fstest.MapFS{}, map[string][]string{}}
	for _, file := range files {
		s.files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	for line := range strings.Lines(strings.TrimSpace(opening)) {
		word, text, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if !slices.Contains([]string{"check", "remote", "previous", "valid", "skips", "units", "says", "hides"}, word) {
			t.Fatalf("no scenario opens with %q", line)
		}
		s.lines[word] = append(s.lines[word], text)
	}
	return s
}

func (s scenario) words(key string) []string { return strings.Fields(strings.Join(s.lines[key], " ")) }

func (s scenario) check(t *testing.T) (*api.Report, error) {
	c, err := checker()
	if err != nil {
		t.Fatal(err)
	}
	request := policy.Request{Tree: &tree.Tree{FS: s.files, Layout: tree.Layout{Paths: s.words("check"), Remotes: s.words("remote")}}}
	if previous := s.words("previous"); len(previous) > 0 {
		request.PreviousTree = &tree.Tree{FS: s.files, Layout: tree.Layout{Paths: previous}}
	}
	return c.Check(t.Context(), request)
}

func (s scenario) run(t *testing.T) {
	report, err := s.check(t)
	if err != nil {
		t.Fatal(err)
	}
	got := outcomeOf(report)
	same := func(what string, got, want []string) {
		if got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
			t.Errorf("%s:\n got  %q\n want %q", what, got, want)
		}
	}
	same("findings", slices.Collect(maps.Keys(got.findings)), s.marked())
	same("valid", got.valid, s.words("valid"))
	same("skips", got.skips, s.words("skips"))
	for _, units := range s.lines["units"] {
		same("units", slices.Collect(maps.Keys(got.units)), strings.Split(units, "; "))
	}
	whole, _ := json.Marshal(report) // it is made for that
	for key, wanted := range map[string]bool{"says": true, "hides": false} {
		for _, text := range s.lines[key] {
			if strings.Contains(string(whole), text) != wanted {
				t.Errorf("it is not so that the report %s %q:\n%s", key, text, whole)
			}
		}
	}
	if t.Failed() {
		t.Log(strings.Join(got.details, "\n"))
	}
}

// marked lists the findings that the files ask for.
func (s scenario) marked() (findings []string) {
	for name, file := range s.files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			for _, severity := range []string{"error", "warning"} {
				if strings.HasSuffix(line, "# "+severity) {
					findings = append(findings, fmt.Sprintf("%s:%d: %s", name, i+1, severity))
				}
			}
		}
	}
	return findings
}

type outcome struct {
	findings, units       map[string]bool
	valid, skips, details []string
}

func outcomeOf(report *api.Report) outcome {
	o := outcome{findings: map[string]bool{}, units: map[string]bool{}}
	for _, result := range report.Results {
		for severity, findings := range map[string][]api.Finding{"error": result.Errors, "warning": result.Warnings} {
			for _, f := range findings {
				place := fmt.Sprintf("%s:%d: %s", f.Source, f.Line, severity)
				o.findings[place], o.details = true, append(o.details, place+": "+f.Field+" "+f.Message)
			}
		}
		switch {
		case result.Status == api.StatusValid:
			o.valid = append(o.valid, result.Kind+"/"+result.Name)
		case result.Status == api.StatusSkipped && result.Skip != "no-schema":
			o.skips = append(o.skips, string(result.Skip))
			o.details = append(o.details, fmt.Sprintf("%s:%d: skipped: %s", result.Source, result.Line, result.Reason))
		}
		if result.Unit != "" {
			o.units[result.Unit] = true
		}
	}
	return o
}
