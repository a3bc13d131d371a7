package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	kubejson "k8s.io/apimachinery/pkg/util/json"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
	yaml "sigs.k8s.io/yaml/goyaml.v2"

	"github.com/kubevet/kubevet/policy/finding"
)

var samples = []string{
	"a: &a {b: 1}\nc:\n  ! \"<<\": *a\n",
	"a: [yes, No, on, OFF, y, n, ~, null, '', 0644, 0o17, 0x1F, 1_000, 1e3, 1.0, .5, +1, -0, 1:30, 2001-01-01, 100m, 1.2.3, 09, 0b11]",
	"a: !!str 5\nb: !!int '5'\nc: !!binary aGk=\nd: !custom 5\ne: ! 5\nf: !!float 1",
	"base: &b {x: 1, y: 2}\nearly: {x: 9, <<: *b}\nlate: {<<: *b, x: 9}\nmany: {<<: [{x: 3}, *b]}",
	"text: |\n  one\n  ---\n\n  two\nfolded: >-\n  a\n  b\nplain: a\n  b\nquoted: \"\\u00e9\\t\\\n  x\"\nsingle: 'it''s'",
	"1: a\ntrue: b\n1.5: c\n? complex\n: d\nempty:\nlist:\n- a\n-\n- - b",
	"big: 12345678901234567890\nbigger: 123456789012345678901234567890\nsmall: 1e-7",
	"a: {b:, c: d:}\ne: [f:]\ng: !\nh: &h !\ni: &i ! 5",
	"é: ü # comment\n'a.b': [ {c: d}, e: f, ]\n",
	"---\na: 1\n--- # next\n# nothing\n---\r\nb: |\r\n  2\r\n...\n",
	"last: |\n  kubectl ends this line",
	"a: &a {b: 1}\nc:\n  !!merge <<: *a\n  '<<': d\n0.12345678901: e\n.inf: f\n",
	`{"a": "\/"}` + "---\nb: 1\n",
	`{"a": 1.0, "b": [1e2, "\ud83d\ude00"], "c": null}`,
	"{\"a\": 1}\n{\"b\": 2}\n",
	"{\"a\": 1,}\n---\n{\"b\": 2}\n",
}

// deliberateRefusals are the messages for all that kubectl reads and we refuse, apart from the limits.
var deliberateRefusals = []string{
	// kubectl would go on with other values than the author meant, or with fewer.
	"the YAML is all on one line",
	"this is a no-break space",
	"kubectl drops what follows ...",
	// kubectl refuses these at its next step, which takes Lists apart.
	"the items of a List must be a list",
	"a List holds its objects in items",
	"kubectl cannot read a List inside a List",
}

func isDeliberate(f finding.Finding) bool {
	startsMessage := func(words string) bool { return strings.HasPrefix(f.Message, words) }
	return f.Rule == finding.Limit || f.Rule == finding.DuplicateKey || slices.ContainsFunc(deliberateRefusals, startsMessage)
}

// kubectlDropsText reports whether a value ends before its document does. kubectl takes the value, and drops the rest in silence.
func kubectlDropsText(text []byte) bool {
	reader := kubeyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text)))
	for {
		document, err := reader.Read()
		if err != nil {
			return false
		}
		decoder := yaml.NewDecoder(bytes.NewReader(document))
		if decoder.Decode(new(any)) == nil && !errors.Is(decoder.Decode(new(any)), io.EOF) {
			return true
		}
	}
}

