package manifest

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kubevet/kubevet/policy/finding"
)

func TestLocate(t *testing.T) {
	tests := []struct{ name, text, path, want string }{
		{"a scalar", "spec:\n  replicas: -1\n", "spec.replicas", "2:13 -1"},
		{"a missing field points at its parent", "a: 1\nspec:\n  x: 1\n", "spec.selector", "2:1 spec"},
		{"an item", "l:\n- a: 1\n- b: 2\n", "l[1].c", "3:3 b"},
		{"a key with dots", "m:\n  a.b/c: x\n  a: y\n", "m[a.b/c]", "2:10 x"},
		{"a key with dots, as a schema spells it", "m:\n  a: y\n  a.b: x\n", "m.a.b", "3:8 x"},
		{"through an alias", "a: &p\n  port: 0\nb: *p\n", "b.port", "2:9 0"},
		{"through a merge key", "a: &p {port: 0}\nb:\n  <<: *p\n  x: 1\n", "b.port", "1:14 0"},
		{"columns count characters", "m: {é😀: 1, b: bad}\n", "m.b", "1:15 bad"},
		{"JSON", "{\n\t\"é\": {\"b\": [1, \"two\"]}\n}", "é.b[1]", `2:17 "two"`},
		{"a List's item", "kind: List\nitems:\n- kind: Pod\n  a: 1\n", "a", "4:6 1"},
		{"a line separator is no line break", "a: \"x\u2028y\"\nb: 1\n", "b", "2:4 1"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			f := read(tt.text)[0].Locate(finding.APIServer.New(tt.path, "bad"))
			if got := fmt.Sprintf("%d:%d %s", f.Line, f.Column, f.Excerpt.Marked); got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

func TestRepeatedKeys(t *testing.T) {
	o := read("a: &a {x: 1}\nb:\n  x: 2\n  <<: *a\nc:\n  <<: *a\n  x: 3\nd:\n  k: 1\n  k: 2\n")[0]
	var got []string
	for _, f := range o.Faults() {
		placed := o.Locate(f)
		got = append(got, fmt.Sprint(placed.Rule, " ", placed.Field, " ", placed.Line))
	}
	if want := "merge-override b.x 3; duplicate-key d.k 10"; strings.Join(got, "; ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// FuzzPositions checks that every finding lies within the text, and that its excerpt is what stands there.
func FuzzPositions(f *testing.F) {
	for _, sample := range yamlSamples {
		f.Add(sample+"\n---\n"+sample, "a[3]")
	}
	f.Add("kind: List\r\nitems:\r\n- {a: [1, 2}\r\n", "a")
	f.Fuzz(func(t *testing.T, text, path string) {
		text = string(NewSource("", []byte(text)).Text)
		lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
		for _, o := range read("\ufeff" + text) {
			found := o.Faults()
			if !o.Unreadable {
				found = append(found, finding.APIServer.New(path, "bad"))
			}
			for _, f := range found {
				at := o.Locate(f)
				if at.Line < 1 || at.Line > len(lines) || at.Column < 1 || at.Column > utf8.RuneCountInString(lines[at.Line-1])+1 || at.EndColumn <= at.Column {
					t.Fatalf("%d:%d-%d is outside the text", at.Line, at.Column, at.EndColumn)
				}
				rest := string([]rune(strings.TrimPrefix(lines[at.Line-1], byteOrderMark) + " ")[at.Column-1:])
				if e := at.Excerpt; e != nil && !strings.Contains(e.Marked, "***") && !strings.Contains(text, byteOrderMark) && !strings.HasPrefix(rest, e.Marked) {
					t.Fatalf("%d:%d has %q, and the excerpt marks %q", at.Line, at.Column, rest, e.Marked)
				}
			}
		}
	})
}
