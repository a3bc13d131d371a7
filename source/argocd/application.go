// Package argocd renders what Argo CD's Applications and ApplicationSets would deploy.
package argocd

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/helm"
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
	Session  *render.Session
	Tree     *tree.Tree
	Target   render.Target
	Settings Settings
	Paths    Paths
	// Home is the folder at or above which a repository may be checked out.
	Home string
}

// Sources lists an Application's one source, or its several.
func Sources(application render.Field) []render.Field {
	if dry := application.At("spec.sourceHydrator.drySource"); dry.IsSet() {
		return []render.Field{dry}
	}
	sources := slices.Collect(application.At("spec.sources").Items())
	if single := application.At("spec.source"); sources == nil && single.IsSet() {
		return []render.Field{single}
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
	unit.Prunes = d.Is("spec.syncPolicy.automated.prune") && d.String("spec.syncPolicy.automated.enabled") != "false"
	for option := range d.Spec("syncPolicy.syncOptions").Items() {
		unit.SyncOptions = append(unit.SyncOptions, option.String(""))
	}
	a := &application{r, d, unit}
	for _, written := range Sources(d.Field) {
		earlier, problems := unit.Documents, len(unit.Problems)
		unit.Documents = nil
		a.addSource(ctx, written)
		unit.Documents = append(a.notReplaced(earlier, unit.Documents), unit.Documents...)
		if len(unit.Problems) > problems {
			unit.MayMatch(written.At("kustomize.patches"))
		}
	}
	unit.Documents = slices.DeleteFunc(unit.Documents, isSkipped)
	return unit
}

// ClusterPrefix starts the name of each cluster that an Application's destination gives.
const ClusterPrefix = "Argo CD "

func destination(d render.Deployment) string {
	server := strings.TrimSuffix(cmp.Or(d.String("spec.destination.server"), d.String("spec.destination.name")), "/")
	if server != "https://kubernetes.default.svc" && server != "in-cluster" && server != "" {
		return ClusterPrefix + server
	}
	// It is the cluster that the Application itself is in.
	return cmp.Or(d.Parent.Cluster, ClusterPrefix+"in-cluster")
}

// notReplaced drops the objects that a later source has too, since the last one wins.
func (a *application) notReplaced(earlier, later []*render.Document) []*render.Document {
	if len(earlier) == 0 || len(later) == 0 {
		return earlier
	}
	replaced := map[manifest.ID]bool{}
	for _, document := range later {
		for object := range document.Objects() {
			replaced[object.Object.ID(true, a.unit.Namespace)] = object.Object.Name != ""
		}
	}
	return slices.DeleteFunc(earlier, func(document *render.Document) bool {
		objects := slices.Collect(document.Objects())
		return len(objects) == 1 && replaced[objects[0].Object.ID(true, a.unit.Namespace)]
	})
}

// HookAnnotation lists the phases of a sync in which an object is made.
const HookAnnotation = "argocd.argoproj.io/hook"

// isSkipped holds for an object that Argo CD is told not to apply.
func isSkipped(document *render.Document) bool {
	if !document.MayHold(HookAnnotation) {
		return false
	}
	objects := slices.Collect(document.Objects("Skip"))
	return len(objects) == 1 && objects[0].At("metadata.annotations").Key(HookAnnotation).String("") == "Skip"
}

func (a *application) addSource(ctx context.Context, written render.Field) {
	out, named := &a.unit.Output, written.At("path")
	switch {
	case written.At("plugin").IsSet():
		out.Skip(written.At("plugin").Where(ctx), runsPlugin)
		return
	case a.IsUnknown(written.At("repoURL"), named, written.At("chart"), written.At("targetRevision")):
		out.Skip(written.Where(ctx), finding.Placeholder.Because("its source has placeholders that some other tool fills in"))
		return
	case written.String("repoURL") == "":
		// It is for the schema to say what is wrong.
		return
	case written.String("chart") != "":
		a.addRemoteChart(ctx, written)
		return
	case named.String("") == "":
		// It is only there for another source to take values from.
		return
	}
	view := a.repository(ctx, written, written.String("targetRevision"), out, named.String(""))
	folder := path.Join(".", named.String(""))
	if view == nil || !render.RequireFolder(ctx, view, folder, named, out) {
		return
	}
	if isOCI(written.String("repoURL")) && folder == "." {
		folder = helm.TopFolder(view)
	}
	s := &source{application: a, written: written, view: view, folder: folder}
	if s.readOverrides(ctx) {
		s.render(ctx)
	}
}

var runsPlugin = finding.Unsupported.Because("an Argo CD plugin would run a program")

// PluginFolders are those of the tree that an Application hands to a plugin.
func (r *Renderer) PluginFolders(d render.Deployment) (folders []string) {
	for _, written := range Sources(d.Field) {
		// A plugin at the top of a repository may read any part of it, or none.
		named := path.Join(".", written.String("path"))
		if checkout, isHere := r.Tree.Checkout(r.Home, "", []string{named}); isHere && written.At("plugin").IsSet() {
			folders = append(folders, path.Join(checkout, named))
		}
	}
	return folders
}
