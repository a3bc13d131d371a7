package kustomize

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// patchStep is a strategic merge patch or a JSON patch.
type patchStep struct {
	documents []*render.Document
	// target is nil for a patch that names its object itself.
	target *types.Selector
	field  render.Field
	layer  *layer
}

// selects leaves the namespace aside, since that changes from layer to layer.
func selects(selector *types.Selector, object builtObject, names []string) bool {
	if selector == nil {
		return false
	}
	patterns, err := types.NewSelectorRegex(selector)
	group, version := resid.ParseGroupVersion(object.APIVersion)
	return err == nil && patterns.MatchGvk(resid.Gvk{Group: group, Version: version, Kind: object.Kind}) && slices.ContainsFunc(names, patterns.MatchName)
}

// applying returns the patch's documents that were applied to the object, the last first.
func (s *patchStep) applying(t *tracing) []render.Field {
	if s.target != nil && (!selects(s.target, t.object, t.names) || !hasLabels(t.field.Object.Root, s.target.LabelSelector)) {
		return nil
	}
	var patches []render.Field
	for _, document := range slices.Backward(s.documents) {
		if top := document.Top(); s.target != nil || top.String("kind") == t.kind() && t.hasName(top.String("metadata.name")) {
			patches = append(patches, top)
		}
	}
	return patches
}

func hasLabels(object *manifest.Node, selector string) bool {
	parsed, err := labels.Parse(selector)
	set := labels.Set{}
	for name, value := range object.At("metadata.labels").All() {
		set[name] = value.Value
	}
	return err != nil || parsed.Matches(set)
}

// sources returns what the patch has at the field, the last first.
func (s *patchStep) sources(t *tracing) (all []render.Field) {
	for _, patch := range s.applying(t) {
		if patch.Node.Is(manifest.List) {
			all = append(all, operationValues(patch, t)...)
		} else if !isIdentity(t) {
			all = append(all, counterpart(patch, t.field.Object.Root, t.field.Steps, t.field.OnKey, false))
		}
	}
	return slices.DeleteFunc(all, func(at render.Field) bool { return !at.Exact })
}

func (s *patchStep) trace(t *tracing) (render.Trail, bool) {
	sources := s.sources(t)
	// Of 80 and "80", the one of the field's own type has given it.
	hasType := func(at render.Field) bool {
		return at.Node.Kind == t.field.Node.Kind && sameScalar(at, t.field.Node.Value)
	}
	if i := slices.IndexFunc(sources, hasType); i > 0 && sameScalar(sources[0], t.field.Node.Value) {
		sources = sources[i:]
	}
	for _, at := range sources {
		switch text := at.String(""); {
		case t.field.Node.Is(manifest.Null) && !t.field.OnKey && at.Node.Is(manifest.Map):
			// An operation that lacks its value.
			return at.Where(t.ctx).Partly(), true
		case t.field.OnKey, t.field.Node.IsCollection(), sameScalar(at, t.field.Node.Value):
			return at.Trace(t.ctx, t.query), true
		case strings.HasSuffix(text, "\n") && strings.TrimSpace(text) == strings.TrimSpace(t.value):
			// Kustomize trims an inline patch, and with it a block of text at its end.
			return at.Trace(t.ctx, t.query), true
		case text != "" && (text == t.value || isChangedLater(t, text)):
			return at.Trace(t.ctx, t.query.ForPart()).Partly(), true
		}
	}
	return render.Trail{}, false
}

// traceRewrite finds where the patch has all of a map or a list, or takes out the child that it lacks.
func (s *patchStep) traceRewrite(t *tracing) (render.Trail, bool) {
	if trail, found := s.traceRemoval(t); found {
		return trail, true
	}
	size := sharedScalars(t.field.Node, t.field.Node)
	for _, at := range s.sources(t) {
		if at.Node.Kind == t.field.Node.Kind && sharedScalars(at.Node, t.field.Node) == size && size > sharedScalars(t.inBase().Value(), t.field.Node) {
			return at.Trace(t.ctx, t.query), true
		}
	}
	return render.Trail{}, false
}

// isChangedLater holds for a name that has got a hash since the patch set it, and an image that has got another tag.
func isChangedLater(t *tracing, patched string) bool {
	repository, _, _ := strings.Cut(patched, ":")
	return strings.HasSuffix(strings.ToLower(t.last()), "name") && strings.Contains(t.value, patched) || t.last() == "image" && len(t.passed) > 0 && strings.HasPrefix(t.value, repository)
}

// isIdentity holds for the fields by which a merge patch finds what it changes: the object's name, and
// the key of an item that the base has. It does not set them.
func isIdentity(t *tracing) bool {
	switch t.field.Path() {
	case "apiVersion", "kind", "metadata.name", "metadata.namespace":
		return true
	}
	list := stepFromEnd(t.field.Steps, 2)
	isMergeKey := finding.IsIndex(t.parent()) && (slices.Contains(mergeKeys[list], t.last()) || mergeKeys[list] == nil && t.last() == "name")
	return isMergeKey && sameScalar(t.inBase(), t.value)
}

