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
const hostile = "a\n::error::b %0A ##[error]c \x1b[2J <d e=\"&\"> {0} [f](g)"

func example() *api.Report {
	return &api.Report{
		KubernetesVersion: "1.37", Summary: api.Summary{Objects: 4, Valid: 1, Invalid: 1, Unreadable: 1, Skipped: 1, Errors: 3, Warnings: 1},
		Results: []api.Result{
			{Source: "./my app/a,b.yaml", Line: 1, Kind: "Pod", Name: hostile, Status: api.StatusInvalid, Omitted: 1, Errors: []api.Finding{{
				Rule: "apiserver", Field: "spec.a", Message: hostile, Hint: "Mend it.", Line: 7, Column: 8, EndColumn: 10,
				Excerpt: &api.Excerpt{Before: "\t日本: ", Marked: "-1", After: " # x"},
			}}},
			{Source: "stdin", Template: "chart/templates/a.yaml", Line: 3, Kind: "Service", Namespace: "n", Name: "a", Status: api.StatusValid,
				Warnings: []api.Finding{{Rule: "node-port-range", Field: "spec.b", Message: "odd", Line: 4, Column: 1, EndColumn: 2}}},
			{Source: "::set-env", Line: 1, Status: api.StatusUnreadable, Errors: []api.Finding{{Rule: "syntax", Message: "broken", Line: 1, Column: 1, EndColumn: 2}}},
			{Source: "/abs/values.yaml", Line: 1, Status: api.StatusSkipped, Reason: "not a Kubernetes manifest"},
		},
	}
}

func written(t *testing.T, format api.Format, r *api.Report) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, format, r); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestGolden(t *testing.T) {
	for _, format := range []api.Format{api.FormatText, api.FormatGithub, api.FormatGitlab, api.FormatJunit} {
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
	for format, want := range map[api.Format]int{api.FormatText: 0, api.FormatGithub: 3} {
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
	if want := strings.ReplaceAll(hostile, "\x1b", "\ufffd"); got.Suites[0].Cases[0].Failure.Message != want || got.Tests != 4 || got.Errors != 1 {
		t.Errorf("got %+v", got)
	}
	got = junitSuites{}
	if err := xml.Unmarshal(written(t, api.FormatJunit, &api.Report{}), &got); err != nil || got.Failures != 1 {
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
		before[2].Locations[0].Physical.Artifact.URI != "./::set-env" {
		t.Errorf("got %+v", before)
	}
	moved := example()
	moved.Results[0].Errors[0].Line += 5
	moved.Results[0].Errors = append(moved.Results[0].Errors, moved.Results[0].Errors[0])
	const key = "primaryLocationLineHash"
	if after := results(moved); after[0].Fingerprints[key] != before[0].Fingerprints[key] || after[1].Fingerprints[key] == after[0].Fingerprints[key] {
		t.Errorf("fingerprints must survive a move, and differ: %+v", after)
	}
}
