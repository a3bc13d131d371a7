package flux

import (
	"context"
	"path"
	"slices"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// build follows kustomize-controller up to the substitution of variables.
func (c *Cluster) build(ctx context.Context, d render.Deployment) *render.Unit {
	unit := newUnit(d, render.FluxKustomization)
	unit.Force, unit.Prunes = d.Is("spec.force"), d.Is("spec.prune")
	if view, folder := c.folderOf(ctx, d, &unit.Output); view != nil {
		edits := editsOf(d)
		if name := kustomize.File(view, folder); name == "" {
			edits.Resources = scan(view, folder)
		} else if file, err := view.Open(name); err == nil && c.setsNothing(file) {
			// Kustomize refuses such a file, and so Flux adds a setting to it.
			edits.Resources, unit.Inputs = []string{}, append(unit.Inputs, file)
		}
		unit.Add(kustomize.NewPlan(ctx, c.Session, view, folder, edits).Build(ctx, c.Target))
	}
	if len(unit.Problems) > 0 {
		unit.MayMatch(d.Spec("patches"))
	}
	return unit
}

// folderOf returns a nil view, and notes why, if the Kustomization's path is not at hand.
func (c *Cluster) folderOf(ctx context.Context, d render.Deployment, out *render.Output) (view tree.View, folder string) {
	named, source := d.Spec("path"), d.Spec("sourceRef")
	if d.IsUnknown(named, source, d.Spec("components")) {
		out.Skip(named.Where(ctx), unknownField(d.Label()))
		return nil, ""
	}
	// Without one, it is for the schema to say what is wrong.
	if source.String("name") == "" {
		return nil, ""
	}
	view, folder = c.files(ctx, d, source, out), inArtifact(named.String(""))
	if view == nil || !render.RequireFolder(ctx, view, folder, named, out) {
		return nil, ""
	}
	if len(mergedInto(view)) > 0 {
		out.Skip(source.Where(ctx), finding.Unsupported.Because("the copy strategy Merge is followed only for the values of a chart"))
		return nil, ""
	}
	return view, folder
}

// inArtifact cleans a path as Flux does: neither a leading slash nor .. leads out of the source.
func inArtifact(name string) string { return path.Join(".", path.Clean("/"+name)) }

func editsOf(d render.Deployment) kustomize.Edits {
	return kustomize.Edits{
		Entry: d.Spec("path"), Namespace: d.Spec("targetNamespace"), NamePrefix: d.Spec("namePrefix"), NameSuffix: d.Spec("nameSuffix"),
		Patches: d.Spec("patches"), Images: kustomize.ImagesIn(d.Spec("images")),
		Components: d.Spec("components"), IgnoreMissingComponents: d.Is("spec.ignoreMissingComponents"),
		Labels: d.Spec("commonMetadata.labels"), OwnAnnotations: d.Spec("commonMetadata.annotations"),
	}
}

// setsNothing holds for a kustomization whose every resource has been commented out.
func (c *Cluster) setsNothing(kustomization *tree.File) bool {
	isSetting := func(field render.Field) bool {
		return field.IsSet() && field.Name() != "apiVersion" && field.Name() != "kind"
	}
	return !slices.ContainsFunc(c.Session.Documents(kustomization), func(document *render.Document) bool {
		top := document.Top()
		return top.Value().Len() == 0 || slices.ContainsFunc(slices.Collect(top.Items()), isSetting)
	})
}

// scan lists what Flux puts in the kustomization that it generates: each YAML file, and each folder that has a kustomization of its own.
func scan(view tree.View, folder string) []string {
	resources := []string{}
	tree.Files(view, folder, func(name string, isDir bool) bool {
		isOwn := isDir && kustomize.File(view, name) != ""
		isYAML := !isDir && (path.Ext(name) == ".yaml" || path.Ext(name) == ".yml")
		if isOwn || isYAML && path.Base(name) != tree.SettingsFile {
			resources = append(resources, "./"+tree.Below(name, folder))
		}
		return isOwn
	})
	return resources
}
