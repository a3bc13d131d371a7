package edit

import (
	"bytes"
	"strings"

	"github.com/kubevet/kubevet/policy/manifest"
)

// A line that is nothing but a comment outlives the entry in which it stands.

// commentLines returns those between an offset and the end of a value.
func (e *editor) commentLines(from int, value *manifest.Node) string {
	var kept strings.Builder
	keepUpTo := func(offset int) {
		for start := manifest.NextLine(e.text, from); start < manifest.LineStart(e.text, offset); start = manifest.NextLine(e.text, start) {
			if line := e.text[start:manifest.NextLine(e.text, start)]; isComment(line) {
				kept.Write(line)
			}
		}
	}
	value.Walk(func(n *manifest.Node) {
		if !n.IsCollection() && n.Start >= from {
			keepUpTo(n.Start)
			from = n.End
		}
	})
	keepUpTo(value.End)
	return kept.String()
}

func isComment(line []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) }

// commentsBelow is commentLines for the end of a line that is not yet broken.
func (e *editor) commentsBelow(from int, value *manifest.Node) string {
	comments := e.commentLines(from, value)
	if comments == "" {
		return ""
	}
	return e.newline + strings.TrimRight(comments, "\r\n")
}

func (e *editor) endsInBlockOfText(n *manifest.Node) bool {
	for !n.Flow && len(n.Children) > 0 {
		n = n.Children[len(n.Children)-1]
	}
	return n.Is(manifest.String) && n.Start < n.End && (e.text[n.Start] == '|' || e.text[n.Start] == '>')
}

// outdentFirstComment keeps the comments of an entry that goes from joining the block of text above it. If
// the entry has none, it takes in one that follows, and returns the end of that.
func (e *editor) outdentFirstComment(comments string, end int, indent string) (string, int) {
	if next := manifest.NextLine(e.text, end); comments == "" && isComment(e.text[end:next]) {
		comments, end = string(e.text[end:next]), next
	}
	if strings.HasPrefix(comments, indent+" ") {
		comments = indent + strings.TrimLeft(comments, " ")
	}
	return comments, end
}
