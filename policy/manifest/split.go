package manifest

import (
	"bytes"
	"iter"
	"slices"
	"sync"
)

// Document is a stretch of a file that can be parsed alone.
type Document struct {
	// Source is the file's name.
	Source string
	// Template is the Helm template that the document was rendered from, if it says so.
	Template string
	// Offset is where Text starts in the file's text.
	Offset int
	Text   []byte

	line, column int
	json         bool
	// before is the text of the nearest manifest above, in the same file.
	before []byte
	// fileHasManifest looks through the file when it is first asked. It is nil for a document that is in none.
	fileHasManifest func() bool
	// list is set on an item that was cut out of a large List.
	list *listType
	// fault is set when splitting already showed that the document cannot be read.
	fault *fault
}

const byteOrderMark = "\ufeff"

// Split cuts a file's text into documents. Those with nothing but comments are left out.
func Split(source string, text []byte, limits Limits) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		whole := &Document{Source: source, Text: text, line: 1, column: 1}
		if whole.fault = notText(text); whole.fault != nil {
			yield(whole)
			return
		}
		whole.fileHasManifest = sync.OnceValue(func() bool {
			for document := range whole.documents() {
				if opensManifest(document.Text) {
					return true
				}
			}
			return false
		})
		for document := range whole.documents() {
			for part := range document.listItems(limits) {
				if !yield(part) {
					return
				}
			}
		}
	}
}

func (d *Document) documents() iter.Seq[*Document] {
	if opensWithJSON(d.Text) {
		return d.jsonDocuments()
	}
	return d.yamlDocuments()
}

// isAmongManifests reports whether kubectl would be given the document, as it is given each one of a file.
func (d *Document) isAmongManifests() bool { return d.fileHasManifest != nil && d.fileHasManifest() }

// notText refuses binary files, and YAML that lost its line breaks on the way here.
func notText(text []byte) *fault {
	if at := bytes.IndexByte(text, 0); at >= 0 {
		return syntaxFault(at, "the file is not text: it holds a NUL byte").
			withHint("Unpack archives first. Save text as UTF-8, or as UTF-16 with a byte order mark.")
	}
	line := bytes.TrimSpace(text)
	if len(line) > 0 && LineEnd(line, 0) == len(line) && line[0] != '{' && line[0] != '[' &&
		bytes.Contains(line, []byte("apiVersion:")) && bytes.Contains(line, []byte("kind:")) {
		return syntaxFault(0, "the YAML is all on one line; with curl, use --data-binary @file, because -d strips line breaks").
			withHint(`In a shell, quote the variable that holds it: echo "$manifest".`)
	}
	return nil
}

// cutter takes parts of a document in order, and counts lines as it goes.
type cutter struct {
	whole *Document
	at    position
}

func (d *Document) start() position { return position{0, d.line, d.column} }
func (d *Document) cutter() *cutter { return &cutter{d, d.start()} }

func (c *cutter) cut(start, end int) *Document {
	c.at = c.at.advance(c.whole.Text, start)
	part := *c.whole
	part.Offset, part.Text = c.whole.Offset+start, c.whole.Text[start:end:end]
	part.line, part.column = c.at.line, c.at.column
	return &part
}

