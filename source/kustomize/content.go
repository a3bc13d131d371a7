package kustomize

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// Edits are what a deployer writes into the kustomization before it builds it. Each field is where the deployer has it.
type Edits struct {
	// Entry is what names the folder.
	Entry render.Field
	// Resources, which are relative to the folder, or Documents stand in for a kustomization that is not there.
	Resources []string
	Documents []*render.Document
	// RootOnly keeps each kustomization to the files of its own folder.
	RootOnly bool

	Namespace, NamePrefix, NameSuffix render.Field
	// Patches, Components and Replicas are lists as a kustomization has them.
	Patches, Components, Replicas render.Field
	IgnoreMissingComponents       bool
	Images                        []Image
	Labels                        render.Field
	InSelectors, InTemplates      bool
	// Annotations go to pod templates too, and OwnAnnotations only to each object's own metadata.
	Annotations, OwnAnnotations render.Field
}

// Image is a change to images, and where it is written.
type Image struct {
	types.Image
	Field render.Field
}

// ImagesIn reads a list of images as a kustomization has it.
func ImagesIn(list render.Field) []Image {
	var images []Image
	for item := range list.Items() {
		images = append(images, Image{decode[types.Image](item), item})
	}
	return images
}

// decode leaves out what has the wrong type, which is for the object's schema to report.
func decode[T any](field render.Field) (value T) {
	_ = json.Unmarshal(field.Value().JSON(), &value)
	return value
}

