package manifest

import (
	"bytes"
	"iter"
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
		passed = passed[lineStart(passed, len(passed)):]
	}
	return position{offset, p.line, p.column + utf8.RuneCount(passed)}
}

func isBreak(c byte) bool { return c == '\n' || c == '\r' }
func isSpace(c byte) bool { return c == ' ' || c == '\t' || isBreak(c) }

func lineStart(text []byte, offset int) int {
	for offset > 0 && !isBreak(text[offset-1]) {
		offset--
	}
	return offset
}

// lineEnd looks a little way ahead at a time, since a file may have only one of the two breaks.
func lineEnd(text []byte, offset int) int {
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

// nextLine returns the start of the line after the one that holds offset.
func nextLine(text []byte, offset int) int {
	end := lineEnd(text, offset)
	if bytes.HasPrefix(text[end:], []byte("\r\n")) {
		return end + 2
	}
	return min(end+1, len(text))
}

// lines yields each line's offset and text, with its line end.
func lines(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for start := 0; start < len(text); {
			next := nextLine(text, start)
			if !yield(start, text[start:next]) {
				return
			}
			start = next
		}
	}
}

// skipBlank returns the first offset from here that is neither white space nor in a comment.
func skipBlank(text []byte, offset int) int {
	for offset < len(text) {
		switch {
		case isSpace(text[offset]):
			offset++
		case text[offset] == '#':
			offset = lineEnd(text, offset)
		default:
			return offset
		}
	}
	return offset
}

func isBlank(text []byte) bool { return skipBlank(text, 0) == len(text) }
