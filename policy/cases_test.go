package policy_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
)

// recorded is a line of a case folder's index.jsonl.
type recorded struct {
	File, Expect, Want string
	QoSClass           api.QoSClass
	Objects            int
	Fields             []string
	Warns              *bool
}

func eachCase(t *testing.T, folder string, test func(t *testing.T, c recorded, read func(name string) manifest.Source)) {
	t.Helper()
	read := func(name string) manifest.Source {
		data, err := os.ReadFile(filepath.Join("testdata", "cases", folder, name))
		if err != nil {
			t.Fatal(err)
		}
		return manifest.NewSource(name, data)
	}
	for line := range bytes.Lines(read("index.jsonl").Text) {
		var c recorded
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		t.Run(folder+"/"+c.File, func(t *testing.T) { test(t, c, read) })
	}
}

func TestValidationCases(t *testing.T) {
	for _, folder := range []string{"server", "files", "vpa"} {
		eachCase(t, folder, func(t *testing.T, c recorded, read func(string) manifest.Source) {
			report, err := checker.Check(t.Context(), policy.Request{Files: []manifest.Source{read(c.File)}})
			if errors.Is(err, policy.ErrEmpty) && c.Expect == "unreadable" {
				return
			} else if err != nil {
				t.Fatal(err)
			}
			s := report.Summary
			holds := map[string]bool{"valid": report.Valid, "invalid": s.Invalid > 0, "unreadable": s.Unreadable > 0, "skipped": s.Skipped == s.Objects}
			if !holds[c.Expect] || c.Objects > 0 && s.Objects != c.Objects || c.Warns != nil && *c.Warns != (s.Warnings > 0) {
				t.Errorf("want %+v, got %+v: %s", c, s, verdictOf(report))
			}
			for _, field := range c.Fields {
				onField := func(f api.Finding) bool { return f.Field == field }
				if !slices.ContainsFunc(report.Results, func(r api.Result) bool { return slices.ContainsFunc(r.Errors, onField) }) {
					t.Errorf("no error on %s: %s", field, verdictOf(report))
				}
			}
		})
	}
}

func TestQoSCases(t *testing.T) {
	eachCase(t, "qos", func(t *testing.T, c recorded, read func(string) manifest.Source) {
		report := check(t, policy.Request{Job: policy.ExplainQoS, Files: []manifest.Source{read(c.File)}})
		if got := report.Results[0].QosClass; got != c.QoSClass || !report.Passed {
			t.Errorf("got %q, want %s: %s", got, c.QoSClass, verdictOf(report))
		}
	})
}

func TestSanitizeCases(t *testing.T) {
	eachCase(t, "sanitize", func(t *testing.T, c recorded, read func(string) manifest.Source) {
		if got := sanitized(t, string(read(c.File).Text)).Manifest; !reflect.DeepEqual(valueOf(t, got), valueOf(t, string(read(c.Want).Text))) {
			t.Errorf("got\n%s", got)
		}
	})
}
