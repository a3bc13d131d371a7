package kustomize

import (
	"context"
	"slices"
	"sort"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// explain finds the line that broke a build. Kustomize names none, so the build is tried again with
// ever fewer entries, until the one is found that it fails with.
func (b *build) explain(ctx context.Context, failure string, out *render.Output) {
	root := b.failingLayer(failure)
	var entries []entry
	owner := map[int]*layer{}
	for _, l := range b.layers {
		for _, list := range l.lists {
			for _, e := range list {
				if l.isWithin(root) {
					if e.resource != nil {
						e.documents = b.documentsOf(e.resource)
					}
					entries, owner[e.order] = append(entries, e), l
				}
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return a.order - b.order })
	for _, e := range entries {
		for _, document := range e.documents {
			if at, f, broken := document.SyntaxError(ctx, strings.Contains(failure, "already defined")); broken {
				at.SharesLine = at.SharesLine || patchesSecret(e)
				out.Fail(owner[e.order].editable(ctx, at).Through(finding.Overlay, e.field.Where(ctx)), f)
				return
			}
		}
	}
	cause := causeOf(failure)
	failsWith := func(lastEntry int) bool {
		r, err := b.run(ctx, root, extent{lastEntry: lastEntry})
		return err != nil || causeOf(r.Failure) == cause
	}
	first := sort.Search(len(entries), func(i int) bool { return failsWith(entries[i].order) })
	if first == len(entries) || first == 0 && failsWith(0) {
		at, _ := longestNamed(root.top, cause)
		b.failInto(ctx, out, root, at, render.Errorf("%s", b.withoutSecrets(cause, entries)))
		return
	}
	culprit := entries[first]
	at, isOperation := b.failingOperation(ctx, root, culprit)
	if !isOperation {
		at = within(culprit, cause)
	}
	trail := at.Where(ctx).Partly().Through(finding.Overlay, culprit.field.Where(ctx))
	trail.SharesLine = trail.SharesLine || patchesSecret(culprit)
	f := render.Errorf("%s", b.withoutSecrets(cause, entries[:first+1]))
	if file := at.Document.File; file != nil && render.IsUTF16(file) {
		f.Hint = "The file is in UTF-16. Save it as UTF-8."
	}
	out.Fail(owner[culprit.order].editable(ctx, trail), f)
}

// documentsOf has those of a chart too, which only the build has rendered.
func (b *build) documentsOf(r *resource) (documents []*render.Document) {
	for _, number := range b.numbers[r] {
		documents = append(documents, b.sources[number].Document)
	}
	return documents
}

// failingOperation tries a JSON patch with ever fewer operations.
func (b *build) failingOperation(ctx context.Context, root *layer, culprit entry) (render.Field, bool) {
	patch, isPatch := culprit.value.(types.Patch)
	if !isPatch || len(culprit.documents) != 1 || !culprit.documents[0].Top().Node.Is(manifest.List) {
		return render.Field{}, false
	}
	operations := slices.Collect(culprit.documents[0].Top().Items())
	without, _ := b.run(ctx, root, extent{lastEntry: culprit.order - 1}) // with no answer, the first operation differs
	// With only an operation that does nothing, the entry itself may be at fault.
	texts := []string{`{"op": "copy", "from": "/kind", "path": "/kind"}`}
	for _, operation := range operations {
		texts = append(texts, string(operation.Node.JSON()))
	}
	first := sort.Search(len(texts), func(last int) bool {
		patch.Path, patch.Patch = "", "["+strings.Join(texts[:last+1], ",")+"]"
		r, err := b.run(ctx, root, extent{lastEntry: culprit.order, lastValue: patch})
		return err != nil || r.Failure != without.Failure
	}) - 1
	switch first {
	case -1:
		return setting(culprit.field, "target"), true
	case len(operations):
		return render.Field{}, false
	}
	if known := []string{"add", "remove", "replace", "move", "copy", "test"}; !slices.Contains(known, operations[first].String("op")) {
		return operations[first].At("op"), true
	}
	return operations[first].At("path"), true
}

// patchesSecret holds for a patch whose own text need not say that it is for a Secret.
func patchesSecret(e entry) bool {
	patch, isPatch := e.value.(types.Patch)
	if isPatch && patch.Target == nil {
		return slices.ContainsFunc(e.documents, func(d *render.Document) bool { return !d.Top().Node.Has("kind") })
	}
	return isPatch && (patch.Target.Kind == "" || strings.Contains(patch.Target.Kind, "Secret"))
}

// within narrows a failing entry to the value that the error quotes, in its documents or in itself.
func within(culprit entry, cause string) render.Field {
	best, bestLength := culprit.field, 0
	for _, document := range culprit.documents {
		top := document.Top()
		// Every error about an object has these.
		found, length := longestNamed(top, cause, "apiVersion", "kind", "metadata.namespace")
		if lacking, lacks := lacksIdentity(top); lacks && (top.Node.Has("apiVersion") || top.Node.Has("kind") || length == 0) {
			found, length = lacking, len(cause)
		}
		if length > bestLength {
			best, bestLength = found, length
		}
	}
	for _, document := range culprit.documents {
		if bestLength == 0 && document.Top().String("apiVersion") == "builtin" {
			return document.Top().At("kind")
		}
	}
	if bestLength == 0 {
		best, _ = longestNamed(culprit.field, cause)
	}
	return best
}

// lacksIdentity finds where an object should have its kind or its name.
func lacksIdentity(top render.Field) (render.Field, bool) {
	for _, path := range []finding.Path{"kind", "metadata.name"} {
		if at := top.At(path); top.Node.Is(manifest.Map) && !strings.HasSuffix(top.String("kind"), "List") && at.String("") == "" {
			return at, true
		}
	}
	return top, false
}

// longestNamed finds the longest scalar or quoted key below a field that the error has.
func longestNamed(field render.Field, cause string, except ...finding.Path) (found render.Field, length int) {
	const distinctive = 2
	found = field
	var visit func(render.Field)
	visit = func(f render.Field) {
		if text := f.String(""); len(text) > max(length, distinctive) && render.IndexOfWord(cause, text) >= 0 && !slices.Contains(except, f.Path()) {
			found, length = f, len(text)
		}
		for item := range f.Items() {
			if key := item.Name(); item.Spot.Key != nil && len(key) > length && strings.Contains(cause, strconv.Quote(key)) {
				found, length = item.OnItsKey(), len(key)
			}
			visit(item)
		}
	}
	visit(field)
	return found, length
}
