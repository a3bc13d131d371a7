package lint_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/tree"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestMain(m *testing.M) { policytest.Main(m) }

func TestEachRuleHasItsTestBesideIt(t *testing.T) {
	reported := regexp.MustCompile(`warn\(finding\.(\w+),|finding\.(\w+)\.New\(`)
	files, _ := filepath.Glob("*.go") // the pattern is sound
	rules := 0
	for _, file := range files {
		code, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range reported.FindAllSubmatch(code, -1) {
			rules++
			rule := string(match[1]) + string(match[2])
			test, _ := os.ReadFile(strings.TrimSuffix(file, ".go") + "_test.go") // one that is absent has no examples
			if !regexp.MustCompile(`expectRule(By)?\(t, finding\.` + rule + `,`).Match(test) {
				t.Errorf("%s reports %s, and has no test with its examples beside it", file, rule)
			}
		}
	}
	if rules == 0 {
		t.Error("found no rule")
	}
}

// expectRule checks a rule's examples, of which some must fail and some must pass.
func expectRule(t *testing.T, rule finding.Rule, examples policytest.Examples) {
	t.Helper()
	expectRuleBy(t, rule, func(t *testing.T, text string) *api.Report {
		return policytest.Check(t, policy.Request{Files: policytest.Files(text)})
	}, examples)
}

func expectRuleBy(t *testing.T, rule finding.Rule, check func(*testing.T, string) *api.Report, examples policytest.Examples) {
	t.Helper()
	failing := 0
	for name, text := range examples {
		if strings.Contains(text, "# warning "+string(rule)) {
			failing++
		}
		t.Run(name, func(t *testing.T) { policytest.ExpectMarks(t, check(t, text), text) })
	}
	if failing == 0 || failing == len(examples) {
		t.Errorf("%s needs a failing and a passing example", rule)
	}
}

// walk checks a folder that has some files.
func walk(t *testing.T, files map[string]string) *api.Report {
	t.Helper()
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return policytest.Check(t, policy.Request{Tree: &tree.Tree{FS: folder}})
}
