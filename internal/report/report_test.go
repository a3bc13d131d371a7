package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// hostile is text that each format must keep as text.
const hostile = "a\n::error::b %0A ##[error]c \x1b[2J <d e=\"&\"> {0} [f](g) ``` @h"

func example() *api.Report {
	shared := func(unit, name string) api.Result {
		return api.Result{Unit: unit, Source: "base/web.yaml", Line: 1, Kind: "Deployment", Name: name, Status: api.StatusInvalid, Errors: []api.Finding{{
			Rule: "apiserver", Field: "spec.selector", Message: "field is immutable", Explanation: "it was a, and is now b", Source: "base/kustomization.yaml",
			Line: 4, Column: 3, EndColumn: 5, Related: []api.Related{{Role: api.RoleBase, Source: "base/web.yaml", Line: 8, Column: 1, EndColumn: 2}},
		}}}
	}
	return &api.Report{
		KubernetesVersion: "1.37",
		Summary:           api.Summary{Units: 2, Objects: 6, Valid: 1, Invalid: 3, Unreadable: 1, Skipped: 1, Errors: 5, Warnings: 1, SkippedBy: map[string]int{"no-schema": 1}},
		Results: []api.Result{
			{Source: "./my app/a,b.yaml", Line: 1, Kind: "Pod", Name: hostile, Status: api.StatusInvalid, Omitted: 1, Errors: []api.Finding{{
				Rule: "apiserver", Field: "spec.a", Message: hostile, Hint: "Mend it.", Source: "./my app/a,b.yaml", Line: 7, Column: 8, EndColumn: 10,
				Excerpt: &api.Excerpt{Before: "\t日本: ", Marked: "-1", After: " # x"},
			}}},
			{Source: "stdin", Template: "chart/templates/a.yaml", Line: 3, Kind: "Service", Namespace: "n", Name: "a", Status: api.StatusValid,
				Warnings: []api.Finding{{Rule: "node-port-range", Field: "spec.b", Message: "odd", Source: "stdin", Line: 4, Column: 1, EndColumn: 2}}},
			{Source: "::set-env", Line: 1, Status: api.StatusUnreadable, Errors: []api.Finding{{Rule: "syntax", Message: "broken", Source: "::set-env", Line: 1, Column: 1, EndColumn: 2}}},
			{Source: "/abs/widget.yaml", Line: 1, Status: api.StatusSkipped, Skip: api.SkipCodeNoSchema, Reason: "no CRD for Widget", Hint: "Pass it."},
			shared("overlays/dev", "dev-web"), shared("overlays/prod", "prod-web"),
		},
	}
}

func written(t *testing.T, format api.Format, r *api.Report) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := (Writer{}).Write(&out, format, r); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestGolden(t *testing.T) {
	for _, format := range []api.Format{api.FormatText, api.FormatGithub, api.FormatGitlab, api.FormatJunit, api.FormatMarkdown} {
		path, got := filepath.Join("testdata", string(format)+".golden"), written(t, format, example())
		if *update {
			if err := os.WriteFile(path, got, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("%s differs (-update rewrites it):\n%s", path, got)
		}
	}
}

func TestOnlyFindingsBecomeCommands(t *testing.T) {
	for format, want := range map[api.Format]int{api.FormatText: 0, api.FormatGithub: 4} {
		commands := 0
		for line := range strings.Lines(string(written(t, format, example()))) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
				commands++
			}
		}
		if commands != want {
			t.Errorf("%s has %d commands", format, commands)
		}
	}
}

func TestJUnitReadsBack(t *testing.T) {
	var got junitSuites
	if err := xml.Unmarshal(written(t, api.FormatJunit, example()), &got); err != nil {
		t.Fatal(err)
	}
	if want := strings.ReplaceAll(hostile, "\x1b", "\ufffd"); got.Suites[0].Cases[0].Failure.Message != want || got.Tests != 6 || got.Errors != 1 {
		t.Errorf("got %+v", got)
	}
	got = junitSuites{}
	if err := xml.Unmarshal(written(t, api.FormatJunit, &api.Report{Failure: "nothing was checked"}), &got); err != nil || got.Failures != 1 {
		t.Errorf("a run that checked nothing has no failure: %+v, %v", got, err)
	}
}

