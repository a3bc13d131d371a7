package manifest

import (
	"errors"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

func TestEachPhraseIsStillTheParsers(t *testing.T) {
	examples := map[string]string{
		"end of stream":                  "a: \"open\n",
		"expected ':'":                   "a: 1\nb\nc: 2\n",
		"max depth":                      strings.Repeat("[", 100_000),
		"unknown anchor":                 "a: *b\n",
		"tab character":                  "a: |\n\tb\n",
		"mapping values are not allowed": "a: b: c\n",
		"expected key":                   "a:\n  b: 1\n c: 2\n",
		"expected <document start>":      " a: 1\nb: 2\n",
		"expected '-'":                   "a:\n  - b\n  c: 2\n",
		"expected ',' or":                "a: [\"b\" \"c\"]\n",
	}
	for _, phrase := range parserPhrases {
		failure, ok := errors.AsType[*yaml.LoadError](yaml.Load([]byte(examples[phrase.words]), &yaml.Node{}))
		switch {
		case examples[phrase.words] == "":
			t.Errorf("%q has no example", phrase.words)
		case !ok:
			t.Errorf("the example for %q is no syntax error", phrase.words)
		case !strings.Contains(failure.Message, phrase.words) || parserCauseOf(failure.Message) != phrase.cause:
			t.Errorf("%q no longer gives the cause of %q", phrase.words, failure.Message)
		}
	}
}

func TestUnreadableDocumentsSayWhy(t *testing.T) {
	const head = "apiVersion: v1\nkind: Pod\n"
	tests := []struct {
		name, text, says string
		line             int
	}{
		{"a tab", head + "spec:\n\tx: 1\n", "Indent with spaces", 4},
		{"a template", head + "a: {{ .Values.a }}\n", "looks like a template", 3},
		{"a Markdown fence", "```yaml\n" + head + "```\n", "Markdown fence", 1},
		{"a comment in JSON", "// why\n{\"kind\": \"Pod\"}", "JSON has none", 2},
		{"a directive", "%YAML 1.2\n" + head, "Remove the directive", 2},
		{"binary data", "\x1f\x8b\x08\x00", "not text", 1},
		{"curl -d", "apiVersion: v1kind: Podmetadata:  name: a", "--data-binary", 1},
		{"JSON that ends early", `{"a": 1} {"a": 2} {"kind":`, "ends too early", 1},
		{"a bracket too many after JSON", "{\"kind\": \"Pod\"}\n}\n", "", 2},
		{"text after a value in brackets", "{kind: Pod}\n}\n", "has ended before this", 2},
		{"a first line that is indented", " " + head, "Line this up", 1},
		{"a marker that ends no document", head + "---\n# nothing\n...\n", "Remove this marker", 5},
		{"a tab before a comment", head + "a: |\n  b\n  \t# text\nc: 1\n# one\n\t# two\nd: 2\n", "Indent with spaces", 8},
		{"a tab in an empty document", head + "---\n\t\n", "Indent with spaces", 4},
		{"a number out of range", `{"a": 1e999}`, "out of range", 1},
		{"text after a separator", "--- text\na: 1\n", "separator", 1},
		{"text after the end of a document", head + "...\nspec: {}\n", "kubectl drops", 4},
		{"a bare URL in a flow list", head + "args: [a,\n  http://b?c=d]\n", "holds a ?", 4},
		{"a colon in a value", head + "note: see: this\n", `quote a value that holds ": "`, 3},
		{"a value that starts with a star", head + "host: *.example.com\n", "Quote a value that starts with *", 3},
		{"an alias with no anchor", head + "a: *b\n", "Quote a value that starts with *", 3},
		{"an alias inside its anchor", "a: &a [*a]\n", "holds it", 1},
		{"a merge of a scalar", head + "a:\n  <<: 1\n", "a merge key takes a map", 4},
		{"infinity", head + "a: .inf\n", "JSON has no such value", 3},
		{"a List in a List", "kind: List\nitems:\n- kind: List\n", "List inside a List", 3},
		{"a List with no items", "kind: List\nitem: []\n", `not in "item"`, 2},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if f := refusal(t, tt.text); !strings.Contains(f.Message+" "+f.Hint, tt.says) || f.Place.Line != tt.line {
				t.Errorf("got %q, %q on line %d; want %q on line %d", f.Message, f.Hint, f.Place.Line, tt.says, tt.line)
			}
		})
	}
}
