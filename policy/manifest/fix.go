package manifest

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/finding"
)

// fix turns a finding's fix into edits, or returns nil when the text leaves any doubt.
func (o *Object) fix(fix finding.Fix, found target) *api.Fix {
	edit := func(start, end int, text string) api.Edit {
		at := o.position(start)
		return api.Edit{Line: at.line, Column: at.column, EndColumn: at.advance(o.tree.document.Text, end).column, Text: text}
	}
	// rewrite keeps the quotes that a word has.
	rewrite := func(n *node, description, word string) *api.Fix {
		quotes := n.end - n.start - len(n.value)
		if n.kind != stringNode || n.shared || quotes != 0 && quotes != 2 {
			return nil
		}
		return &api.Fix{Description: description + word, Edits: []api.Edit{edit(n.start+quotes/2, n.end-quotes/2, word)}}
	}
	switch value := found.value; {
	case fix.Quote && value.plain && value.kind == literalNode:
		// Two insertions, so that the value itself, which may be a secret, stays out of the report.
		return &api.Fix{Description: "Quote the value", Edits: []api.Edit{edit(value.start, value.start, `"`), edit(value.end, value.end, `"`)}}
	case fix.Key != "" && found.key != nil && isOnlySpelling(found.parent, fix.Key):
		return rewrite(found.key, "Rename to ", fix.Key)
	case fix.Value != "":
		return rewrite(value, "Change to ", fix.Value)
	}
	return nil
}

// isOnlySpelling reports whether renaming a key to name cannot make a duplicate.
func isOnlySpelling(parent *node, name string) bool {
	count := 0
	for key := range pairs(parent.entries) {
		if strings.EqualFold(key.name(), name) {
			count++
		}
	}
	return count == 1
}

// ApplyEdits returns text with the edits of some findings made. An edit that is listed twice is made once.
func ApplyEdits(text []byte, edits []api.Edit) []byte {
	edits = slices.Clone(edits)
	slices.SortFunc(edits, func(a, b api.Edit) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	at := position{0, 1, 1}
	seek := func(line, column int) int {
		for at.line < line && at.offset < len(text) {
			at = position{nextLine(text, at.offset), at.line + 1, 1}
		}
		for at.column < column && at.offset < len(text) && !isBreak(text[at.offset]) {
			_, width := utf8.DecodeRune(text[at.offset:])
			at.offset, at.column = at.offset+width, at.column+1
		}
		return at.offset
	}
	var splices []Splice
	for _, edit := range slices.Compact(edits) {
		splices = append(splices, Splice{seek(edit.Line, edit.Column), seek(edit.Line, edit.EndColumn), edit.Text})
	}
	return ApplySplices(text, splices)
}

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
		out = append(append(out, text[done:max(done, splice.Start)]...), splice.Text...)
		done = max(done, splice.End)
	}
	return append(out, text[done:]...)
}