// operationValues returns what each operation of a JSON patch gives the field, the last first.
func operationValues(patch render.Field, t *tracing) []render.Field {
	var values []render.Field
	for _, operation := range slices.Backward(slices.Collect(patch.Items())) {
		op := operation.String("op")
		rest, built, reaches := below(pointerSteps(operation.String("path")), t)
		switch {
		case !reaches || op == "remove" || op == "test":
		case op == "copy" || op == "move", len(rest) == 0 && t.field.OnKey:
			// The key is in the operation's path.
			if len(rest) == 0 && (t.field.OnKey || t.field.Node.IsCollection()) {
				values = append(values, operation.At("path"))
			}
		case !operation.At("value").Exact && len(rest) == 0 && built.Is(manifest.Null):
			values = append(values, operation)
		case !built.IsCollection() || sharedScalars(operation.At("value").Value(), built) > 0 || built.Len() == 0 || t.isOnlyAt(operation):
			values = append(values, counterpart(operation.At("value"), built, rest, t.field.OnKey, true))
		}
	}
	return values
}

// isOnlyAt reports whether an operation's path leads to the field with every index as it is, and the base lacks the field.
func (t *tracing) isOnlyAt(operation render.Field) bool {
	pointer := pointerSteps(operation.String("path"))
	return slices.Equal(pointer, t.field.Steps[:len(pointer)]) && !t.inBase().Exact
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

func pointerSteps(pointer string) []string {
	steps := strings.Split(pointer, "/")[1:]
	for i := range steps {
		steps[i] = pointerEscapes.Replace(steps[i])
	}
	return steps
}

// below returns the field's steps after a pointer's, and the built value that the pointer leads to.
// Any index stands for any other, since later patches move items. The value then tells them apart.
func below(pointer []string, t *tracing) (rest []string, built *manifest.Node, reaches bool) {
	steps := t.field.Steps
	if len(pointer) > len(steps) {
		return nil, nil, false
	}
	built = t.field.Object.Root
	for i, name := range pointer {
		_, err := strconv.Atoi(name)
		if isItem := built.Is(manifest.List) && (name == "-" || err == nil); name != steps[i] && !isItem {
			return nil, nil, false
		}
		built = built.Child(steps[i])
	}
	return steps[len(pointer):], built, true
}

// traceRemoval finds the null, or the remove operation, that has taken out the child which a field lacks.
func (s *patchStep) traceRemoval(t *tracing) (render.Trail, bool) {
	missing := t.query.Missing
	if missing == "" {
		return render.Trail{}, false
	}
	for _, patch := range s.applying(t) {
		if !patch.Node.Is(manifest.List) {
			if at := counterpart(patch, t.field.Object.Root, t.field.Steps, false, false).Key(missing); at.Value().Is(manifest.Null) {
				return at.OnItsKey().Where(t.ctx).Partly(), true
			}
			continue
		}
		for operation := range patch.Items() {
			pointer := pointerSteps(operation.String("path"))
			if operation.String("op") == "remove" && slices.Equal(pointer, append(slices.Clip(t.field.Steps), missing)) {
				return operation.At("path").Where(t.ctx).Partly(), true
			}
			if operation.String("op") == "move" && slices.Equal(pointerSteps(operation.String("from")), append(slices.Clip(t.field.Steps), missing)) {
				return operation.At("from").Where(t.ctx).Partly(), true
			}
		}
	}
	return render.Trail{}, false
}

// patchTargets tells of each patch with a target whether some object has its kind and name.
func (b *build) patchTargets(isPartial bool) []render.PatchTarget {
	var targets []render.PatchTarget
	for _, l := range b.layers {
		for _, s := range l.steps {
			patch, ok := s.(*patchStep)
			if !ok || patch.target == nil || patch.layer != l || patch.field.Document.File != nil && patch.field.Document.File.Tree.Foreign {
				continue
			}
			key, _ := json.Marshal([]any{patch.field.Document.WrittenAt().Source, json.RawMessage(patch.field.Node.JSON())}) // it is JSON already
			targets = append(targets, render.PatchTarget{Key: string(key), Field: patch.field.At("target"), Matched: isPartial || b.matches(patch.target)})
		}
	}
	return targets
}

// matches looks at the names that objects end with first, since their earlier ones take a parse of their files.
func (b *build) matches(target *types.Selector) bool {
	if slices.ContainsFunc(b.objects, func(o builtObject) bool { return selects(target, o, []string{o.Name}) }) {
		return true
	}
	ofKind := &types.Selector{ResId: resid.ResId{Gvk: target.Gvk}}
	for i, document := range b.built {
		if object := b.objects[i]; selects(ofKind, object, []string{""}) && selects(target, object, document.Origin.(*origin).allNames()) {
			return true
		}
	}
	// A patch may have deleted the object, or changed its kind.
	for _, from := range b.sources {
		if target.Kind != "" && !from.MayHold(target.Kind) && regexp.QuoteMeta(target.Kind) == target.Kind {
			continue
		}
		for object := range from.Objects() {
			written := builtObject{APIVersion: object.Object.APIVersion, Kind: object.Object.Kind, Name: object.Object.Name, Item: object.Object.ListIndex()}
			if selects(target, written, (&origin{object: written, layer: from.layer, source: from.Document}).allNames()) {
				return true
			}
		}
	}
	return slices.ContainsFunc(b.generators, func(g *generator) bool {
		generated := builtObject{APIVersion: "v1", Kind: g.kind}
		return selects(target, generated, (&origin{layer: g.layer, generator: g}).allNames())
	})
}

// Builds reports whether a document of some kustomization's build is, or once was, of this kind and name.
func Builds(document *render.Document, kind, name string) bool {
	o, ok := document.Origin.(*origin)
	return ok && o.object.Kind == kind && slices.Contains(o.allNames(), name)
}
