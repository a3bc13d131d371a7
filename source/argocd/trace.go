package argocd

import (
	"context"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// filled is the origin of a template whose parameters have been filled in.
type filled struct {
	template render.Field
	parameters
	// patch is the set's templatePatch, and patched is what that came to.
	patch, patched render.Field
}

// Trace ends at the parameter that is to blame, with the template as a related place, or else at the template.
func (f *filled) Trace(ctx context.Context, field render.Field, q render.Query) render.Trail {
	use := f.template.Like(field.Spot)
	if override := f.parameters.template.Like(field.Spot); !isZero(override.Value()) {
		use = override
	}
	// A map that both have is the template's.
	isMerged := field.Node.Is(manifest.Map) && use.Exact
	if len(field.Steps) > 0 && f.patched.Like(field.Spot).Exact && !isMerged {
		return f.inPatch(ctx, field, q)
	}
	text := use.Node.Scalar("")
	if field.OnKey || !manifest.HasPlaceholder(text) {
		return use.Trace(ctx, q)
	}
	return f.toParameter(ctx, field, text, use.Where(ctx).Partly(), q)
}

var parameterUse = lazy.Regexp(`[{\s(]\$?\.?([A-Za-z_][\w.-]*)`)

// toParameter looks among the parameters that a text of the template uses for the one that spoils a field.
func (f *filled) toParameter(ctx context.Context, field render.Field, text string, template render.Trail, q render.Query) render.Trail {
	value := field.Node.Scalar("")
	isToBlame := func(given string) bool {
		return given != "" && (given == value || strings.Contains(value, given) && q.Mends(strings.ReplaceAll(value, given, render.Neutral)))
	}
	for _, action := range simpleUse().FindAllString(text, -1) {
		for _, name := range parameterUse().FindAllStringSubmatch(action, -1) {
			parameter := f.parameter(name[1])
			if at, found := parameter.Search(isToBlame); found {
				return at.Where(ctx).Partly().Through(finding.Template, template)
			}
		}
	}
	return template
}

// parameter is where a name of the template gets its value. It is zero for one that is not written, such as a path.
func (f *filled) parameter(name string) render.Field {
	if own, isOwn := strings.CutPrefix(name, "values."); isOwn {
		for _, values := range f.generatorValues {
			if field := values.Key(own); field.Exact {
				return field
			}
		}
	}
	for _, written := range f.written {
		field := written
		for step := range strings.SplitSeq(name, ".") {
			field = field.Key(step)
		}
		// The older templates take a key with dots in it as it stands.
		for _, candidate := range []render.Field{field, written.Key(name)} {
			if candidate.Exact {
				return candidate
			}
		}
	}
	return render.Field{}
}

// inPatch traces a field that templatePatch sets. That is a text with actions in it, so its lines are found by their keys.
func (f *filled) inPatch(ctx context.Context, field render.Field, q render.Query) render.Trail {
	text, trail := f.patch.String(""), f.patch.Where(ctx).Partly()
	key := field.Name() + ":"
	hasKey := func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " -"), key) }
	lines := strings.Split(text, "\n")
	i := slices.IndexFunc(lines, hasKey)
	isSole := i >= 0 && !slices.ContainsFunc(lines[i+1:], hasKey)
	if isSole && trail.Spot.Block() != nil && trail.Spot.Node.Value == text {
		line := render.AtLine(trail.File, trail.Spot.Place().Line+1+i)
		trail.Spot = line.Spot
	}
	if field.OnKey || isSole && field.Node.IsScalar() && !strings.Contains(field.Node.Value, "\n") && !manifest.HasPlaceholder(lines[i]) {
		return trail
	}
	return f.toParameter(ctx, field, text, trail, q)
}
