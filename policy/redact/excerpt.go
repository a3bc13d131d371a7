package redact

import (
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Place is a spot's place, with its line as an excerpt if that can be shown safely.
func (m *Mask) Place(spot manifest.Spot) finding.Place {
	place := spot.Place()
	if m.text != nil {
		place.Excerpt = Excerpt(m.text, spot.Marked())
	}
	return place
}

// Excerpt returns the line around a stretch of text that is safe to show. A long line is cut.
func Excerpt(text []byte, marked manifest.Span) *finding.Excerpt {
	const reach = 80 // bytes, for each of the three parts
	from := max(0, marked.Start-reach)
	start := from + manifest.LineStart(text[from:], marked.Start-from)
	middle := min(marked.End, marked.Start+reach)
	end := manifest.LineEnd(text[:min(len(text), middle+reach)], middle)
	show := func(part []byte) string { return strings.ToValidUTF8(withStars(part), "") }
	excerpt := &finding.Excerpt{Before: show(text[start:marked.Start]), Marked: show(text[marked.Start:middle]), After: show(text[middle:end])}
	if start > 0 && !manifest.IsBreak(text[start-1]) {
		excerpt.Before = "…" + excerpt.Before
	}
	if end < len(text) && !manifest.IsBreak(text[end]) {
		excerpt.After += "…"
	}
	return excerpt
}
