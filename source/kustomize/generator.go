package kustomize

import (
	"context"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// generator is an entry of configMapGenerator or secretGenerator.
type generator struct {
	kind  string
	field render.Field
	layer *layer
	// files are by the text of their entries.
	files map[string]*tree.File
}

// addGenerator returns the arguments with an annotation that tells the generator's object apart.
func (p *Plan) addGenerator(ctx context.Context, l *layer, kind string, args types.GeneratorArgs, field render.Field) types.GeneratorArgs {
	g := &generator{kind, field, l, map[string]*tree.File{}}
	for _, source := range slices.Concat(slices.Collect(field.At("files").Items()), g.envFiles()) {
		g.files[source.String("")] = p.load(ctx, l, generatorPath(source.String("")), source)
	}
	options := types.GeneratorOptions{}
	if args.Options != nil {
		options = *args.Options
	}
	options.Annotations = maps.Collect(maps.All(options.Annotations))
	options.Annotations[marker] = strconv.Itoa(len(p.generators))
	args.Options = &options
	p.generators, l.steps = append(p.generators, g), append(l.steps, g)
	return args
}

func (g *generator) envFiles() []render.Field {
	files := slices.Collect(g.field.At("envs").Items())
	if single := g.field.At("env"); single.IsSet() {
		files = append(files, single)
	}
	return files
}

// generatorPath takes the key off an entry of files, which may be written as key=path.
func generatorPath(text string) string { return text[strings.Index(text, "=")+1:] }

// trace finds a key of the object's data. A generator that merges into another has some of the keys.
func (g *generator) trace(t *tracing) (render.Trail, bool) {
	steps := t.field.Steps
	if t.kind() != g.kind || !t.hasName(g.field.String("name")) || len(steps) < 2 {
		return render.Trail{}, false
	}
	if steps[0] == "metadata" && len(steps) == 3 {
		option := g.field.At("options").Key(steps[1]).Key(steps[2])
		option.OnKey = t.field.OnKey
		return option.Trace(t.ctx, t.query), option.Exact
	}
	if steps[0] != "data" && steps[0] != "binaryData" {
		return render.Trail{}, false
	}
	trail, found := g.traceKey(t, steps[1])
	trail.Secret = trail.Secret || g.kind == "Secret"
	return trail, found
}

func (g *generator) traceKey(t *tracing, key string) (render.Trail, bool) {
	for literal := range g.field.At("literals").Items() {
		if strings.HasPrefix(literal.String(""), key+"=") {
			return literal.Where(t.ctx).Partly(), true
		}
	}
	for source := range g.field.At("files").Items() {
		text := source.String("")
		if !strings.HasPrefix(text, key+"=") && (strings.Contains(text, "=") || path.Base(text) != key) {
			continue
		}
		if t.field.OnKey {
			return source.Where(t.ctx).Partly(), true
		}
		whole := render.AtLine(g.files[text], 1).Through(finding.Overlay, source.Where(t.ctx))
		whole.WholeFile = true
		return whole, true
	}
	for _, source := range g.envFiles() {
		file, number := g.files[source.String("")], 0
		for line := range strings.Lines(string(file.Text)) {
			number++
			if name, _, _ := strings.Cut(strings.TrimSpace(line), "="); name == key {
				return render.AtLine(file, number).Through(finding.Overlay, source.Where(t.ctx)), true
			}
		}
	}
	return render.Trail{}, false
}
