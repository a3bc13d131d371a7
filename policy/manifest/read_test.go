package manifest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	kubectlyaml "sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/policy/finding"
)

func read(text string) []*Object {
	var objects []*Object
	for document := range Split("a.yaml", NewSource("", []byte(text)).Text, DefaultLimits) {
		objects = append(objects, document.Parse(DefaultLimits).Objects...)
	}
	return objects
}

func generic(t *testing.T, data []byte) (value any) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v in %s", err, data)
	}
	return value
}

var yamlSamples = []string{
	"a: [yes, No, on, OFF, y, n, ~, null, '', 0644, 0o17, 0x1F, 1_000, 1e3, 1.0, .5, +1, -0, 1:30, 2001-01-01, 100m, 1.2.3, 09, 0b11]",
	"a: !!str 5\nb: !!int '5'\nc: !!binary aGk=\nd: !custom 5\ne: ! 5\nf: !!float 1",
	"base: &b {x: 1, y: 2}\nearly: {x: 9, <<: *b}\nlate: {<<: *b, x: 9}\nmany: {<<: [{x: 3}, *b]}",
	"text: |\n  one\n  ---\n\n  two\nfolded: >-\n  a\n  b\nplain: a\n  b\nquoted: \"\\u00e9\\t\\\n  x\"\nsingle: 'it''s'",
	"1: a\ntrue: b\n1.5: c\n? complex\n: d\nempty:\nlist:\n- a\n-\n- - b",
	"big: 12345678901234567890\nbigger: 123456789012345678901234567890\nsmall: 1e-7",
	"a: {b:, c: d:}\ne: [f:]\ng: !\nh: &h !\ni: &i ! 5",
	"é: ü # comment\n'a.b': [ {c: d}, e: f, ]\n",
	`{"a": 1.0, "b": [1e2, "\ud83d\ude00"], "c": null}`,
}

// FuzzReadsAsKubectl holds the parser to the library that kubectl reads YAML with.
func FuzzReadsAsKubectl(f *testing.F) {
	for _, sample := range yamlSamples {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = string(NewSource("", []byte(text)).Text)
		var documents []*Document
		for document := range Split("", []byte(text), DefaultLimits) {
			documents = append(documents, document)
		}
		if len(documents) != 1 || len(documents[0].Text) != len(text) || documents[0].json {
			return
		}
		tree := &Tree{document: documents[0], limits: DefaultLimits}
		converted, err := kubectlyaml.YAMLToJSON([]byte(text))
		if tree.parse() != nil || tree.Root.Kind != Map || finding.HasErrors((&Object{faults: tree.faults}).Faults()) {
			return
		}
		if err != nil {
			t.Fatalf("read a document that kubectl refuses: %v", err)
		}
		var e emitter
		if e.emit(tree.Root, nil); !reflect.DeepEqual(generic(t, e.out), generic(t, converted)) {
			t.Errorf("got %s, and kubectl gets %s", e.out, converted)
		}
	})
}

func TestSamplesAreReadable(t *testing.T) {
	for _, sample := range yamlSamples {
		if objects := read(sample); len(objects) != 1 || objects[0].JSON == nil {
			t.Errorf("cannot read %q: %v", sample, objects[0].Faults())
		}
	}
}

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	const clean = "apiVersion: v1\nkind: ConfigMap\ndata:\n  é: |\n    one\n    two\n---\napiVersion: v1\nkind: Secret\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	bigEndian, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, saved := range map[string]string{
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"byte order mark": "\ufeff" + clean, "UTF-16": utf16, "UTF-16 big-endian": bigEndian,
		"no last line break": strings.TrimSuffix(clean, "\n"), "joined with cat": "\ufeff" + strings.Replace(clean, "---\n", "---\n\ufeff", 1),
	} {
		objects := read(saved)
		if len(objects) != 2 || objects[0].Text("data", "é") != "one\ntwo\n" || objects[1].Kind != "Secret" || objects[1].Line() != 8 {
			t.Errorf("%s: got %+v", name, objects)
		}
	}
}

