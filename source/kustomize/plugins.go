package kustomize

import (
	"context"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/render"
)

// addPlugins follows the entries of generators, transformers or validators. It leaves out one that would run a program.
func (p *Plan) addPlugins(ctx context.Context, l *layer, list string, own render.Field) {
	for field := range setting(own, list).Items() {
		text, before := field.String(""), len(l.lists[list])
		var documents []*render.Document
		if isInline(field) {
			documents = field.Embedded(text, false)
			p.add(l, list, field, text, documents...)
		} else {
			documents = p.addResource(ctx, l, list, text, field)
		}
		if !p.followPlugins(ctx, l, documents) {
			l.lists[list] = l.lists[list][:before]
			p.lacksObjects, p.lacksChanges = true, p.lacksChanges || list == "transformers"
		}
	}
}

// isInline tells settings or a patch from a path. Kustomize takes all that is no map for a path, and that may be a URL.
func isInline(field render.Field) bool {
	text := field.String("")
	if !strings.Contains(text, "\n") && !strings.HasPrefix(text, "{") {
		return false
	}
	return !slices.ContainsFunc(field.Embedded(text, false), func(d *render.Document) bool { return d.Tree().Root.IsScalar() })
}

// followPlugins reports whether all of the plugins are built in, and has what they load.
func (p *Plan) followPlugins(ctx context.Context, l *layer, documents []*render.Document) bool {
	usable := true
	for _, document := range documents {
		for plugin := range document.Objects() {
			kind := plugin.Object.Kind
			if plugin.Object.APIVersion != "builtin" || kind == "HelmChartInflationGenerator" {
				p.planned.Skip(setting(plugin, "kind").Where(ctx), finding.Unsupported.Because("the Kustomize plugin %s would run a program", kind))
				usable = false
				continue
			}
			usable = p.followBuiltIn(ctx, l, plugin) && usable
		}
	}
	return usable
}

// followBuiltIn loads each file that a built-in plugin names. Its paths are relative to the kustomization that uses it.
func (p *Plan) followBuiltIn(ctx context.Context, l *layer, plugin render.Field) bool {
	ok := true
	var documents []*render.Document
	names := slices.Concat(slices.Collect(setting(plugin, "paths").Items()), slices.Collect(setting(plugin, "files").Items()), slices.Collect(setting(plugin, "envs").Items()))
	for _, name := range append(names, setting(plugin, "path"), setting(plugin, "targetFilePath"), setting(plugin, "env")) {
		text := name.String("")
		if text == "" || isInline(name) {
			documents = append(documents, name.Embedded(text, false)...)
			continue
		}
		if file := p.load(ctx, l, generatorPath(text), name); file != nil {
			documents = append(documents, p.session.Documents(file)...)
		} else {
			ok = false
		}
	}
	for replacement := range setting(plugin, "replacements").Items() {
		if setting(replacement, "path").IsSet() {
			ok = p.addReplacementsFile(ctx, l, setting(replacement, "path")) && ok
		}
		l.steps = append(l.steps, replacementStep{replacement})
	}
	if !strings.HasPrefix(plugin.Object.Kind, "Patch") {
		l.steps = append(l.steps, pluginStep{plugin})
		return ok
	}
	for _, inline := range []finding.Path{"patch", "patches", "jsonOp"} {
		documents = append(documents, plugin.At(inline).Embedded(plugin.String(inline), false)...)
	}
	l.steps = append(l.steps, &patchStep{documents, decode[*types.Selector](setting(plugin, "target")), plugin, l})
	return ok
}

// pluginStep is a built-in transformer other than a patch. It is the source of a value that its settings hold.
type pluginStep struct{ settings render.Field }

func (s pluginStep) trace(t *tracing) (render.Trail, bool) {
	const distinctive = 4
	for one := range s.settings.Items() {
		if name := one.Name(); name == "apiVersion" || name == "kind" || name == "fieldSpecs" || name == "metadata" && s.settings.Object.Kind != "NamespaceTransformer" {
			continue
		}
		if found, ok := one.Search(func(text string) bool { return text == t.text() && len(text) >= distinctive }); ok {
			return found.Where(t.ctx).Partly(), true
		}
		isPartAtFault := func(text string) bool {
			return text != "" && strings.Contains(t.value, text) && t.query.Mends(strings.Replace(t.value, text, "a", 1))
		}
		if found, ok := one.Search(isPartAtFault); ok && !found.OnKey && !t.field.OnKey {
			return found.Where(t.ctx).Partly(), true
		}
	}
	return render.Trail{}, false
}