// addContent takes a layer's settings in the order in which Kustomize applies them.
func (p *Plan) addContent(ctx context.Context, l *layer, k types.Kustomization, edits *Edits) {
	own := l.top
	if l.file == nil {
		own = render.Field{}
	}
	item := func(list string, i int) render.Field { return setting(own, list).Key(strconv.Itoa(i)) }
	l.settings = types.Kustomization{
		TypeMeta: k.TypeMeta, MetaData: &types.ObjectMeta{Name: "layer"}, OpenAPI: k.OpenAPI, GeneratorOptions: k.GeneratorOptions,
		BuildMetadata: k.BuildMetadata, SortOptions: k.SortOptions,
		Namespace: k.Namespace, NamePrefix: k.NamePrefix, NameSuffix: k.NameSuffix,
		CommonLabels: k.CommonLabels, Labels: k.Labels, CommonAnnotations: k.CommonAnnotations, //nolint:staticcheck // it is still in use
	}
	namespace := override(&l.settings.Namespace, setting(own, "namespace"), edits.Namespace)
	prefix := override(&l.settings.NamePrefix, setting(own, "namePrefix"), edits.NamePrefix)
	suffix := override(&l.settings.NameSuffix, setting(own, "nameSuffix"), edits.NameSuffix)

	// Objects.
	for i, name := range k.Resources {
		p.addResource(ctx, l, "resources", name, item("resources", i))
	}
	for i, name := range k.Bases { //nolint:staticcheck // it is still in use
		p.addResource(ctx, l, "resources", name, item("bases", i))
	}
	for _, name := range edits.Resources {
		p.addResource(ctx, l, "resources", name, edits.Entry)
	}
	if edits.Documents != nil {
		p.addDocuments(l, "resources", &resource{documents: edits.Documents}, edits.Entry)
	}
	for i, name := range k.Configurations {
		p.addSettingsFile(ctx, l, "configurations", name, item("configurations", i))
	}
	for i, name := range k.Crds {
		p.addSettingsFile(ctx, l, "crds", name, item("crds", i))
	}
	if name := k.OpenAPI["path"]; name != "" && p.load(ctx, l, name, setting(own, "openapi").At("path")) == nil {
		l.settings.OpenAPI = nil
	}
	for i, args := range k.ConfigMapGenerator {
		if field := item("configMapGenerator", i); p.addGenerator(ctx, l, "ConfigMap", &args.GeneratorArgs, field) {
			p.add(l, "configMapGenerator", field, args)
		}
	}
	for i, args := range k.SecretGenerator {
		if field := item("secretGenerator", i); p.addGenerator(ctx, l, "Secret", &args.GeneratorArgs, field) {
			p.add(l, "secretGenerator", field, args)
		}
	}
	p.addCharts(ctx, l, k, own)
	p.addPlugins(ctx, l, "generators", own)
	for i, name := range k.Components {
		p.addResource(ctx, l, "components", name, item("components", i))
	}
	for component := range edits.Components.Items() {
		if name := component.String(""); !edits.IgnoreMissingComponents || tree.Exists(l.view, path.Join(l.folder, name)) {
			p.addResource(ctx, l, "components", name, component)
		}
	}

	// Changes.
	for i, text := range k.PatchesStrategicMerge { //nolint:staticcheck // it is still in use
		p.addMergePatch(ctx, l, string(text), item("patchesStrategicMerge", i))
	}
	for i, patch := range k.Patches {
		p.addPatch(ctx, l, "patches", patch, item("patches", i))
	}
	for patch := range edits.Patches.Items() {
		p.addPatch(ctx, l, "patches", decode[types.Patch](patch), patch)
	}
	l.steps = append(l.steps, namespaceStep{namespace}, affixStep{prefix, true}, affixStep{suffix, false})
	p.addLabels(l, own, edits)
	for i, patch := range k.PatchesJson6902 { //nolint:staticcheck // it is still in use
		p.addPatch(ctx, l, "patchesJson6902", patch, item("patchesJson6902", i))
	}
	for _, replica := range slices.AppendSeq(slices.Collect(setting(own, "replicas").Items()), edits.Replicas.Items()) {
		count, _ := strconv.ParseInt(setting(replica, "count").String(""), 10, 64) // Argo CD takes it as text too
		p.add(l, "replicas", replica, types.Replica{Name: setting(replica, "name").String(""), Count: count})
		l.steps = append(l.steps, replicasStep{replica})
	}
	for _, image := range mergeImages(slices.Concat(ImagesIn(setting(own, "images")), ImagesIn(setting(own, "imageTags"))), edits.Images) {
		p.add(l, "images", image[len(image)-1].Field, image.merged())
		l.steps = append(l.steps, image)
	}
	for i, replacement := range k.Replacements {
		p.addReplacement(ctx, l, replacement, item("replacements", i))
	}
	p.addPlugins(ctx, l, "transformers", own)
	p.addOwnAnnotations(l, edits.OwnAnnotations)
	p.addPlugins(ctx, l, "validators", own)
	for i, variable := range k.Vars { //nolint:staticcheck // it is still in use
		p.add(l, "vars", item("vars", i), variable)
		p.variables = append(p.variables, item("vars", i))
	}
}

func (p *Plan) addSettingsFile(ctx context.Context, l *layer, list, name string, field render.Field) {
	if file := p.load(ctx, l, name, field); file != nil {
		p.add(l, list, field, name, p.session.Documents(file)...)
	}
}

// override puts the deployer's setting, if it has one, in the place of the kustomization's. It returns the one that counts.
func override(setting *string, own, deployers render.Field) render.Field {
	if deployers.String("") == "" {
		return own
	}
	*setting = deployers.String("")
	return deployers
}

func (p *Plan) addLabels(l *layer, own render.Field, edits *Edits) {
	for labels := range setting(own, "labels").Items() {
		inSelectors := labels.Is("includeSelectors") || labels.At("fields").IsSet()
		l.steps = append(l.steps, labelsStep{labels.At("pairs"), "labels", inSelectors, inSelectors || labels.Is("includeTemplates")})
	}
	l.steps = append(l.steps, labelsStep{setting(own, "commonLabels"), "labels", true, true}, labelsStep{setting(own, "commonAnnotations"), "annotations", false, true})
	if edits.Labels.IsSet() {
		label := types.Label{Pairs: decode[map[string]string](edits.Labels), IncludeSelectors: edits.InSelectors, IncludeTemplates: edits.InTemplates}
		l.settings.Labels = append(slices.Clip(l.settings.Labels), label)
		l.steps = append(l.steps, labelsStep{edits.Labels, "labels", edits.InSelectors, edits.InSelectors || edits.InTemplates})
	}
	if edits.Annotations.IsSet() {
		l.settings.CommonAnnotations = maps.Collect(maps.All(l.settings.CommonAnnotations))
		maps.Copy(l.settings.CommonAnnotations, decode[map[string]string](edits.Annotations))
		l.steps = append(l.steps, labelsStep{edits.Annotations, "annotations", false, true})
	}
}