func TestSARIF(t *testing.T) {
	results := func(r *api.Report) []sarifResult {
		var log struct {
			Runs []struct{ Results []sarifResult }
		}
		if err := json.Unmarshal(written(t, api.FormatSarif, r), &log); err != nil {
			t.Fatal(err)
		}
		return log.Runs[0].Results
	}
	before := results(example())
	at := before[0].Locations[0].Physical
	if at.Artifact.URI != "my%20app/a,b.yaml" || at.Region != (sarifRegion{7, 8, 7, 10}) || !strings.Contains(before[0].Message.Text, `{{0}} [f\](g)`) ||
		before[2].Locations[0].Physical.Artifact.URI != "./::set-env" || len(before) != 4 || before[3].Related[0].Physical.Region.StartLine != 8 {
		t.Errorf("got %+v", before)
	}
	moved := example()
	moved.Results[0].Errors[0].Line += 5
	moved.Results[0].Errors = append(moved.Results[0].Errors, moved.Results[0].Errors[0])
	const key = "kubevet/v1"
	if after := results(moved); after[0].Fingerprints[key] != before[0].Fingerprints[key] || after[1].Fingerprints[key] == after[0].Fingerprints[key] {
		t.Errorf("fingerprints must survive a move, and differ: %+v", after)
	}
}

// These are the values that the first release gave, which users' systems have stored.
func TestFingerprintsStayAsTheyWere(t *testing.T) {
	for _, want := range []string{"9a3d9fc924fb06a1fa06bcdd:1", "f38ba58e030dc28742eafe8b:1"} {
		if !bytes.Contains(written(t, api.FormatGitlab, example()), []byte(want)) {
			t.Errorf("%s is gone", want)
		}
	}
}

func withFindings(count int, severity api.Severity, rule string) *api.Report {
	r := &api.Report{KubernetesVersion: "1.37"}
	for i := range count {
		result, found := api.Result{Source: "a.yaml", Line: i}, []api.Finding{{Rule: rule, Source: "a.yaml", Line: i, Message: strings.Repeat("word ", 40)}}
		if severity == api.SeverityError {
			result.Errors = found
		} else {
			result.Warnings = found
		}
		r.Results = append(r.Results, result)
	}
	return r
}

func TestTextFoldsWarningsAndEndsWithErrors(t *testing.T) {
	r := withFindings(5, api.SeverityError, "apiserver")
	r.Results = append(r.Results, withFindings(50, api.SeverityWarning, "apply-size").Results...)
	for _, tt := range []struct {
		writer   Writer
		warnings int
	}{{Writer{}, 3}, {Writer{Verbose: true}, 50}, {Writer{Quiet: true}, 0}} {
		var out strings.Builder
		if err := tt.writer.Write(&out, api.FormatText, r); err != nil {
			t.Fatal(err)
		}
		text := out.String()
		isFolded := strings.Contains(text, "47 more warnings of the rule apply-size")
		if strings.Count(text, ": warning: ") != tt.warnings || strings.Count(text, ": error: ") != 5 || isFolded != (tt.warnings == 3) ||
			strings.LastIndex(text, "warning") > strings.Index(text, ": error: ") {
			t.Errorf("%+v gives\n%s", tt.writer, text)
		}
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	r := withFindings(5000, api.SeverityError, "apiserver")
	r.Results = append(r.Results, withFindings(5000, api.SeverityWarning, "apply-size").Results...)
	text := string(written(t, api.FormatMarkdown, r))
	if len(text) > 65_536 || len(text) < 50_000 || !strings.Contains(text, "There is no room here for") || !strings.HasSuffix(text, "</details>\n") {
		t.Errorf("got %d bytes that end in %s", len(text), text[len(text)-300:])
	}
}
