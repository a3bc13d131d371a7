package render

import (
	"cmp"
	"context"
	"slices"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/redact"
	"github.com/kubevet/kubevet/source/tree"
)

// Origin knows how a document was rendered.
type Origin interface {
	// Trace finds the last source that set a field of the document. It never guesses a line: where it
	// cannot tell, it falls back on the template's action, the object or the file.
	Trace(ctx context.Context, field Field, q Query) Trail
}

// Query is what is known of the fault at a field.
type Query struct {
	// Missing is the child that the field lacks, if that is the fault.
	Missing string
	// NeedsString is set when the value is a number or a boolean, and should be a string.
	NeedsString bool
	// NeedsScalar is set when the value is a map or a list, and should be neither.
	NeedsScalar bool
	// IsMendedBy reports whether the fault would be gone with another value. It tells which part of
	// a value is to blame, and is nil where that cannot be tried.
	IsMendedBy func(value string) bool
}

// Mends is IsMendedBy where that is set.
func (q Query) Mends(value string) bool { return q.IsMendedBy != nil && q.IsMendedBy(value) }

// ForPart is the query for a source that gave only a part of the value.
func (q Query) ForPart() Query { return Query{} }

// Trail leads to the place that a person must edit.
type Trail struct {
	File *tree.File
	Spot manifest.Spot
	// Verbatim is set when the spot holds the very value that was rendered, so that a fix may be made there.
	Verbatim bool
	// WholeFile is set when the value is the file's text.
	WholeFile bool
	// Secret is set when the value is, or came from, a Secret's.
	Secret bool
	// SharesLine is set when something on the spot's line may be secret, so that the line is not to be shown.
	SharesLine bool
	// NeedsAbsent is set when the value is one that a dependency which is not at hand may have given.
	NeedsAbsent bool
	// Unknown is set when the value depends on one that only the cluster has. Known is set when it cannot.
	Unknown, Known bool
	Related        []finding.Related
	// Hint replaces the finding's, where the way of the value is at fault.
	Hint string
	// Option is set when the caller, and no file, gave the value.
	Option finding.Option
}

// Trace follows the field through every layer of rendering.
func (f Field) Trace(ctx context.Context, q Query) Trail {
	if f.Document.Origin != nil {
		return f.Document.Origin.Trace(ctx, f, q)
	}
	return Trail{File: f.Document.File, Spot: f.Spot, Verbatim: f.Exact}
}

// Where is Trace for a field that is no object's fault, such as a path that does not exist.
func (f Field) Where(ctx context.Context) Trail { return f.Trace(ctx, Query{}) }

// InText is the trail to a stretch of a file that need not be YAML.
func InText(file *tree.File, start, end int) Trail {
	size := len(file.Text)
	span := &manifest.Span{Start: min(start, size), End: min(max(start, end), size)}
	return Trail{File: file, Spot: manifest.Spot{Tree: manifest.Whole(file.Name, file.Text), Span: span}}
}

// AtLine is the trail to a whole line of a file, less its indentation.
func AtLine(file *tree.File, line int) Trail {
	start := 0
	for range line - 1 {
		start = manifest.NextLine(file.Text, start)
	}
	end := manifest.LineEnd(file.Text, start)
	for start < end && manifest.IsSpace(file.Text[start]) {
		start++
	}
	return InText(file, start, end)
}

// Through adds a further place.
func (t Trail) Through(role finding.Role, other Trail) Trail {
	place := other.Spot.Place()
	isKnown := func(r finding.Related) bool { return r.Place.String() == place.String() }
	if place.String() != t.Spot.Place().String() && !slices.ContainsFunc(t.Related, isKnown) {
		t.Related = append(slices.Clip(t.Related), finding.Related{Role: role, Place: place})
	}
	return t
}

// Partly marks a trail whose spot gave only a part of the value, or had it changed on the way.
func (t Trail) Partly() Trail {
	t.Verbatim, t.WholeFile = false, false
	return t
}

// Hiding keeps the trail's line from being shown if it has one of some secrets.
func (t Trail) Hiding(secrets redact.Values) Trail {
	if len(secrets) == 0 || t.Spot.Tree == nil {
		return t
	}
	text, marked := t.Spot.Tree.Document.Text, t.Spot.Marked()
	line := string(text[manifest.LineStart(text, marked.Start):manifest.LineEnd(text, marked.Start)])
	t.SharesLine = t.SharesLine || secrets.Withhold(line) != line || t.Spot.Node.IsScalar() && slices.Contains(secrets, t.Spot.Node.Value)
	return t
}

// Editable moves a trail that ends in pulled or packed files to the entry that brings them in.
func (t Trail) Editable(ctx context.Context, role finding.Role, entry Field) Trail {
	if t.File == nil || !t.File.Tree.Foreign || entry.Document == nil {
		return t
	}
	moved := entry.Where(ctx).Partly().Through(role, t)
	moved.Related, moved.Secret, moved.Option = append(moved.Related, t.Related...), t.Secret, t.Option
	moved.NeedsAbsent = t.NeedsAbsent
	return moved
}

// Place is the trail's end, with an excerpt if that is safe.
func (t Trail) Place() finding.Place {
	switch document := t.Spot.Tree; {
	case t.Secret, t.SharesLine:
		return t.Spot.Place()
	case document.Objects == nil && document.Root == nil:
		// A template's text shows no values.
		place := t.Spot.Place()
		place.Excerpt = redact.Excerpt(document.Document.Text, t.Spot.Marked())
		return place
	default:
		return redact.New(document).Place(t.Spot)
	}
}

// Give returns the finding with the trail's places.
func (t Trail) Give(f finding.Finding) finding.Finding {
	f.Place, f.Related = t.Place(), slices.Concat(t.Related, f.Related)
	f.Hint = cmp.Or(t.Hint, f.Hint)
	if t.Option.Name != "" {
		f.Option = t.Option
	}
	return f
}

func redactFault(f *finding.Finding, spot manifest.Spot) { redact.New(spot.Tree).Finding(f, spot) }