func TestUnreadableDocuments(t *testing.T) {
	bomb := "a: &a [x, x, x, x, x, x, x, x, x]\n"
	for c := 'b'; c < 'n'; c++ {
		bomb += fmt.Sprintf("%c: &%[1]c [%s]\n", c, strings.Repeat(fmt.Sprintf("*%c, ", c-1), 9))
	}
	const head = "apiVersion: v1\nkind: Pod\n"
	tests := []struct {
		name, text, says string
		line             int
	}{
		{"a tab", head + "spec:\n\tx: 1\n", "Indent with spaces", 4},
		{"an open quote", head + "a: \"x\nb: 1\nc: 2\n", "end of stream", 3},
		{"a template", head + "a: {{ .Values.a }}\n", "helm template", 3},
		{"a Markdown fence", "```yaml\n" + head + "```\n", "Markdown fence", 1},
		{"a no-break space", "apiVersion:\u00a0v1\nkind: Pod\n", "U+00A0", 2},
		{"a comment in JSON", "// why\n{\"kind\": \"Pod\"}", "JSON has none", 2},
		{"binary data", "\x1f\x8b\x08\x00", "not text", 1},
		{"curl -d", "apiVersion: v1kind: Podmetadata:  name: a", "--data-binary", 1},
		{"JSON that ends early", `{"a": 1} {"kind":`, "ends too early", 1},
		{"text after a separator", "--- text\na: 1\n", "separator", 1},
		{"a bare URL in a flow list", head + "args: [a,\n  http://b?c=d]\n", "holds a ?", 4},
		{"an alias bomb", bomb, "--max-alias-bytes", 7},
		{"an alias inside its anchor", "a: &a [*a]\n", "holds it", 1},
		{"deep YAML", head + "a: " + strings.Repeat("[", 100_000), "--max-depth", 3},
		{"deep JSON", strings.Repeat(`{"a":`, 500) + "1" + strings.Repeat("}", 500), "--max-depth", 1},
		{"a long list", head + "a: [" + strings.Repeat("1,", 20_000) + "]\n", "--max-list-items", 3},
		{"a large object", head + "a: " + strings.Repeat("x", 4<<20) + "\n", "--max-object-bytes", 1},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			objects := read(tt.text)
			o := objects[len(objects)-1]
			if !o.Unreadable {
				t.Fatal("it was read")
			}
			if f := o.Locate(o.Faults()[0]); !strings.Contains(f.Message+f.Hint, tt.says) || f.Line != tt.line {
				t.Errorf("got %q, %q on line %d; want %q on line %d", f.Message, f.Hint, f.Line, tt.says, tt.line)
			}
		})
	}
}

func TestLargeListsAreReadItemByItem(t *testing.T) {
	const count = 4000
	yamlList := "apiVersion: v1\nitems:\n" + strings.Repeat("- metadata:\n    name: a-long-enough-name\n", count) + "kind: PodList\n"
	jsonList := "{\"apiVersion\": \"v1\",\n\"items\": [\n" + strings.Repeat("{\"metadata\":\n{\"name\": \"a-long-enough-name\"}},\n", count-1) +
		"{\"metadata\":\n{\"name\": \"a-long-enough-name\"}}], \"kind\": \"PodList\"}"
	for _, text := range []string{yamlList, jsonList} {
		objects := read(text)
		last := objects[len(objects)-1]
		if len(objects) != count || last.Kind != "Pod" || last.Line() != 2*count+1 || last.tree == objects[0].tree {
			t.Errorf("got %d objects, the last a %q on line %d", len(objects), last.Kind, last.Line())
		}
	}
}

func TestHugeNumbers(t *testing.T) {
	for text, want := range map[string]bool{
		"1e999999999": true, "1E-99999": true, " 1e+0001000 ": true, strings.Repeat("9", 300): true,
		"1e999": false, "128Mi": false, "1Ei": false, "e": false, "12e4567f": false,
	} {
		if got := IsHugeNumber(text); got != want {
			t.Errorf("IsHugeNumber(%.20q) = %v", text, got)
		}
	}
}
