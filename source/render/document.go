package render

import (
	"bytes"
	"context"
	"iter"
	"sync"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/tree"
)

// Document is one document of a file, or one that was rendered.
type Document struct {
	*manifest.Document
	// File is set on a document as a file has it, and Origin on a rendered one.
	File   *tree.File
	Origin Origin
	// Written is where a rendered object is written: its template or its base.
	Written finding.Place
	Traits

	limits manifest.Limits
	parse  sync.Once
	parsed *manifest.Tree
}

// Traits are what a document passes on to those that are made from it.
type Traits struct {
	Unknown Unknown
	// CreatedOnly is set on what is never updated, such as the files in a chart's crds folder.
	CreatedOnly bool
	// LacksDependency is set when its chart was rendered without one.
	LacksDependency bool
	// IsNewEachTime is set when each deployment gives the object another name, so that it is never updated.
	IsNewEachTime bool
}

// Unknown says how far a document depends on values that only the cluster has.
type Unknown uint8

// The degrees of not knowing.
const (
	AllKnown Unknown = iota
	// UnknownVariables are left in the text as ${NAME}.
	UnknownVariables
	// UnknownChanges may have changed any field.
	UnknownChanges
	// MissingChanges is UnknownChanges for want of a patch or a plugin, and not of the cluster's values.
	MissingChanges
)

// ReachesAnyField is false where only the fields that hold a variable are in doubt.
func (u Unknown) ReachesAnyField() bool { return u >= UnknownChanges }

// Derive returns a document with other text, which is written where d is.
func (d *Document) Derive(text []byte, origin Origin) *Document {
	derived := NewDocument(text, origin, d.WrittenAt(), d.limits)
	derived.Traits = d.Traits
	return derived
}

// AsCreatedOnly returns a document of a file as one that is never updated.
func (d *Document) AsCreatedOnly() *Document {
	return &Document{Document: d.Document, File: d.File, Traits: Traits{CreatedOnly: true}, limits: d.limits}
}

// AsTemplate returns a document of a file with the placeholders that break its syntax read as words.
func (d *Document) AsTemplate() *Document {
	template := FileDocument(d.File, d.Document, d.limits)
	template.parse.Do(func() { template.parsed = d.ParseTemplate(d.limits) })
	return template
}

// NewDocument takes the rendered text of one document.
func NewDocument(text []byte, origin Origin, written finding.Place, limits manifest.Limits) *Document {
	return &Document{Document: manifest.One(written.Source, text), Origin: origin, Written: written, limits: limits}
}

// FileDocument takes one document of a file.
func FileDocument(file *tree.File, part *manifest.Document, limits manifest.Limits) *Document {
	return &Document{Document: part, File: file, limits: limits}
}

// WrittenAt is where the document's object is written.
func (d *Document) WrittenAt() finding.Place {
	if d.Origin != nil {
		return d.Written
	}
	return finding.LinePlace(d.Source, d.Line())
}

// Tree parses the document once, and keeps the result.
func (d *Document) Tree() *manifest.Tree {
	d.parse.Do(func() { d.parsed = d.Parse(d.limits) })
	return d.parsed
}

// Top is the whole document.
func (d *Document) Top() Field { return Field{Document: d, Spot: d.Tree().Top()} }

// Objects yields each readable object, if the document could hold one of the words.
func (d *Document) Objects(words ...string) iter.Seq[Field] {
	return func(yield func(Field) bool) {
		if len(words) > 0 && !d.MayHold(words...) {
			return
		}
		for _, o := range d.Tree().Objects {
			if o.JSON != nil && !yield(Field{d, o, o.Top()}) {
				return
			}
		}
	}
}

// IsOneCRD goes by the text, and is false where that takes parsing to tell.
func (d *Document) IsOneCRD() bool {
	const line = "kind: CustomResourceDefinition\n"
	return bytes.HasPrefix(d.Text, []byte(line)) || bytes.Contains(d.Text, []byte("\n"+line))
}

// SyntaxError returns why the document cannot be read, and where.
func (d *Document) SyntaxError(ctx context.Context, alsoDuplicates bool) (Trail, finding.Finding, bool) {
	for _, o := range d.Tree().Objects {
		for _, f := range o.Faults() {
			if o.Root == nil || alsoDuplicates && f.Rule == finding.DuplicateKey {
				at := Field{d, o, o.Locate(&f)}
				redactFault(&f, at.Spot)
				f.Rule = finding.Render
				return at.Trace(ctx, Query{}), f, true
			}
		}
	}
	return Trail{}, finding.Finding{}, false
}

// Field is a place in a document. A field that is not written stands at its nearest parent, and reads as empty.
type Field struct {
	Document *Document
	// Object is the one that the spot's steps start from. It is nil if they start at the top of the document.
	Object *manifest.Object
	manifest.Spot
}

// At follows a path.
func (f Field) At(path finding.Path) Field {
	f.Spot = f.Find(path)
	return f
}

// Key goes down to one entry of a map.
func (f Field) Key(name string) Field {
	f.Spot = f.Child(name)
	return f
}

// Value is nil for a field that is not written.
func (f Field) Value() *manifest.Node {
	if !f.Exact {
		return nil
	}
	return f.Node
}

// IsSet reports whether the field is written with a value other than null.
func (f Field) IsSet() bool { return f.Exact && !f.Node.Is(manifest.Null) }

// String is the scalar at a path below the field, as text.
func (f Field) String(path finding.Path) string { return f.Value().Scalar(path) }

// Is reports whether the value at a path below the field is true.
func (f Field) Is(path finding.Path) bool { return f.String(path) == "true" }

// Items yields a list's items, or a map's values.
func (f Field) Items() iter.Seq[Field] {
	return func(yield func(Field) bool) {
		for spot := range f.Children() {
			if !yield(Field{f.Document, f.Object, spot}) {
				return
			}
		}
	}
}

// Name is the key or index that the field stands under.
func (f Field) Name() string { return f.Steps[len(f.Steps)-1] }

// OnItsKey marks the field's key.
func (f Field) OnItsKey() Field {
	f.OnKey = f.Exact
	return f
}

// Search finds the first scalar or key at or below the field that passes the test.
func (f Field) Search(matches func(text string) bool) (Field, bool) {
	if f.Value().IsScalar() && matches(f.Node.Value) {
		return f, true
	}
	for item := range f.Items() {
		if item.Spot.Key != nil && matches(item.Name()) {
			return item.OnItsKey(), true
		}
		if found, ok := item.Search(matches); ok {
			return found, true
		}
	}
	return f, false
}

// Like returns the field below f that has the same steps as another spot, and marks the same part.
func (f Field) Like(other manifest.Spot) Field {
	for _, step := range other.Steps {
		f = f.Key(step)
	}
	f.OnKey = other.OnKey && f.Exact
	return f
}
