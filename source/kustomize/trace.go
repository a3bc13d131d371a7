package kustomize

import (
	"context"
	"slices"
	"strings"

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

func (o *origin) allNames() []string {
	name := o.written().String("metadata.name")
	if o.generator != nil {
		name = o.generator.field.String("name")
	}
	names := []string{o.object.Name, name}
	for l := o.layer; l != nil; l = l.parent {
		name = l.settings.NamePrefix + name + l.settings.NameSuffix
		names = append(names, name)
	}
	// A generator that merges into another takes over an object that has had the other's names.
	if o.generator != nil {
		names = append(names, o.generator.field.String("name"))
	}
	return names
}

// Trace asks the steps, last first, and then the object's own document.
func (o *origin) Trace(ctx context.Context, field render.Field, q render.Query) render.Trail {
	return o.traceAtDepth(ctx, field, q, 0)
}

func (o *origin) traceAtDepth(ctx context.Context, field render.Field, q render.Query, depth int) render.Trail {
	t := &tracing{origin: o, ctx: ctx, field: field, query: q, value: field.Node.Scalar(""), names: o.allNames(), depth: depth}
	trail, isStep := t.find()
	if base := t.inBase(); isStep && base.Document != nil {
		trail = trail.Through(finding.Base, base.Where(ctx))
	}
	for _, passed := range t.passed {
		trail = trail.Partly().Through(finding.Overlay, passed)
	}
	return o.layer.editable(ctx, trail)
}

func (t *tracing) find() (trail render.Trail, isStep bool) {
	steps := t.steps()
	// A map or a list belongs to whoever made it, unless a patch has taken out the child that it lacks.
	if t.field.Node.IsCollection() && !t.field.OnKey {
		for _, s := range slices.Backward(steps) {
			if patch, ok := s.(*patchStep); ok {
				if trail, found := patch.traceRemoval(t); found {
					return trail, true
				}
			}
		}
		if base := t.inBase(); base.Exact {
			return base.Trace(t.ctx, t.query), false
		}
		steps = slices.Clone(steps)
		slices.Reverse(steps)
	}
	for _, s := range slices.Backward(steps) {
		if trail, found := s.trace(t); found {
			return trail, true
		}
	}
	return t.toOwnSource(), false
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

// counterpart follows the steps of a built value through a document that went into it. Lists may be in
// another order there. byIndex lets an item that nothing else identifies be the one at the same position.
func counterpart(from render.Field, built *manifest.Node, steps []string, onKey, byIndex bool) render.Field {
	list := ""
	for _, name := range steps {
		item := built.Child(name)
		if built.Is(manifest.List) {
			name = matchingItem(from.Value(), built, item, name, list, byIndex)
		}
		from, built, list = from.Key(name), item, name
	}
	from.OnKey = onKey && from.Exact
	return from
}

// mergeKeys name the field by which a strategic merge tells a list's items apart, where that is not name.
var mergeKeys = map[string][]string{
	"ports": {"containerPort", "port"}, "volumeMounts": {"mountPath"}, "volumeDevices": {"devicePath"},
	"hostAliases": {"ip"}, "topologySpreadConstraints": {"topologyKey"},
}

// matchingItem returns the index in candidates of a built list's item, or "".
func matchingItem(candidates, built, item *manifest.Node, index, list string, byIndex bool) string {
	keys := mergeKeys[list]
	if keys == nil {
		keys = []string{"name"}
	}
	key := ""
	if i := slices.IndexFunc(keys, func(key string) bool { return item.Child(key).IsScalar() }); i >= 0 {
		key = keys[i]
	}
	best, bestScore := "", 0
	for at, candidate := range candidates.All() {
		if key != "" && candidate.Scalar(finding.Path(key)) != item.Scalar(finding.Path(key)) {
			continue
		}
		score := 2 * sharedScalars(candidate, item)
		if score > 0 && at == index {
			score++
		}
		if score > bestScore {
			best, bestScore = at, score
		}
	}
	// A name may have got a prefix or a hash since.
	same := candidates.Child(index)
	isRenamed := key == "" || same.Scalar(finding.Path(key)) != "" && strings.Contains(item.Scalar(finding.Path(key)), same.Scalar(finding.Path(key)))
	if best == "" && candidates.Len() == built.Len() && (isRenamed || byIndex) {
		return index
	}
	return best
}

func sharedScalars(a, b *manifest.Node) (count int) {
	if a.IsScalar() && b.IsScalar() && a.Value == b.Value {
		return 1
	}
	for name, inner := range a.All() {
		count += sharedScalars(inner, b.Child(name))
	}
	return count
}