func (p *Plan) addOwnAnnotations(l *layer, annotations render.Field) {
	if annotations.Value().Len() == 0 {
		return
	}
	plugin, _ := json.Marshal(map[string]any{ // it holds only text
		"apiVersion": "builtin", "kind": "AnnotationsTransformer", "metadata": map[string]string{"name": "common"},
		"annotations": decode[map[string]string](annotations), "fieldSpecs": []types.FieldSpec{{Path: "metadata/annotations", CreateIfNotPresent: true}},
	})
	p.add(l, "transformers", annotations, string(plugin))
	l.steps = append(l.steps, labelsStep{annotations, "annotations", false, false})
}

// mergeImages puts each of the deployer's changes on top of the kustomization's for the same image.
func mergeImages(own, deployers []Image) []imageStep {
	var steps []imageStep
	for _, image := range own {
		steps = append(steps, imageStep{image})
	}
	for _, image := range deployers {
		if i := slices.IndexFunc(steps, func(s imageStep) bool { return s[0].Name == image.Name }); i >= 0 {
			steps[i] = append(steps[i], image)
		} else {
			steps = append(steps, imageStep{image})
		}
	}
	return steps
}

// addMergePatch takes an entry of patchesStrategicMerge, which is a path or the patch itself.
func (p *Plan) addMergePatch(ctx context.Context, l *layer, text string, field render.Field) {
	documents := field.Embedded(text, false)
	if !isInline(field) {
		file := p.load(ctx, l, text, field)
		if file == nil {
			return
		}
		documents = p.session.Documents(file)
	}
	p.add(l, "patchesStrategicMerge", field, text, documents...)
	l.steps = append(l.steps, &patchStep{documents: documents, field: field, layer: l})
}

func (p *Plan) addPatch(ctx context.Context, l *layer, list string, patch types.Patch, field render.Field) {
	documents, ok := p.patchDocuments(ctx, l, patch.Path, patch.Patch, field)
	if ok {
		p.add(l, list, field, patch, documents...)
		l.steps = append(l.steps, &patchStep{documents, patch.Target, field, l})
	}
}

func (p *Plan) patchDocuments(ctx context.Context, l *layer, name, text string, field render.Field) ([]*render.Document, bool) {
	if name == "" {
		return setting(field, "patch").Embedded(text, false), true
	}
	file := p.load(ctx, l, name, setting(field, "path"))
	if file == nil {
		return nil, false
	}
	return p.session.Documents(file), true
}

func (p *Plan) addReplacement(ctx context.Context, l *layer, replacement types.ReplacementField, field render.Field) {
	if replacement.Path != "" && !p.addReplacementsFile(ctx, l, setting(field, "path")) {
		return
	}
	p.add(l, "replacements", field, json.RawMessage(field.Value().JSON()))
	l.steps = append(l.steps, replacementStep{field})
}

func (p *Plan) addReplacementsFile(ctx context.Context, l *layer, name render.Field) bool {
	file := p.load(ctx, l, name.String(""), name)
	if file == nil {
		return false
	}
	for _, document := range p.session.Documents(file) {
		top := document.Top()
		if !top.Node.Is(manifest.List) {
			l.steps = append(l.steps, replacementStep{top})
			continue
		}
		for one := range top.Items() {
			l.steps = append(l.steps, replacementStep{one})
		}
	}
	return true
}
