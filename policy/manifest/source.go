// Package manifest reads files as kubectl does, and knows where in them each field was written.
//
// Split cuts a file into documents without parsing them, so that they can be parsed in parallel
// and dropped one by one. Document.Parse gives a Tree, whose objects place findings and take edits.
package manifest

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Source is one file.
type Source struct {
	Name string
	// Text is UTF-8 with no byte order mark. NewSource makes it from a file's bytes.
	Text []byte
	// Skip, when set, is why the file is to be reported as skipped without being read.
	Skip string
	// Origin tells what may yet be done to the file before it reaches a cluster.
	Origin Origin
}

// Origin is how a file came into a check. Each allows all that those before it do.
type Origin int

// The origins.
const (
	// Named is checked as it is.
	Named Origin = iota
	// Found is from a walk, and may be a template.
	Found
	// Kustomized gets another namespace, names or images.
	Kustomized
	// Labelled gets labels and selectors.
	Labelled
	// Patched may get any field.
	Patched
)

// OriginHeader names the origin of a part in a multipart body, by one of OriginNames.
const OriginHeader = "Kubevet-Origin"

// OriginNames are indexed by Origin.
var OriginNames = []string{"", "found", "kustomized", "labelled", "patched"}

// NewSource decodes a file with the call that kubectl uses.
func NewSource(name string, data []byte) Source {
	// These decoders never fail: they replace what they cannot read.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return Source{Name: name, Text: text}
}

// IsEmpty reports whether the file has no documents: nothing, or only comments and separators.
func (s Source) IsEmpty() bool {
	for range (&Document{Text: s.Text}).yamlDocuments() {
		return false
	}
	return true
}

// Encode returns changed in the encoding of original. It fails when decoding original lost bytes,
// since writing the result would lose them for good.
func Encode(original, changed []byte) ([]byte, error) {
	text := NewSource("", original).Text
	for _, candidate := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if again, err := candidate.NewEncoder().Bytes(text); err == nil && bytes.Equal(again, original) {
			return candidate.NewEncoder().Bytes(changed)
		}
	}
	return nil, errors.New("the file is not valid UTF-8 or UTF-16, so rewriting it would lose characters; save it as UTF-8 first")
}
