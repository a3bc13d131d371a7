package kustomize

import (
	"context"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/redact"
	"github.com/kubevet/kubevet/source/render"
)

var (
	layerInError = lazy.Regexp(`['" ]/(\d+)(?:/[^'"\s]*)?['":]`)
	// What Kustomize says of each layer on the way to the failure.
	wrapping = lazy.Regexp(`(?s)^.*(?:recursed accumulation of (?:path|component path) '[^']*': |recursed merging from path '[^']*': |accumulating resources from '[^']*': |merging resources from '[^']*': )`)
	padding  = lazy.Regexp(`accumulating (?:resources|components): |accumulation err='|accumulateDirectory: "|/\d+/|kubevet-resource-\d+\.yaml|` + marker + `:?\S*`)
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
					entries, owner[e.order] = append(entries, e), l
				}
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return a.order - b.order })
	for _, e := range entries {
		for _, document := range e.documents {
			if at, f, broken := document.SyntaxError(ctx, strings.Contains(failure, "already defined")); broken {
				out.Fail(owner[e.order].editable(ctx, at).Through(finding.Overlay, e.field.Where(ctx)), f)
				return
			}
		}
	}
	cause := causeOf(failure)
	failsWith := func(lastEntry int) bool {
		r, err := b.run(ctx, root, lastEntry, false)
		return err != nil || causeOf(r.Failure) == cause
	}
	first := sort.Search(len(entries), func(i int) bool { return failsWith(entries[i].order) })
	if first == len(entries) || first == 0 && failsWith(0) {
		at, _ := longestNamed(root.top, cause)
		b.failInto(ctx, out, root, at, render.Errorf("%s", b.withoutSecrets(cause, entries)))
		return
	}
	culprit := entries[first]
	trail := within(ctx, culprit, cause)
	out.Fail(owner[culprit.order].editable(ctx, trail), render.Errorf("%s", b.withoutSecrets(cause, entries[first:first+1])))
}

// failingLayer is the innermost that the error names. A component can be built only within another.
func (b *build) failingLayer(failure string) *layer {
	l := b.layers[0]
	for _, named := range layerInError().FindAllStringSubmatch(failure, -1) {
		if id, _ := strconv.Atoi(named[1]); id < len(b.layers) && b.layers[id].isWithin(l) && strings.Contains(failure, "accumulation of path '"+b.layers[id].virtualFolder()+"'") {
			l = b.layers[id]
		}
	}
	for l.parent != nil && (l.settings.Kind == "Component" || l.holdsPlugins) {
		l = l.parent
	}
	return l
}

// causeOf is the end of an error, without the paths of the build's own file system.
func causeOf(failure string) string {
	cause := padding().ReplaceAllString(wrapping().ReplaceAllString(failure, ""), "")
	cause, _, _ = strings.Cut(cause, "': must build at directory")
	return strings.Trim(strings.Join(strings.Fields(cause), " "), `"' `)
}

// withoutSecrets is needed because some errors print a whole object, or a generator's literals.
func (b *build) withoutSecrets(cause string, entries []entry) string {
	var secrets redact.Values
	for _, e := range entries {
		for _, document := range e.documents {
			secrets = append(secrets, redact.New(document.Tree()).Values...)
		}
	}
	for _, g := range b.generators {
		if g.kind != "Secret" {
			continue
		}
		for literal := range g.field.At("literals").Items() {
			secrets = append(secrets, generatorPath(literal.String("")))
		}
		// A line of an env file that is no KEY=value is quoted whole.
		for _, source := range g.envFiles() {
			for line := range strings.Lines(string(g.files[source.String("")].Text)) {
				secrets = append(secrets, generatorPath(strings.TrimSpace(line)))
			}
		}
	}
	const longest = 600
	cause = secrets.Withhold(cause)
	if before, _, printsObject := strings.Cut(cause, " in object {"); printsObject {
		cause = before
	}
	if len(cause) > longest {
		cause = strings.ToValidUTF8(cause[:longest], "") + " …"
	}
	return cause
}

// within narrows a failing entry to the value that the error quotes, in its documents or in itself.
func within(ctx context.Context, culprit entry, cause string) render.Trail {
	entry := culprit.field.Where(ctx)
	best, bestLength := culprit.field, 0
	for _, document := range culprit.documents {
		top := document.Top()
		if top.Node.Is(manifest.Map) && (!top.Node.Has("kind") || !top.Node.Has("metadata.name")) && bestLength == 0 {
			best, bestLength = top, 1
		}
		// An error about a whole object quotes its name, and often its kind.
		scope := top
		if name := top.At("metadata.name"); name.Exact {
			scope = name
		}
		if found, length := longestNamed(scope, cause); length > bestLength {
			best, bestLength = found, length
		}
	}
	if bestLength == 0 {
		best, _ = longestNamed(culprit.field, cause)
	}
	trail := best.Where(ctx).Partly()
	trail.Secret = trail.Secret || len(culprit.field.Steps) > 0 && culprit.field.Steps[0] == "secretGenerator"
	return trail.Through(finding.Overlay, entry)
}

// longestNamed finds the longest scalar below a field that the error quotes.
func longestNamed(field render.Field, cause string) (found render.Field, length int) {
	const distinctive = 2
	found = field
	var visit func(render.Field)
	visit = func(f render.Field) {
		if text := f.String(""); len(text) > max(length, distinctive) && strings.Contains(cause, text) {
			found, length = f, len(text)
		}
		for item := range f.Items() {
			visit(item)
		}
	}
	visit(field)
	return found, length
}
