package manifest

import (
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// asKubectl lets through what kubectl's JSON decoder does.
var asKubectl = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func newJSONDecoder(text []byte) *jsontext.Decoder {
	// A bytes.Buffer is read in place.
	return jsontext.NewDecoder(bytes.NewBuffer(text), asKubectl)
}

// opensWithJSON reports whether text starts with a JSON object, or is nothing but JSON arrays and objects.
// Like kubectl, it leaves the rest, such as JSON with a trailing comma, to the YAML parser.
func opensWithJSON(text []byte) bool {
	opensCollection := func(text []byte) bool { return text[0] == '{' || text[0] == '[' }
	if text = bytes.TrimLeft(text, jsonSpace); len(text) == 0 || !opensCollection(text) {
		return false
	}
	first, err := newJSONDecoder(text).ReadValue()
	if err != nil {
		return false
	}
	rest := bytes.TrimLeft(text[len(first):], jsonSpace)
	return text[0] == '{' || len(rest) == 0 || opensCollection(rest)
}

const jsonSpace = " \t\r\n"

func (d *Document) jsonDocuments() iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		cutter, decoder := d.cutter(), newJSONDecoder(d.Text)
		for count := 0; ; count++ {
			before := int(decoder.InputOffset())
			value, err := decoder.ReadValue()
			if errors.Is(err, io.EOF) {
				return
			}
			// After one value, kubectl still turns to YAML, unless a broken character comes next.
			after := bytes.TrimLeft(d.Text[before:], " \t\r")
			if err != nil && count == 1 && !bytes.HasPrefix(after, []byte("\uFFFD")) {
				start := len(d.Text) - len(after)
				if d.Text[start] == '\n' {
					start++
				}
				rest := cutter.cut(start, len(d.Text))
				if opensManifest(d.Text[:before]) {
					rest.before = d.Text[:before]
				}
				rest.yamlDocuments()(yield)
				return
			}
			end := int(decoder.InputOffset())
			start := end - len(value)
			if err != nil {
				start, end = before, len(d.Text)
			}
			part := cutter.cut(start, end)
			part.json = true
			if !yield(part) || err != nil {
				return
			}
		}
	}
}
