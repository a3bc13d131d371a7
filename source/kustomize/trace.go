package kustomize

import (
	"context"
	"slices"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// origin is where a built object came into the build: a document, or a generator. Both are nil if a patch has removed the marker.
type origin struct {
	*build
	object    builtObject
	layer     *layer
	source    *render.Document
	generator *generator
}

// step is something that changes objects.
type step interface {
	// trace reports whether the step has set the field, and where. A step that has changed only a
	// sound part of the value takes that part off.
	trace(*tracing) (render.Trail, bool)
}

// tracing is the search for the source of one field.
type tracing struct {
	*origin
	ctx   context.Context
	field render.Field
	query render.Query
	// value is the field's scalar, less what the steps that were asked so far have added to it.
	value string
	// names are those that the object has had.
	names []string
	// passed are the steps that have added a sound part.
	passed []render.Trail
	// depth counts the replacements on the way here.
	depth int
}

func (t *tracing) kind() string { return t.object.Kind }

func (t *tracing) hasName(name string) bool { return slices.Contains(t.names, name) }

// text is the key or the scalar that is at fault.
func (t *tracing) text() string {
	if t.field.OnKey {
		return t.field.Name()
	}
	return t.value
}

// last is the field's own key, and parent the one above it.
func (t *tracing) last() string   { return stepFromEnd(t.field.Steps, 0) }
func (t *tracing) parent() string { return stepFromEnd(t.field.Steps, 1) }

func stepFromEnd(steps []string, n int) string {
	if n >= len(steps) {
		return ""
	}
	return steps[len(steps)-1-n]
}

// written is the object as its document has it.
func (o *origin) written() render.Field {
	if o.source == nil {
		return render.Field{}
	}
	index := 0
	for object := range o.source.Objects() {
		if index == o.object.Item {
			return object
		}
		index++
	}
	return o.source.Top()
}

// steps lists what may have changed the object, in order.
func (o *origin) steps() []step {
	var all []step
	for l := o.layer; l != nil; l = l.parent {
		// A component's steps are among its parent's.
		if l.settings.Kind != "Component" || l.parent == nil {
			all = append(all, l.steps...)
		}
	}
	return all
}

// allNames are those that the object has had.
func (o *origin) allNames() []string { return append(o.ownNames(), o.object.Name) }

// ownNames are its first name, and what each layer's prefix and suffix make of that.
func (o *origin) ownNames() []string {
	name := o.written().String("metadata.name")
	if o.generator != nil {
		name = o.generator.name
	}
	names := []string{name}
	for l := o.layer; l != nil; l = l.parent {
		name = l.settings.NamePrefix + name + l.settings.NameSuffix
		names = append(names, name)
	}
	return names
}

// Trace asks the steps, last first, and then the object's own document.
func (o *origin) Trace(ctx context.Context, field render.Field, q render.Query) render.Trail {
	return o.traceAtDepth(ctx, field, q, 0)
}

func (o *origin) traceAtDepth(ctx context.Context, field render.Field, q render.Query, depth int) render.Trail {
	if field.Object == nil || field.Span != nil {
		// The fault is in the build's own text, such as its size.
		field = render.Field{Document: field.Document, Object: field.Document.Tree().Objects[0], Spot: field.Document.Tree().Top()}
	}
	first := o.mergedInto()
	t := &tracing{origin: first, ctx: ctx, field: field, query: q, value: field.Node.Scalar(""), names: append(first.ownNames(), o.allNames()...), depth: depth}
	trail, isStep := t.find()
	if base := t.inBase(); isStep && base.Document != nil {
		trail = trail.Through(finding.Base, base.Where(ctx))
	}
	for _, passed := range t.passed {
		trail = trail.Partly().Through(finding.Overlay, passed)
		trail.Secret = trail.Secret || passed.Secret
	}
	return first.layer.editable(ctx, trail)
}

func (t *tracing) find() (trail render.Trail, isStep bool) {
	steps := t.steps()
	if t.field.Node.IsCollection() && !t.field.OnKey {
		return t.findCollection(steps)
	}
	for _, s := range slices.Backward(steps) {
		if trail, found := s.trace(t); found {
			return trail, true
		}
	}
	if trail, found := t.traceVariables(); found {
		return trail, true
	}
	return t.toOwnSource(), false
}

// findCollection gives a map or a list to whoever made it, unless a patch has written it anew, or taken out the child that it lacks.
func (t *tracing) findCollection(steps []step) (trail render.Trail, isStep bool) {
	for _, s := range slices.Backward(steps) {
		if patch, ok := s.(*patchStep); ok {
			if trail, found := patch.traceRewrite(t); found {
				return trail, true
			}
		}
	}
	base := t.inBase()
	if !base.Exact || !livesOnIn(base.Node, t.field.Node) {
		for _, s := range steps {
			if trail, found := s.trace(t); found {
				return trail, true
			}
		}
	}
	if base.Exact {
		return base.Trace(t.ctx, t.query), false
	}
	return t.toOwnSource(), false
}

// livesOnIn reports whether merging alone can have made a built map or list of a written one.
func livesOnIn(written, built *manifest.Node) bool {
	for name := range written.All() {
		if built.Child(name) == nil {
			return false
		}
	}
	return written.Kind == built.Kind
}

func (t *tracing) toOwnSource() render.Trail {
	base := t.inBase()
	switch {
	case t.generator != nil:
		at := t.generator.field
		if t.field.Path() == "metadata.name" || t.field.Path() == "metadata.namespace" || t.field.Path() == "type" {
			at = at.Key(t.last())
		}
		trail := at.Where(t.ctx).Partly()
		trail.Secret = t.generator.kind == "Secret" && !at.Node.IsScalar()
		return trail
	case base.Document == nil:
		return t.layers[0].top.Where(t.ctx).Partly()
	case base.Exact && (t.field.OnKey || sameScalar(base, t.field.Node.Value)):
		return base.Trace(t.ctx, t.query)
	}
	return base.Trace(t.ctx, t.query.ForPart()).Partly()
}

// inBase returns as much of the field as the object's own document has.
func (t *tracing) inBase() render.Field {
	written := t.written()
	if written.Document == nil {
		return written
	}
	return counterpart(written, t.field.Object.Root, t.field.Steps, t.field.OnKey, true)
}

// sameScalar allows for Kustomize reading YAML 1.2, in which yes and on are words.
func sameScalar(field render.Field, value string) bool {
	return field.Exact && !field.Node.IsCollection() && (field.Node.Value == value || field.Written() == value)
}
