package manifest

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kubevet/kubevet/policy/finding"
)

func marked(spot Spot) string {
	place, span := spot.Place(), spot.Marked()
	return fmt.Sprintf("%d:%d %s", place.Line, place.Column, spot.Tree.Document.Text[span.Start:span.End])
}

func TestLocate(t *testing.T) {
	tests := []struct {
		name, text string
		path       finding.Path
		want       string
	}{
		{"a scalar", "spec:\n  replicas: -1\n", "spec.replicas", "2:13 -1"},
		{"a missing field points at its parent", "a: 1\nspec:\n  x: 1\n", "spec.selector", "2:1 spec"},
		{"an empty value points at its key", "a: 1\nb:\nc: 1\n", "b", "2:1 b"},
		{"an item points at its first key", "l:\n- a: 1\n- b: 2\n", "l[1].c", "3:3 b"},
		{"a key with dots", "m:\n  a.b/c: x\n  a: y\n", "m[a.b/c]", "2:10 x"},
		{"a key with dots, as a schema spells it", "m:\n  a: y\n  a.b: x\n", "m.a.b", "3:8 x"},
		{"through an alias", "a: &p\n  port: 0\nb: *p\n", "b.port", "2:9 0"},
		{"through a merge key", "a: &p {port: 0}\nb:\n  <<: *p\n  x: 1\n", "b.port", "1:14 0"},
		{"columns count characters", "m: {é😀: 1, b: bad}\n", "m.b", "1:15 bad"},
		{"JSON", "{\n\t\"é\": {\"b\": [1, \"two\"]}\n}", "é.b[1]", `2:17 "two"`},
		{"a List's item", "kind: List\nitems:\n- kind: Pod\n  a: 1\n", "a", "4:6 1"},
		{"a line separator is no line break", "a: \"x\u2028y\"\nb: 1\n", "b", "2:4 1"},
		{"a block of text is marked on its first line", "a: |\n  x\n  y\n", "a", "1:4 |"},
		{"far down a long document", strings.Repeat("# a comment\r\n", 1000) + "a: 1\r\n", "a", "1001:4 1"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := marked(read(tt.text)[0].Locate(&finding.Finding{Field: tt.path})); got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

func TestARefusedValueNarrowsThePlace(t *testing.T) {
	o := read(fixture(`
labels:
  fine: a
  bad key: b
  other: bad value
`))[0]
	for value, want := range map[string]string{"bad key": "3:3 bad key", "bad value": "4:10 bad value", "absent": "1:1 labels"} {
		if got := marked(o.Locate(&finding.Finding{Field: "labels", Value: value})); got != want {
			t.Errorf("%s: got %s, want %s", value, got, want)
		}
	}
}

func TestASpotKnowsWhetherItIsShared(t *testing.T) {
	top := read(fixture(`
base: &base
  x: 1
merged:
  <<: *base
  own: 2
`))[0].Top()
	for path, want := range map[finding.Path]bool{"base.x": true, "merged.x": true, "merged.own": false} {
		if got := top.Find(path).Shared; got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func TestYAMLInABlockOfTextKeepsItsPlaceInTheFile(t *testing.T) {
	top := read(fixture(`
folded: >
  a: 1
patch: |-
  a: 1
  ---
  b: 2
`))[0].Top()
	if top.Find("folded").Block() != nil {
		t.Error("folded text has lost its lines, and was taken as a block")
	}
	documents := top.Find("patch").Block().IndentedDocuments()
	if len(documents) != 2 {
		t.Fatalf("got %d documents", len(documents))
	}
	if got := marked(documents[1].Parse(DefaultLimits).Top().Find("b")); got != "6:6 2" {
		t.Errorf("got %s", got)
	}
}

// FuzzPositions checks that each place lies within the file, and that what it marks stands there.
func FuzzPositions(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample+"\n---\n"+sample, "a[3]")
	}
	f.Add("kind: List\r\nitems:\r\n- {a: [1, 2}\r\n", "a")
	f.Add("a: {{ b }}\n{{ if c }}\nd: ${e}: \"f\n", "d")
	f.Fuzz(func(t *testing.T, input, path string) {
		text := NewSource("", []byte(input)).Text
		lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n")
		for document := range Split("", text, DefaultLimits) {
			for _, o := range document.ParseTemplate(DefaultLimits).Objects {
				for _, f := range append(o.Faults(), finding.Finding{Field: finding.Path(path)}) {
					spot := o.Locate(&f)
					at, span := spot.Place(), spot.Marked()
					if at.Line < 1 || at.Line > len(lines) || at.Column < 1 || at.Column > utf8.RuneCountInString(lines[at.Line-1])+1 || at.EndColumn <= at.Column {
						t.Fatalf("%d:%d-%d is outside the text", at.Line, at.Column, at.EndColumn)
					}
					rest := string([]rune(lines[at.Line-1])[at.Column-1:])
					if want := string(document.Text[span.Start:span.End]); !strings.HasPrefix(rest, want) {
						t.Fatalf("%d:%d has %q, and %q is marked", at.Line, at.Column, rest, want)
					}
				}
			}
		}
	})
}
