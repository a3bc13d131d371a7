// Package policytest lets the tests of the packages below policy drive a whole check. A fixture says
// what it expects in comments, on the lines where the findings belong:
//
//	replicas: -1 # error apiserver: must be greater than
//	image: Nginx # warning image-name
//
// The words after a colon must be in the finding's field, message, explanation or hint.
package policytest

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Checker has the default settings.
var Checker = sync.OnceValue(func() *policy.Checker {
	checker, err := policy.New(policy.Config{})
	if err != nil {
		panic(err)
	}
	return checker
})

// Main runs the tests with a fixed seed for the property tests, unless -rapid.seed gives another.
func Main(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// Files names the texts a.yaml, b.yaml and so on.
func Files(texts ...string) (files []manifest.Source) {
	for i, text := range texts {
		files = append(files, manifest.NewSource(fmt.Sprintf("%c.yaml", 'a'+i), []byte(text)))
	}
	return files
}

// Check returns the report on a request.
func Check(t testing.TB, request policy.Request) *api.Report {
	t.Helper()
	report, err := Checker().Check(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// Examples are fixtures, by the facts that they show.
type Examples map[string]string

// Expect checks each example as the one file of a request. It must have the findings that it marks, and no others.
func Expect(t *testing.T, request policy.Request, examples Examples) {
	t.Helper()
	for name, text := range examples {
		t.Run(name, func(t *testing.T) {
			request.Files = Files(text)
			ExpectMarks(t, Check(t, request), text)
		})
	}
}

var markPattern = regexp.MustCompile(`# (error|warning) ([a-z-]+)(?:: ([^#\r\n]*))?`)

type mark struct {
	line                  int
	severity, rule, words string
}

// ExpectMarks compares a report with the marks in the text that has all its findings.
func ExpectMarks(t *testing.T, report *api.Report, text string) {
	t.Helper()
	var got []mark
	for _, result := range report.Results {
		for severity, found := range map[string][]api.Finding{"error": result.Errors, "warning": result.Warnings} {
			for _, f := range found {
				got = append(got, mark{f.Line, severity, f.Rule, strings.Join([]string{f.Field, f.Message, f.Explanation, f.Hint}, " ")})
			}
		}
	}
	for i, line := range strings.Split(text, "\n") {
		for _, parts := range markPattern.FindAllStringSubmatch(line, -1) {
			at := slices.IndexFunc(got, func(f mark) bool {
				return f.line == i+1 && f.severity == parts[1] && f.rule == parts[2] && strings.Contains(f.words, strings.TrimSpace(parts[3]))
			})
			if at < 0 {
				t.Errorf("line %d lacks its finding: %s", i+1, strings.TrimSpace(line))
				continue
			}
			got = slices.Delete(got, at, at+1)
		}
	}
	for _, f := range got {
		t.Errorf("line %d has a finding that it does not mark: %s %s: %s", f.line, f.severity, f.rule, f.words)
	}
}
