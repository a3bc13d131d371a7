package edit

import (
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Fix is the edits that mend one finding.
type Fix struct {
	Description string
	Edits       []Edit
}

// Edit replaces the text of one line from Column up to EndColumn.
type Edit struct {
	Line, Column, EndColumn int
	Text                    string
}

// FixAt turns a finding's fix into edits at a spot. It returns nil when the text leaves any doubt.
func FixAt(spot manifest.Spot, fix finding.Fix) *Fix {
	if !spot.Exact || spot.Shared || spot.Tree.Template != manifest.AsWritten {
		return nil
	}
	switch value := spot.Node; {
	case fix.Quote && value.Plain && value.Kind == manifest.Literal:
		// Two insertions, so that the value itself, which may be a secret, stays out of the report.
		return &Fix{"Quote the value", []Edit{editAt(spot.Tree, value.Start, value.Start, `"`), editAt(spot.Tree, value.End, value.End, `"`)}}
	case fix.Key != "" && spot.Key != nil && strings.EqualFold(spot.Key.Name(), fix.Key) && isOnlySpelling(spot.Parent, fix.Key):
		return rewrite(spot.Tree, spot.Key, "Rename to ", fix.Key)
	case fix.Value != "":
		return rewrite(spot.Tree, value, "Change to ", fix.Value)
	}
	return nil
}

// rewrite replaces a word, and keeps the quotes that it has.
func rewrite(tree *manifest.Tree, n *manifest.Node, description, word string) *Fix {
	quotes := n.End - n.Start - len(n.Value)
	if n.Kind != manifest.String || n.Shared || quotes != 0 && quotes != 2 {
		return nil
	}
	return &Fix{description + word, []Edit{editAt(tree, n.Start+quotes/2, n.End-quotes/2, word)}}
}

func editAt(tree *manifest.Tree, start, end int, text string) Edit {
	place := tree.Place(manifest.Span{Start: start, End: end})
	if start == end {
		place.EndColumn = place.Column
	}
	return Edit{place.Line, place.Column, place.EndColumn, text}
}

// isOnlySpelling reports whether renaming a key to name cannot make a duplicate.
func isOnlySpelling(parent *manifest.Node, name string) bool {
	count := 0
	for key := range parent.All() {
		if strings.EqualFold(key, name) {
			count++
		}
	}
	return count == 1
}
