package kustomize

import (
	"bytes"
	"context"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// generator is an entry of configMapGenerator or secretGenerator.
type generator struct {
	kind, name string
	merges     bool
	field      render.Field
	layer      *layer
	// files are by the text of their entries.
	files map[string]*tree.File
}

// addGenerator reports whether its files are at hand. It gives the arguments an annotation that tells the generator's object apart.
func (p *Plan) addGenerator(ctx context.Context, l *layer, kind string, args *types.GeneratorArgs, field render.Field) bool {
	g := &generator{kind: kind, name: args.Name, merges: args.Behavior == "merge", field: field, layer: l, files: map[string]*tree.File{}}
	isAtHand := true
	for _, source := range slices.Concat(slices.Collect(setting(field, "files").Items()), g.envFiles()) {
		file := p.load(ctx, l, generatorPath(source.String("")), source)
		g.files[source.String("")], isAtHand = file, isAtHand && file != nil
	}
	for _, source := range g.envFiles() {
		if file := g.files[source.String("")]; file != nil && render.IsUTF16(file) {
			p.planned.Fail(l.editable(ctx, g.hiding(render.AtLine(file, 1))), render.NotUTF8("Kustomize"))
		} else if file != nil && kind == "Secret" {
			p.planned.Secrets = append(p.planned.Secrets, keysWithoutValues(file)...)
		}
	}
	if !isAtHand {
		return false
	}
	options := types.GeneratorOptions{}
	if args.Options != nil {
		options = *args.Options
	}
	options.Annotations = maps.Collect(maps.All(options.Annotations))
	options.Annotations[marker] = strconv.Itoa(len(p.generators))
	args.Options = &options
	p.generators, l.steps = append(p.generators, g), append(l.steps, g)
	return true
}

// keysWithoutValues are what Kustomize makes of the further lines of a value, such as a private key's.
func keysWithoutValues(envFile *tree.File) (keys []string) {
	for line := range strings.Lines(string(envFile.Text)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		if strings.Trim(value, `="'`) == "" && len(validation.IsConfigMapKey(key)) > 0 {
			keys = append(keys, key)
		}
	}
	return keys
}

func (g *generator) hiding(trail render.Trail) render.Trail {
	trail.Secret = trail.Secret || g.kind == "Secret"
	return trail
}

// mayShowLiteral holds for a spot of a kustomization whose line may have a literal of a secretGenerator.
func mayShowLiteral(spot manifest.Spot) bool {
	if spot.Tree == nil || !bytes.Contains(bytes.ToLower(spot.Tree.Document.Text), []byte("secretgenerator")) {
		return false
	}
	text, marked := spot.Tree.Document.Text, spot.Marked()
	line := text[manifest.LineStart(text, marked.Start):manifest.LineEnd(text, marked.Start)]
	return bytes.ContainsAny(line, "={") || slices.ContainsFunc(spot.Steps, func(step string) bool { return strings.EqualFold(step, "literals") })
}

func (g *generator) envFiles() []render.Field {
	files := slices.Collect(setting(g.field, "envs").Items())
	if single := setting(g.field, "env"); single.IsSet() {
		files = append(files, single)
	}
	return files
}

// generatorPath takes the key off an entry of files, which may be written as key=path.
func generatorPath(text string) string { return text[strings.Index(text, "=")+1:] }

// trace finds a key of the object's data. A generator that merges into another has some of the keys.
func (g *generator) trace(t *tracing) (render.Trail, bool) {
	steps := t.field.Steps
	if t.kind() != g.kind || !t.hasName(g.name) || len(steps) < 2 {
		return render.Trail{}, false
	}
	if steps[0] == "metadata" && len(steps) == 3 {
		option := setting(g.field, "options").Key(steps[1]).Key(steps[2])
		if !option.Exact {
			option = setting(g.layer.top, "generatorOptions").Key(steps[1]).Key(steps[2])
		}
		option.OnKey = t.field.OnKey
		return option.Trace(t.ctx, t.query), option.Exact
	}
	if steps[0] != "data" && steps[0] != "binaryData" {
		return render.Trail{}, false
	}
	trail, found := g.traceKey(t, steps[1])
	return g.hiding(trail), found
}

func (g *generator) traceKey(t *tracing, key string) (render.Trail, bool) {
	for literal := range setting(g.field, "literals").Items() {
		if strings.HasPrefix(literal.String(""), key+"=") {
			return literal.Where(t.ctx).Partly(), true
		}
	}
	for source := range setting(g.field, "files").Items() {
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

// mergedInto returns the origin of the object that a generator merges into, if it does.
func (o *origin) mergedInto() *origin {
	g := o.generator
	if g == nil || !g.merges {
		return o
	}
	scope := g.layer.owner()
	for _, earlier := range o.generators[:slices.Index(o.generators, g)] {
		first := &origin{build: o.build, object: o.object, layer: earlier.layer, generator: earlier}
		if earlier.kind == g.kind && earlier.layer.isWithin(scope) && slices.Contains(first.ownNames(), g.name) {
			return first.mergedInto()
		}
	}
	for _, from := range o.sources {
		for object := range from.Objects(g.kind) {
			first := &origin{build: o.build, object: o.object, layer: from.layer, source: from.Document}
			first.object.Item = object.Object.ListIndex()
			if object.Object.Kind == g.kind && from.layer.isWithin(scope) && slices.Contains(first.ownNames(), g.name) {
				return first
			}
		}
	}
	return o
}
