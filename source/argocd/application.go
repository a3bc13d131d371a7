// Package argocd renders what Argo CD's Applications and ApplicationSets would deploy.
package argocd

import (
	"cmp"
	"context"
	"path"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// APIVersion is that of both kinds.
const APIVersion = "argoproj.io/v1alpha1"

// IsApplication reports whether the object is one.
func IsApplication(object render.Field) bool {
	return object.Object.APIVersion == APIVersion && object.Object.Kind == "Application"
}

// IsApplicationSet reports whether the object is one.
func IsApplicationSet(object render.Field) bool {
	return object.Object.APIVersion == APIVersion && object.Object.Kind == "ApplicationSet"
}

// Renderer follows Applications.
type Renderer struct {
	Session *render.Session
	Tree    *tree.Tree
	Target  render.Target
	// Paths are those that the input's Applications take from each repository, by its URL.
	Paths map[string][]string
}

// Sources lists an Application's one source, or its several.
func Sources(application render.Field) (sources []render.Field) {
	for source := range application.At("spec.sources").Items() {
		sources = append(sources, source)
	}
	for _, single := range []finding.Path{"spec.source", "spec.sourceHydrator.drySource"} {
		if source := application.At(single); sources == nil && source.IsSet() {
			sources = append(sources, source)
		}
	}
	return sources
}

// application is the rendering of one.
type application struct {
	*Renderer
	render.Deployment
	unit *render.Unit
}

// Render follows the repo server.
func (r *Renderer) Render(ctx context.Context, d render.Deployment) *render.Unit {
	unit := d.NewUnit(render.ArgoCD)
	unit.Cluster, unit.Namespace = destination(d), d.String("spec.destination.namespace")
	unit.Prunes = d.Is("spec.syncPolicy.automated.prune")
	for option := range d.Spec("syncPolicy.syncOptions").Items() {
		unit.SyncOptions = append(unit.SyncOptions, option.String(""))
	}
	a := &application{r, d, unit}
	for _, source := range Sources(d.Field) {
		a.addSource(ctx, source)
	}
	return unit
}

func destination(d render.Deployment) string {
	server := strings.TrimSuffix(cmp.Or(d.String("spec.destination.server"), d.String("spec.destination.name")), "/")
	if server != "https://kubernetes.default.svc" && server != "in-cluster" && server != "" {
		return "Argo CD " + server
	}
	// It is the cluster that the Application itself is in.
	return cmp.Or(d.Parent.Cluster, "Argo CD in-cluster")
}

func (a *application) addSource(ctx context.Context, source render.Field) {
	out := &a.unit.Output
	named := source.At("path")
	switch {
	case source.At("plugin").IsSet():
		out.Skip(source.At("plugin").Where(ctx), finding.Unsupported.Because("an Argo CD plugin would run a program"))
		return
	case a.IsUnknown(source.At("repoURL")), a.IsUnknown(named), a.IsUnknown(source.At("targetRevision")):
		out.Skip(source.Where(ctx), finding.Placeholder.Because("its source has placeholders that some other tool fills in"))
		return
	case source.String("chart") != "":
		a.addRemoteChart(ctx, source)
		return
	case !named.IsSet():
		// It is only there for another source to take values from.
		return
	}
	view := a.repository(ctx, a.Deployment, source, source.String("targetRevision"), out, named.String(""))
	folder := path.Join(".", named.String(""))
	if view == nil || !render.RequireFolder(ctx, view, folder, named, out) {
		return
	}
	hasChart, hasKustomization := helm.IsChart(view, folder), kustomize.File(view, folder) != ""
	switch {
	case source.At("directory").IsSet() && source.At("directory").Node.Len() > 0, !hasChart && !hasKustomization:
		a.addDirectory(ctx, source, view, folder)
	case hasChart && (source.At("helm").IsSet() || !hasKustomization):
		a.addChart(ctx, source, helm.Load(ctx, a.Session, view, folder, named), view, folder)
	default:
		a.addKustomization(ctx, source, view, folder)
	}
}

// repository returns the files of the repository that a source or a generator names. It returns nil, and notes why, if they are not at hand.
func (r *Renderer) repository(ctx context.Context, d render.Deployment, source render.Field, revision string, out *render.Output, taken ...string) tree.View {
	url := source.String("repoURL")
	if folder, isHere := r.Tree.Checkout(d.Parent.Path, url, append(taken, r.Paths[url]...)); isHere {
		return r.Tree.Sub(folder, nil)
	}
	var ref remote.Ref = remote.Git{URL: url, Revision: revision}
	if strings.HasPrefix(url, "oci://") {
		ref = artifactRef(url, revision)
	}
	if pulled := r.Session.Pull(ctx, ref, source.At("repoURL"), out); pulled != nil {
		return pulled.View()
	}
	return nil
}

func artifactRef(url, revision string) remote.Artifact {
	switch {
	case strings.HasPrefix(revision, "sha256:"):
		return remote.Artifact{URL: url, Digest: revision}
	case strings.ContainsAny(revision, "*<>=^~ "):
		return remote.Artifact{URL: url, SemVer: revision}
	}
	return remote.Artifact{URL: url, Tag: revision}
}

func (a *application) addKustomization(ctx context.Context, source render.Field, view tree.View, folder string) {
	spec := source.At("kustomize")
	edits := kustomize.Edits{
		Entry: source.At("path"), RootOnly: true,
		Namespace: spec.At("namespace"), NamePrefix: spec.At("namePrefix"), NameSuffix: spec.At("nameSuffix"),
		Patches: spec.At("patches"), Replicas: spec.At("replicas"), Annotations: spec.At("commonAnnotations"),
		Components: spec.At("components"), IgnoreMissingComponents: spec.Is("ignoreMissingComponents"),
		Labels: spec.At("commonLabels"), InSelectors: !spec.Is("labelWithoutSelector"), InTemplates: spec.Is("labelIncludeTemplates"),
	}
	for image := range spec.At("images").Items() {
		edits.Images = append(edits.Images, kustomize.Image{Image: parseImage(image.String("")), Field: image})
	}
	a.unit.Add(kustomize.NewPlan(ctx, a.Session, view, folder, edits).Build(ctx, a.Target))
}

// parseImage reads [old=]name[:tag][@digest], as kustomize edit set image does.
func parseImage(text string) (image types.Image) {
	old, text, renames := strings.Cut(text, "=")
	if !renames {
		text = old
	}
	text, image.Digest, _ = strings.Cut(text, "@")
	if colon := strings.LastIndex(text, ":"); colon > strings.LastIndex(text, "/") {
		text, image.NewTag = text[:colon], text[colon+1:]
	}
	image.Name = text
	if renames {
		image.Name, image.NewName = old, text
	}
	return image
}
