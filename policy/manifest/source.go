// Package manifest reads files as kubectl does, and knows where in them each field was written.
//
// Split cuts a file into documents without parsing them, so that they can be parsed in parallel
// and dropped one by one. Document.Parse gives a Tree, and a Spot is a place in a tree.
package manifest

import (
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
}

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
