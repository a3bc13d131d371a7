package edit

import (
	"cmp"
	"slices"
)

// Splice replaces the bytes from Start up to End.
type Splice struct {
	Start, End int
	Text       string
}

// ApplySplices returns text with the splices made. Where two overlap, the text of both is removed.
func ApplySplices(text []byte, splices []Splice) []byte {
	slices.SortStableFunc(splices, func(a, b Splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	out, done := make([]byte, 0, len(text)), 0
	for _, splice := range splices {
		out = append(out, text[done:max(done, splice.Start)]...)
		out = append(out, splice.Text...)
		done = max(done, splice.End)
	}
	return append(out, text[done:]...)
}
