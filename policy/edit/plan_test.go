package edit

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
)

func TestEdits(t *testing.T) {
	tests := []struct{ name, text, remove, add, want string }{
		{"comments and quoting stay", "# top\na: 'x' # why\nb: 1 # gone\n\nc: \"y\"\n", "b", "", "# top\na: 'x' # why\n\nc: \"y\"\n"},
		{"an item's first key", "l:\n- a: 1\n  b: 2\n", "l.0.a", "", "l:\n- b: 2\n"},
		{"an item", "l:\n  - a\n  - b:\n      c: 1\n  - d\n", "l.1", "", "l:\n  - a\n  - d\n"},
		{"flow", "m: {a: 1, b: 2, c: 3}\n", "m.c", "", "m: {a: 1, b: 2}\n"},
		{"a block of text", "a: |\n  x\n\n  y\nb: 1\n", "a", "", "b: 1\n"},
		{"CRLF", "a: 1\r\nm:\r\n  x: 1\r\n", "a", "m.new", "m:\r\n  x: 1\r\n  new:\r\n    k:\r\n      - \"on\"\r\n"},
		{"JSON", "{\n    \"a\": 1,\n    \"b\": 2\n}", "b", "new", "{\n    \"a\": 1,\n    \"new\": {\n        \"k\": [\n            \"on\"\n        ]\n    }\n}"},
		{"the anchor's other user keeps its value", "a: &r\n  x: 1\n  z: 2\nb: *r\n", "a.x", "", "a: &r\n  z: 2\nb:\n  x: 1\n  z: 2\n"},
		{"the anchor keeps its value", "a: &r\n  x: 1\n  z: 2\nb: *r\n", "b.x", "", "a: &r\n  x: 1\n  z: 2\nb:\n  z: 2\n"},
		{"a merged key", "a: &r {x: 1, z: 2}\nb:\n  <<: *r\n  w: 3\n", "b.x", "", "a: &r {x: 1, z: 2}\nb:\n  z: 2\n  w: 3\n"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			o := read(tt.text)[0]
			o.Remove(strings.Split(tt.remove, "."))
			if tt.add != "" {
				if err := o.Add(strings.Split(tt.add, "."), []byte(`{"k":["on"]}`)); err != nil {
					t.Fatal(err)
				}
			}
			if got, err := o.tree.Edited(); string(got) != tt.want {
				t.Errorf("got %q, %v; want %q", got, err, tt.want)
			}
		})
	}
}

// FuzzEdits removes any one value. The edit may be refused, and must never give another value than was planned.
func FuzzEdits(f *testing.F) {
	for i, sample := range yamlSamples {
		f.Add(sample, []byte{byte(i), 1})
	}
	f.Fuzz(func(t *testing.T, text string, choices []byte) {
		objects := read(text)
		if len(objects) != 1 || objects[0].JSON == nil || len(objects[0].path) > 0 || finding.HasErrors(objects[0].Faults()) {
			return
		}
		o, path := objects[0], []string(nil)
		for _, choice := range choices {
			if names := o.Names(path...); len(names) > 0 {
				path = append(path, names[int(choice)%len(names)])
			}
		}
		if len(path) == 0 {
			return
		}
		want := string(o.Without([][]string{path}))
		o.Remove(path)
		if edited, err := o.tree.Edited(); err == nil {
			if again := read(string(edited)); len(again) == 1 && string(again[0].JSON) != want && again[0].JSON != nil {
				t.Errorf("removing %q gave %q", path, edited)
			}
		}
	})
}

func TestEncodeKeepsTheEncodingOrRefuses(t *testing.T) {
	for original, want := range map[string]string{"a": "é", "\ufeffa": "\ufeffé", "\xff\xfea\x00": "\xff\xfe\xe9\x00", "caf\xe9": ""} {
		if got, err := Encode([]byte(original), []byte("é")); string(got) != want || (err != nil) != (want == "") {
			t.Errorf("Encode(%q) = %q, %v", original, got, err)
		}
	}
}
