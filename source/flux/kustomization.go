package flux

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// build follows kustomize-controller up to the substitution of variables.
func (c *Cluster) build(ctx context.Context, d render.Deployment) *render.Unit {
	unit := d.NewUnit(render.FluxKustomization)
	unit.Force, unit.Prunes = d.Is("spec.force"), d.Is("spec.prune")
	if d.Spec("kubeConfig").IsSet() {
		unit.Cluster += " to " + string(d.Spec("kubeConfig").Node.JSON())
	}
	named := d.Spec("path")
	if d.IsUnknown(named) || d.IsUnknown(d.Spec("sourceRef")) || d.IsUnknown(d.Spec("components")) {
		unit.Skip(named.Where(ctx), unknownField(d.Label()))
		return unit
	}
	// Without one, it is for the schema to say what is wrong.
	if d.String("spec.sourceRef.name") == "" {
		return unit
	}
	view := c.files(ctx, d, d.Spec("sourceRef"), referenceIn(d.Spec("sourceRef"), d.Namespace()), &unit.Output)
	if view == nil {
		return unit
	}
	folder := path.Join(".", named.String(""))
	if !render.RequireFolder(ctx, view, folder, named, &unit.Output) {
		return unit
	}
	edits := kustomize.Edits{
		Entry: named, Namespace: d.Spec("targetNamespace"), NamePrefix: d.Spec("namePrefix"), NameSuffix: d.Spec("nameSuffix"),
		Patches: d.Spec("patches"), Images: kustomize.ImagesIn(d.Spec("images")),
		Components: d.Spec("components"), IgnoreMissingComponents: d.Is("spec.ignoreMissingComponents"),
		Labels: d.Spec("commonMetadata.labels"), OwnAnnotations: d.Spec("commonMetadata.annotations"),
	}
	if kustomize.File(view, folder) == "" {
		edits.Resources = scan(view, folder)
	}
	unit.Add(kustomize.NewPlan(ctx, c.Session, view, folder, edits).Build(ctx, c.Target))
	if d.Document.Unknown == render.UnknownVariables {
		unit.MarkUnknownVariables()
	}
	return unit
}

// scan lists what Flux puts in the kustomization that it generates: each YAML file, and each folder that has a kustomization of its own.
func scan(view tree.View, folder string) []string {
	resources := []string{}
	add := func(name string) { resources = append(resources, "./"+tree.Below(name, folder)) }
	tree.Files(view, folder, func(name string, isDir bool) bool {
		isOwn := isDir && kustomize.File(view, name) != ""
		if isOwn || !isDir && (strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml")) && path.Base(name) != tree.SettingsFile {
			add(name)
		}
		return isOwn
	})
	return resources
}

// Cycles reports each cycle of dependsOn once, at the entry that closes it. Flux would wait for ever.
func (c *Cluster) Cycles(ctx context.Context) {
	byName := map[reference]render.Deployment{}
	for _, d := range c.all {
		byName[reference{d.Object.Kind, d.Namespace(), d.Object.Name}] = d
	}
	done := map[reference]bool{}
	var visit func(ref reference, chain []reference)
	visit = func(ref reference, chain []reference) {
		d, exists := byName[ref]
		if !exists || done[ref] {
			return
		}
		chain = append(chain, ref)
		for dependency := range d.Spec("dependsOn").Items() {
			next := referenceIn(dependency, ref.namespace)
			next.kind = ref.kind
			start := slices.Index(chain, next)
			if start < 0 {
				visit(next, chain)
				continue
			}
			var names []string
			for _, member := range append(slices.Clone(chain[start:]), next) {
				names = append(names, member.name)
			}
			d.Parent.Fail(dependency.At("name").Where(ctx), render.Errorf("dependsOn forms a cycle, so none of these is ever applied: %s", strings.Join(names, " needs ")))
		}
		done[ref] = true
	}
	for _, d := range c.all {
		visit(reference{d.Object.Kind, d.Namespace(), d.Object.Name}, nil)
	}
}
