package manifest

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// Block returns the lines of a literal block scalar (|) as a document that keeps their place in the
// file, so that YAML inside a string can be located. It returns nil for any other value.
func (s Spot) Block() *Document {
	if !s.Exact || !s.Node.Is(String) || s.Tree.Document.json {
		return nil
	}
	outer := s.Tree.Document
	header := outer.Text[s.Node.Start:LineEnd(outer.Text, s.Node.Start)]
	start := NextLine(outer.Text, s.Node.Start)
	if s.Node.Plain || start >= s.Node.End || !isLiteralHeader(header) {
		return nil
	}
	block := outer.cutter().cut(start, NextLine(outer.Text, s.Node.End))
	block.list, block.before, block.fileHasManifest = nil, nil, nil
	return block
}

func isLiteralHeader(header []byte) bool {
	for word := range bytes.FieldsSeq(header) {
		// An anchor or a tag may come first.
		if word[0] != '&' && word[0] != '!' {
			return word[0] == '|'
		}
	}
	return false
}

// Whole returns a file's text as one document, with no look at its separators. Use it to place a
// stretch of a file that is not YAML, such as a template.
func Whole(source string, text []byte) *Tree {
	return &Tree{Document: &Document{Source: source, Text: text, line: 1, column: 1}}
}

// ParseValue reads one JSON value.
func ParseValue(data []byte, limits Limits) *Tree {
	return (&Document{Text: data, line: 1, column: 1, json: true}).Parse(limits)
}

// One takes text that is known to be one document, such as a renderer's output.
func One(source string, text []byte) *Document {
	isJSON := bytes.HasPrefix(text, []byte("{")) && jsontext.Value(text).IsValid(asKubectl)
	return &Document{Source: source, Text: text, line: 1, column: 1, json: isJSON}
}

// IndentedDocuments cuts what Block returns at its separators, which are as indented as its first line.
func (d *Document) IndentedDocuments() []*Document {
	first := bytes.IndexFunc(d.Text, func(r rune) bool { return r > ' ' })
	separator := append(bytes.Repeat([]byte(" "), max(first, 0)-LineStart(d.Text, max(first, 0))), "---"...)
	var documents []*Document
	cutter, start := d.cutter(), 0
	flush := func(end int) {
		if !isBlank(d.Text[start:end]) {
			documents = append(documents, cutter.cut(start, end))
		}
	}
	for offset, line := range lines(d.Text) {
		if rest, isSeparator := bytes.CutPrefix(line, separator); isSeparator && isBlank(rest) {
			flush(offset)
			start = offset + len(line)
		}
	}
	flush(len(d.Text))
	return documents
}
