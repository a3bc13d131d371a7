package edit

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/kubevet/kubevet/policy/manifest"
)

var errNotAsPlanned = errors.New("the result would not read back as planned")

// Apply returns a file's text with the edits of some fixes made. An edit that is listed twice is made once.
// It fails unless the result reads as the same values, but for those that were quoted or replaced whole.
func Apply(text []byte, edits []Edit, limits manifest.Limits) ([]byte, error) {
	splices := splicesOf(text, edits)
	changed := ApplySplices(text, splices)
	before, after := slices.Collect(manifest.Split("", text, limits)), slices.Collect(manifest.Split("", changed, limits))
	if len(before) != len(after) {
		return nil, errNotAsPlanned
	}
	check := readBack{limits: limits, splices: splices}
	for i := range before {
		if !check.document(before[i], after[i]) {
			return nil, errNotAsPlanned
		}
	}
	if check.accounted != len(splices) {
		return nil, errNotAsPlanned
	}
	return changed, nil
}

func splicesOf(text []byte, edits []Edit) []Splice {
	edits = slices.Clone(edits)
	slices.SortFunc(edits, func(a, b Edit) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	offset, atLine, atColumn := 0, 1, 1
	seek := func(line, column int) int {
		for atLine < line && offset < len(text) {
			offset, atLine, atColumn = manifest.NextLine(text, offset), atLine+1, 1
		}
		for atColumn < column && offset < len(text) && !manifest.IsBreak(text[offset]) {
			_, width := utf8.DecodeRune(text[offset:])
			offset, atColumn = offset+width, atColumn+1
		}
		return offset
	}
	var splices []Splice
	for _, edit := range slices.Compact(edits) {
		splices = append(splices, Splice{seek(edit.Line, edit.Column), seek(edit.Line, edit.EndColumn), edit.Text})
	}
	return splices
}

// readBack compares a file with its edited copy, value by value.
type readBack struct {
	limits  manifest.Limits
	splices []Splice
	// accounted counts the splices that have had the planned effect.
	accounted int
}

// within returns the splices between two offsets of the file.
func (r *readBack) within(start, end int) []Splice {
	first := sort.Search(len(r.splices), func(i int) bool { return r.splices[i].Start >= start })
	last := sort.Search(len(r.splices), func(i int) bool { return r.splices[i].End > end })
	return r.splices[first:max(first, last)]
}

func (r *readBack) document(before, after *manifest.Document) bool {
	if len(r.within(before.Offset, before.Offset+len(before.Text))) == 0 {
		return true
	}
	old, now := before.Parse(r.limits), after.Parse(r.limits)
	repeatsKey := len(now.Faults()) > len(old.Faults())
	return old.Root != nil && now.Root != nil && !repeatsKey && r.value(old, now, old.Root, now.Root)
}

func (r *readBack) value(oldTree, newTree *manifest.Tree, old, now *manifest.Node) bool {
	if old.IsCollection() {
		same := func(a, b *manifest.Node) bool { return r.value(oldTree, newTree, a, b) }
		return old.Kind == now.Kind && slices.EqualFunc(old.Children, now.Children, same)
	}
	offset := oldTree.Document.Offset
	splices := r.within(offset+old.Start, offset+old.End)
	if len(splices) == 0 {
		return old.Kind == now.Kind && old.Value == now.Value
	}
	oldSpot, newSpot := manifest.Spot{Tree: oldTree, Node: old, Exact: true}, manifest.Spot{Tree: newTree, Node: now, Exact: true}
	if oldBlock, newBlock := oldSpot.Block(), newSpot.Block(); oldBlock != nil && newBlock != nil {
		return r.document(oldBlock, newBlock)
	}
	r.accounted += len(splices)
	planned := splices[0].Text
	if len(splices) == 2 {
		planned = oldSpot.Written()
	}
	return now.Kind == manifest.String && now.Value == planned
}