// yamlDocuments splits on lines, as kubectl does, so that one broken document spares the others.
func (d *Document) yamlDocuments() iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		cutter, start, badSeparator, afterEnd, isOpened := d.cutter(), 0, -1, false, false
		before := d.before
		flush := func(end int) bool {
			// Files joined with cat keep their marks.
			if bytes.HasPrefix(d.Text[start:end], []byte(byteOrderMark)) {
				start += len(byteOrderMark)
			}
			if holdsNothing(d.Text[start:end]) {
				return true
			}
			part := cutter.cut(start, end)
			part.Template, part.before = helmTemplate(part.Text), before
			if opensManifest(part.Text) {
				before = part.Text
			}
			if badSeparator >= start {
				part.fault = syntaxFault(max(badSeparator-start, 0), "invalid YAML document separator: only a comment may follow ---").
					withHint("Put --- alone on its line. Indent it if it belongs to a block of text.")
			}
			if marker := SkipBlank(part.Text, 0); isEndMarker(part.Text[marker:]) && marker == LineStart(part.Text, marker) {
				part.fault = syntaxFault(marker, "kubectl cannot read a ... that ends no document").withHint("Remove this marker.")
			}
			if afterEnd {
				part.fault = syntaxFault(SkipBlank(part.Text, 0), "kubectl drops what follows ... up to the next ---").withHint("Put a line with --- above this.")
			}
			return yield(part)
		}
		for offset, line := range lines(d.Text) {
			line = bytes.TrimPrefix(line, []byte(byteOrderMark))
			opens := bytes.HasPrefix(line, []byte("---"))
			switch {
			case opens && isBlank(line[3:]), isEndMarker(line):
				end := offset
				// kubectl's parser is given the marker, and refuses one that ends nothing.
				if !opens && !isOpened && !afterEnd && isBlank(d.Text[start:end]) {
					end += len(line)
				}
				if !flush(end) {
					return
				}
				// kubectl passes on a --- only where it has collected nothing, not even another.
				isOpened = opens && start == offset && !isOpened && !afterEnd
				start, afterEnd = NextLine(d.Text, offset), !opens
			case opens && badSeparator < start:
				badSeparator = offset
			}
		}
		flush(len(d.Text))
	}
}

func isEndMarker(line []byte) bool {
	rest, hasDots := bytes.CutPrefix(line, []byte("..."))
	return hasDots && isBlank(rest) && !bytes.HasPrefix(rest, []byte("#"))
}

// holdsNothing reports whether kubectl passes over the text. It refuses a line with only a tab, for one.
func holdsNothing(text []byte) bool {
	if !isBlank(text) {
		return false
	}
	if !bytes.ContainsFunc(text, func(r rune) bool { return r > '~' || r < ' ' && !IsBreak(byte(r)) }) {
		return true
	}
	// To YAML, these end a comment too.
	return !bytes.ContainsAny(text, "\u0085\u2028\u2029") && kubectlError(text) == nil
}

func helmTemplate(text []byte) string {
	comments := text[:SkipBlank(text, 0)]
	for _, line := range lines(comments) {
		if name, ok := bytes.CutPrefix(line, []byte("# Source: ")); ok {
			return string(bytes.TrimSpace(name))
		}
	}
	return ""
}

// Line is where the document's content starts, below any comments.
func (d *Document) Line() int { return d.start().advance(d.Text, SkipBlank(d.Text, 0)).line }

// IsJSON reports whether the document is read as JSON.
func (d *Document) IsJSON() bool { return d.json }

// IsListItem reports whether the document was cut out of a large List.
func (d *Document) IsListItem() bool { return d.list != nil }

// WithText returns the document as it would be with other text in the same place.
func (d *Document) WithText(text []byte) *Document {
	changed := *d
	changed.Text = text
	return &changed
}

// MayHold reports whether the document could hold any of the words, without parsing it.
func (d *Document) MayHold(words ...string) bool {
	// An escape or a binary scalar can spell any word.
	holds := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(d.Text, []byte(word)) })
	}
	return holds(words...) || holds(`\`) && holds(`\x`, `\u`, `\U`, "\\\n", "\\\r") || holds("!") && holds("!binary", ":binary")
}

// Separators bounds the number of values in the document's text, and so the memory to parse it.
func (d *Document) Separators() int {
	count := 0
	for _, mark := range []string{",", "\n", "[", "{", "- ", "? "} {
		count += bytes.Count(d.Text, []byte(mark))
	}
	return count + bytes.Count(d.Text, []byte("\r")) - bytes.Count(d.Text, []byte("\r\n"))
}

// StandsAlone reports whether the document's text is all that its reading depends on.
func (d *Document) StandsAlone() bool {
	return d.list == nil && d.fault == nil && (opensManifest(d.Text) || !d.isAmongManifests())
}