// mayBeOverridden holds for a key or a value that JSON cannot have, in a file that sets some key twice.
// kubectl lets it pass if it lies in the value that loses.
func mayBeOverridden(f finding.Finding, text []byte) bool {
	if !notInJSON.MatchString(f.Message) {
		return false
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.SetStrict(true)
	for {
		if err := decoder.Decode(new(any)); err != nil {
			return strings.Contains(err.Error(), "already set")
		}
	}
}

var notInJSON = regexp.MustCompile(`^a key must be|^kubectl cannot read this as a key|JSON has no such value`)

// The known differences, none of which a real manifest has.
var (
	// We cut at these too, where kubectl would lose all but the first document.
	otherSeparators = regexp.MustCompile(`\x{feff}|[\r\x{85}\x{2028}\x{2029}](---|\.\.\.)|(---|\.\.\.)[^\n]*(\r[^\n]|[^\n\r\t -~])`)
	// kubectl's line reader takes one of two carriage returns away.
	twoReturns = regexp.MustCompile(`\r\r(\n|$)`)
	// kubectl gives its parser a separator with no space before the comment, if no document is above it.
	tightComment = regexp.MustCompile(`---#`)
	// kubectl looks four bytes ahead when it turns from JSON to YAML, and fails if there are fewer.
	shortAfterJSON = regexp.MustCompile(`(?s)^\s*\{(.{0,2}|.*\}[ \t\r]*.{1,3})$`)
	// Our parser does not say whether a lone ! at the start of a line belongs to the empty value above it.
	tagWithNoValue = regexp.MustCompile(`[\r\n\x{85}\x{2028}\x{2029}][ \t]*!([^!a-zA-Z]|$)`)
	// Around JSON, kubectl passes over any of Unicode's white space. We take only JSON's own, and no tab before YAML.
	spaceAroundJSON = regexp.MustCompile(`^\s*\t\s*\{|(^|\})[ \t\r\n]*[\v\f\x{85}\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}]`)
)

// isCutOtherwise holds for the files whose documents we find by other rules than kubectl.
func isCutOtherwise(text []byte) bool {
	return otherSeparators.Match(text) || twoReturns.Match(text) || tightComment.Match(text) || spaceAroundJSON.Match(text)
}

func canonical(data []byte) (string, error) {
	var value any
	if err := kubejson.Unmarshal(data, &value); err != nil {
		return "", err
	}
	text, err := json.Marshal(value)
	return string(text), err
}

// readAsKubectl returns the documents that the decoder of kubectl's StreamVisitor gives.
func readAsKubectl(text []byte) (documents []string, _ error) {
	// Its line reader adds this itself, but loses a last line that just fills its buffer.
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(slices.Clip(text), '\n')
	}
	decoder := kubeyaml.NewYAMLOrJSONDecoder(bytes.NewReader(text), 4096)
	for {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if len(raw) == 0 || string(raw) == "null" {
			continue
		}
		document, err := canonical(raw)
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

// differenceFromKubectl says how we read a file otherwise than kubectl does, or returns "".
func differenceFromKubectl(text []byte) string {
	var got []string
	var refusals []finding.Finding
	for document := range Split("", text, DefaultLimits) {
		tree := document.Parse(DefaultLimits)
		if tree.Root == nil && (kubectlDropsText(document.Text) || kubectlDropsText(text)) {
			return ""
		}
		refusals = append(refusals, slices.DeleteFunc(tree.Faults(), func(f finding.Finding) bool { return f.Warning })...)
		if tree.Root != nil && tree.Root.Kind != Null {
			value, err := canonical(tree.Root.JSON())
			if err != nil {
				return fmt.Sprintf("%s is no JSON: %v", tree.Root.JSON(), err)
			}
			got = append(got, value)
		}
	}
	if isCutOtherwise(text) || slices.ContainsFunc(refusals, isDeliberate) {
		return ""
	}
	want, err := readAsKubectl(text)
	// kubectl goes on to refuse a document that is no map.
	isNoMap := func(document string) bool { return document[0] != '{' }
	switch {
	case slices.ContainsFunc(want, isNoMap) || slices.ContainsFunc(got, isNoMap):
	case err != nil && len(refusals) == 0 && !shortAfterJSON.Match(text):
		return fmt.Sprintf("kubectl refuses it: %v; we read %q", err, got)
	case err == nil && len(refusals) > 0 && mayBeOverridden(refusals[0], text):
	case err == nil && len(refusals) > 0:
		return fmt.Sprintf("we refuse it: %s; kubectl reads %q", refusals[0].Message, want)
	case err == nil && !slices.Equal(got, want) && !tagWithNoValue.Match(text):
		return fmt.Sprintf("the values differ; we read %q, and kubectl %q", got, want)
	}
	return ""
}

// FuzzReadsAsKubectl holds the reader to kubectl's: it refuses the same files, and reads the same values from the rest.
func FuzzReadsAsKubectl(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, input string) {
		if difference := differenceFromKubectl(NewSource("", []byte(input)).Text); difference != "" {
			t.Error(difference)
		}
	})
}

func TestSamplesAreReadable(t *testing.T) {
	for _, sample := range samples {
		for _, o := range read(sample) {
			if o.JSON == nil {
				t.Errorf("cannot read %q: %v", sample, o.Faults())
			}
		}
	}
}
