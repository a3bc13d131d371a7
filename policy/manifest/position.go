package manifest

import (
	"bytes"
	"iter"
	"sort"
	"unicode/utf8"
)

// position is a byte offset with its line and column, both from 1. Columns count code points.
type position struct{ offset, line, column int }

// advance returns the position of offset, which must not be before p.
func (p position) advance(text []byte, offset int) position {
	passed := text[p.offset:offset]
	breaks := bytes.Count(passed, []byte("\n"))
	if returns := bytes.Count(passed, []byte("\r")); returns > 0 {
		breaks += returns - bytes.Count(passed, []byte("\r\n"))
	}
	if breaks > 0 {
		p.line, p.column = p.line+breaks, 1
		passed = passed[LineStart(passed, len(passed)):]
	}
	return position{offset, p.line, p.column + utf8.RuneCount(passed)}
}

// position places an offset. A long document gets an index of its lines, so that many findings stay cheap.
func (t *Tree) position(offset int) position {
	const shortEnough = 4 << 10
	text, from := t.Document.Text, t.Document.start()
	if offset > shortEnough {
		t.indexLines.Do(func() {
			for start := range lines(text) {
				t.lineStarts = append(t.lineStarts, start)
			}
		})
		if above := sort.SearchInts(t.lineStarts, offset+1) - 1; above > 0 {
			from = position{t.lineStarts[above], from.line + above, 1}
		}
	}
	return from.advance(text, offset)
}

// IsBreak reports whether c ends a line.
func IsBreak(c byte) bool { return c == '\n' || c == '\r' }

// IsSpace reports whether c is white space to YAML.
func IsSpace(c byte) bool { return c == ' ' || c == '\t' || IsBreak(c) }

// LineStart returns the start of the line that holds offset.
func LineStart(text []byte, offset int) int {
	for offset > 0 && !IsBreak(text[offset-1]) {
		offset--
	}
	return offset
}

// LineEnd returns the offset of the break that ends the line.
// It looks a little way ahead at a time, since a file may have only one of the two breaks.
func LineEnd(text []byte, offset int) int {
	const stride = 128
	for ; offset < len(text); offset += stride {
		ahead := text[offset:min(offset+stride, len(text))]
		feed := bytes.IndexByte(ahead, '\n')
		if feed >= 0 {
			ahead = ahead[:feed]
		}
		if at := bytes.IndexByte(ahead, '\r'); at >= 0 {
			return offset + at
		} else if feed >= 0 {
			return offset + feed
		}
	}
	return len(text)
}

// NextLine returns the start of the line after the one that holds offset.
func NextLine(text []byte, offset int) int {
	end := LineEnd(text, offset)
	if bytes.HasPrefix(text[end:], []byte("\r\n")) {
		return end + 2
	}
	return min(end+1, len(text))
}

// lines yields each line's offset and text, with its line end.
func lines(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		hasReturns := bytes.IndexByte(text, '\r') >= 0
		for start := 0; start < len(text); {
			next := len(text)
			if hasReturns {
				next = NextLine(text, start)
			} else if length := bytes.IndexByte(text[start:], '\n'); length >= 0 {
				next = start + length + 1
			}
			if !yield(start, text[start:next]) {
				return
			}
			start = next
		}
	}
}

// SkipBlank returns the first offset from here that is neither white space nor in a comment.
func SkipBlank(text []byte, offset int) int {
	for offset < len(text) {
		switch {
		case IsSpace(text[offset]):
			offset++
		case text[offset] == '#':
			offset = LineEnd(text, offset)
		default:
			return offset
		}
	}
	return offset
}

func isBlank(text []byte) bool { return SkipBlank(text, 0) == len(text) }
