// Package rendertest checks small trees, for the tests of the renderers.
package rendertest

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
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

// Files reads txtar archives. A file of a later one takes the place of an earlier one's.
func Files(archives ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for _, archive := range archives {
		for _, file := range txtar.Parse([]byte(archive)).Files {
			files[file.Name] = &fstest.MapFile{Data: file.Data}
		}
	}
	return files
}

var defaultChecker = sync.OnceValues(func() (*policy.Checker, error) { return policy.New(policy.Config{}) })

// Check judges all of a tree with the default settings.
func Check(tb testing.TB, files fstest.MapFS) *api.Report {
	tb.Helper()
	return CheckRequest(tb, policy.Request{Tree: &tree.Tree{FS: files}})
}

// CheckRequest is Check for a request with options of its own.
func CheckRequest(tb testing.TB, request policy.Request) *api.Report {
	tb.Helper()
	checker, err := defaultChecker()
	if err != nil {
		tb.Fatal(err)
	}
	return check(tb, checker, request)
}

// CheckWithin is Check with other limits.
func CheckWithin(tb testing.TB, limits policy.Limits, files fstest.MapFS) *api.Report {
	tb.Helper()
	checker, err := policy.New(policy.Config{Limits: limits})
	if err != nil {
		tb.Fatal(err)
	}
	return check(tb, checker, policy.Request{Tree: &tree.Tree{FS: files}})
}

func check(tb testing.TB, checker *policy.Checker, request policy.Request) *api.Report {
	tb.Helper()
	request.Rendered, request.AllowEmpty = true, true
	report, err := checker.Check(tb.Context(), request)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

// Findings lists a report's errors and warnings.
func Findings(report *api.Report) (all []api.Finding) {
	for _, result := range report.Results {
		all = slices.Concat(all, result.Errors, result.Warnings)
	}
	return all
}

// Lines has one line for each distinct finding and skip, such as "values.yaml:3 error apiserver: ... (template a.yaml:7)".
func Lines(report *api.Report) (lines []string) {
	add := func(line string) {
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	for _, result := range report.Results {
		for i, f := range slices.Concat(result.Errors, result.Warnings) {
			severity := "error"
			if i >= len(result.Errors) {
				severity = "warning"
			}
			line := strings.TrimSpace(fmt.Sprintf("%s:%d %s %s: %s %s", f.Source, f.Line, severity, f.Rule, f.Message, f.Hint))
			for _, related := range f.Related {
				line += fmt.Sprintf(" (%s %s:%d)", related.Role, related.Source, related.Line)
			}
			add(line)
		}
		if result.Status == api.StatusSkipped {
			add(fmt.Sprintf("%s:%d skip %s: %s", result.Source, result.Line, result.Skip, result.Reason))
		}
	}
	return lines
}

// Case is some files on top of a test's common ones, and all that is to be reported.
type Case struct {
	Name, Files string
	// Want has the start of each of the report's Lines. After each " … " comes a further part of that line.
	Want []string
	// Renders and Lacks are texts that the rendered objects have, and do not have.
	Renders, Lacks []string
}

// Run checks each case.
func Run(t *testing.T, common string, cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) { c.Expect(t, Check(t, Files(common, c.Files))) })
	}
}

// Expect fails the test if a report is not the case's.
func (c Case) Expect(t *testing.T, report *api.Report) {
	t.Helper()
	if got := Lines(report); !slices.EqualFunc(got, c.Want, matches) {
		t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(c.Want, "\n\t"))
	}
	var rendered string
	for _, result := range report.Results {
		rendered += result.Rendered + "---\n"
	}
	for _, text := range c.Renders {
		if !strings.Contains(rendered, text) {
			t.Errorf("%q is not in\n%s", text, rendered)
		}
	}
	for _, text := range c.Lacks {
		if strings.Contains(rendered, text) {
			t.Errorf("%q is in\n%s", text, rendered)
		}
	}
}

func matches(line, want string) bool {
	parts := strings.Split(want, " … ")
	return strings.HasPrefix(line, parts[0]) && !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) })
}

// ExpectHidden fails the test unless each tree has a finding or a skip, and no report has any of the secrets.
func ExpectHidden(t *testing.T, common string, trees map[string]string, secrets ...string) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(trees)) {
		t.Run(name, func(t *testing.T) {
			report := Check(t, Files(common, trees[name]))
			text, err := json.Marshal(report)
			if err != nil || len(Lines(report)) == 0 {
				t.Fatalf("nothing is reported: %v", err)
			}
			for _, secret := range secrets {
				if strings.Contains(string(text), secret) {
					t.Errorf("%s is in %s", secret, text)
				}
			}
		})
	}
}

// ExpectRealPlaces checks a tree, and fails the test if a finding names a line that the tree lacks, or if rendering crashes.
func ExpectRealPlaces(t *testing.T, files fstest.MapFS) {
	t.Helper()
	expectLine := func(f api.Finding, name string, line int) {
		file := files[name]
		if file == nil || line < 1 || line > len(lineBreak.FindAll(file.Data, -1))+1 {
			t.Errorf("the tree has no line %s:%d, for %+v", name, line, f)
		}
	}
	for _, f := range Findings(Check(t, files)) {
		expectLine(f, f.Source, f.Line)
		for _, related := range f.Related {
			expectLine(f, related.Source, related.Line)
		}
	}
}

var lineBreak = regexp.MustCompile(`[\r\n\x{85}\x{2028}\x{2029}]`)
