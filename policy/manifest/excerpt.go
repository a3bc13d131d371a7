package manifest

import (
	"strings"

	"github.com/kubevet/kubevet/api"
)

// excerptReach is how many bytes an excerpt shows of each of its three parts.
const excerptReach = 80

// excerpt returns the line around marked, or nil when it cannot be shown safely.
func (t *Tree) excerpt(marked span) *api.Excerpt {
	text := t.mask()
	if text == nil {
		return nil
	}
	from := max(0, marked.start-excerptReach)
	start := from + lineStart(text[from:], marked.start-from)
	middle := min(marked.end, marked.start+excerptReach)
	end := lineEnd(text[:min(len(text), middle+excerptReach)], middle)
	show := func(part []byte) string { return strings.ToValidUTF8(unmask(part), "") }
	excerpt := &api.Excerpt{Before: show(text[start:marked.start]), Marked: show(text[marked.start:middle]), After: show(text[middle:end])}
	if start > 0 && !isBreak(text[start-1]) {
		excerpt.Before = "…" + excerpt.Before
	}
	if end < len(text) && !isBreak(text[end]) {
		excerpt.After += "…"
	}
	return excerpt
}
