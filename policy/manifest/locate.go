package manifest

import (
	"iter"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/kubevet/kubevet/policy/finding"
)

// Spot is a place in a parsed document: where a path leads, or as near as the document has.
type Spot struct {
	Tree *Tree
	// Node is the value, with an alias followed. It is nil for a fault in the text itself.
	Node *Node
	// Key and Parent are nil at the top. Key is also nil for a list's item.
	Key, Parent *Node
	// Steps are the keys and indexes that lead here from the object, or from the top of the tree.
	Steps []string
	// Exact is set when the whole path was found.
	Exact bool
	// OnKey marks the key, and not the value.
	OnKey bool
	// Shared is set when something on the way is also used elsewhere, through an anchor.
	Shared bool
	// Span is set in place of Node for a fault in the text.
	Span *Span
}

// Top is the spot of the whole document.
func (t *Tree) Top() Spot { return Spot{Tree: t, Node: t.Root, Exact: t.Root != nil} }

// Top is the spot of the whole object.
func (o *Object) Top() Spot {
	return Spot{Tree: o.Tree, Node: o.Root, Exact: o.Root != nil, Shared: o.Root != nil && o.Root.Shared}
}

// Path spells the steps.
func (s Spot) Path() finding.Path {
	var path finding.Path
	for _, step := range s.Steps {
		path = path.Step(step)
	}
	return path
}

// Child goes one step down. If there is no such step, it stays, and is no longer exact.
func (s Spot) Child(name string) Spot {
	key, value := s.Node.Entry(name)
	if value == nil || !s.Exact {
		s.Exact = false
		return s
	}
	value = value.Resolved()
	merged := key != nil && (key.Start < s.Node.Start || key.Start >= s.Node.End)
	return Spot{
		Tree: s.Tree, Node: value, Key: key, Parent: s.Node, Steps: append(slices.Clip(s.Steps), name),
		Exact: true, Shared: s.Shared || merged || value.Shared,
	}
}

// Children yields the spots of a map's values or a list's items.
func (s Spot) Children() iter.Seq[Spot] {
	return func(yield func(Spot) bool) {
		for name := range s.Node.All() {
			if !s.Exact || !yield(s.Child(name)) {
				return
			}
		}
	}
}

// Find follows as much of a path as the document has.
func (s Spot) Find(path finding.Path) Spot {
	if path == "" {
		return s
	}
	nearest := s
	nearest.Exact = false
	for name, rest := range path.FirstSteps() {
		child := s.Child(name)
		if !child.Exact {
			continue
		}
		found := child.Find(rest)
		if found.Exact {
			return found
		}
		if len(found.Steps) >= len(nearest.Steps) {
			nearest = found
		}
	}
	return nearest
}

// Locate finds what the author wrote that a finding is about. A missing field points at its parent.
func (o *Object) Locate(f *finding.Finding) Spot {
	if f.Span != nil {
		spot := o.Top().holder(f.Span.Start)
		return Spot{Tree: o.Tree, Steps: spot.Steps, Span: f.Span, OnKey: true}
	}
	spot := o.Top().Find(f.Path())
	if spot.Node.IsCollection() && !f.OnKey && f.Value != "" {
		if narrowed, found := spot.search(f.Value); found {
			return narrowed
		}
	}
	spot.OnKey = f.OnKey && spot.Exact
	return spot
}

// HasFaultyKey reports whether a finding at the spot is about its key. Kubernetes names a map's entry for a fault in its key too.
func (s Spot) HasFaultyKey(f *finding.Finding) bool {
	return s.Exact && s.Key != nil && (s.OnKey || f.Value == s.Key.Name() && f.Value != s.Node.Scalar(""))
}

// search finds the key or scalar below s that has the text, the least nested one first.
func (s Spot) search(text string) (Spot, bool) {
	s.Exact = true
	for level := []Spot{s}; len(level) > 0; {
		var next []Spot
		for _, parent := range level {
			for child := range parent.Children() {
				child.OnKey = child.Key != nil && child.Key.Name() == text
				if child.OnKey || !child.Node.IsCollection() && child.Node.Value == text {
					return child, true
				}
				if child.Node.IsCollection() {
					next = append(next, child)
				}
			}
		}
		level = next
	}
	return s, false
}

// holder returns the innermost entry that is written at offset, with only its steps set.
func (s Spot) holder(offset int) Spot {
	for n := s.Node; n != nil; {
		i := slices.IndexFunc(n.Children, func(child *Node) bool { return child.Start <= offset && offset < child.End })
		if i < 0 {
			break
		}
		name := strconv.Itoa(i)
		if n.Kind == Map {
			name = n.Children[i&^1].Name()
		}
		s.Steps, n = append(s.Steps, name), n.Children[i]
	}
	return s
}

// Marked is the text to underline: a scalar itself, or the key of anything larger. It lies within one line.
func (s Spot) Marked() Span {
	var marked Span
	switch {
	case s.Span != nil:
		marked = *s.Span
	case s.Node == nil:
	case s.Key != nil && (s.OnKey || s.Node.IsCollection() || s.Node.Start == s.Node.End):
		marked = s.Key.Span
	case s.Node.Kind == Map && len(s.Node.Children) > 0:
		marked = s.Node.Children[0].Span
	default:
		marked = s.Node.Span
	}
	text := s.Tree.Document.Text
	if marked.End == marked.Start && marked.Start < len(text) {
		_, width := utf8.DecodeRune(text[marked.Start:])
		marked.End += width
	}
	marked.End = LineEnd(text[:marked.End], marked.Start)
	return marked
}

// Place is the spot's line and columns. Package redact adds an excerpt that is safe to show.
func (s Spot) Place() finding.Place { return s.Tree.Place(s.Marked()) }

// Place gives the line and columns of a stretch of one line.
func (t *Tree) Place(marked Span) finding.Place {
	at := t.position(marked.Start)
	width := utf8.RuneCount(t.Document.Text[marked.Start:marked.End])
	return finding.Place{Source: t.Document.Source, Line: at.line, Column: at.column, EndColumn: at.column + max(1, width)}
}

// Written is the text of an unquoted scalar, or "".
func (s Spot) Written() string {
	if !s.Exact || !s.Node.Plain {
		return ""
	}
	return string(s.Tree.Document.Text[s.Node.Start:s.Node.End])
}
