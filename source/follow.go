package source

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/argocd"
	"github.com/kubevet/kubevet/source/flux"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// follower renders the units of one unit's deployers, and of theirs.
type follower struct {
	root  *root
	first *render.Unit
	flux  *flux.Cluster
	argo  *argocd.Renderer
	// seen has the Applications and ApplicationSets that have been followed, by their names.
	seen map[string][]render.Deployment
}

func (e *expansion) newFollower(r *root, first *render.Unit, target render.Target) *follower {
	home := e.homeOf(first.Path)
	f := &follower{
		root: r, first: first, seen: map[string][]render.Deployment{},
		flux: &flux.Cluster{Session: e.session, Tree: e.tree, Target: target, Home: home, Elsewhere: e.fluxSources},
		argo: &argocd.Renderer{Session: e.session, Tree: e.tree, Target: target, Home: home, Settings: e.argoSettings(), Paths: maps.Clone(e.argoPaths)},
	}
	if paths := fluxPaths(first); paths != nil {
		// Bootstrap puts Flux's own files one folder below the cluster's.
		first.Cluster, first.Name = strings.TrimSuffix(r.folder, "/flux-system"), strings.TrimSuffix(first.Name, "/flux-system")
		checkout, _ := e.tree.Checkout(first.Path, "", paths)
		f.flux.MayHaveParent = !e.tree.Covers(checkout) || e.nearestKustomization(r.folder+"/file") != r.candidate
	}
	if r.candidate == nil {
		f.flux.Learn(e.besideDeployers(r.folder))
	}
	return f
}

// homeOf finds the folder from which most of the input's paths lead somewhere. A path of another
// repository, such as ./production, often exists by chance in some folder below that.
func (e *expansion) homeOf(name string) string {
	if checkout, found := e.tree.Checkout(name, "", e.paths); found {
		return checkout
	}
	return name
}

// fluxPaths has the path of each of a unit's Flux Kustomizations.
func fluxPaths(unit *render.Unit) (paths []string) {
	for _, object := range objectsIn(unit.Documents, "kustomize.toolkit"+flux.GroupSuffix+"/") {
		if flux.IsKustomization(object) {
			paths = append(paths, object.String("spec.path"))
		}
	}
	return paths
}

// besideDeployers has the loose files in and below a folder, where its deployers find their ConfigMaps and sources.
func (e *expansion) besideDeployers(folder string) *render.Unit {
	unit := &render.Unit{Path: folder}
	for _, file := range e.files {
		if file.err == nil && tree.Within(file.Found.Path, folder) && !e.included[file.File] && manifest.MayHoldObjects(file.Text) {
			unit.Documents = append(unit.Documents, e.session.Documents(file.File)...)
		}
	}
	return unit
}

// These stop deployers that make ever more deployers.
const (
	mostUnits = 10_000
	deepest   = 32
)

func (f *follower) follow(ctx context.Context) error {
	for fresh := []*render.Unit{f.first}; len(fresh) > 0; {
		var applications []render.Deployment
		for _, unit := range fresh {
			if depthOf(unit) > deepest || len(f.root.below) > mostUnits {
				f.stop(ctx, unit)
				return nil
			}
			f.flux.Add(ctx, unit)
			applications = append(applications, f.newApplications(ctx, unit)...)
		}
		fromFlux, err := f.flux.Next(ctx)
		if err != nil {
			return err
		}
		fresh = make([]*render.Unit, len(applications))
		err = parallel.Wide(ctx, render.Width, len(applications), func(i int) error {
			fresh[i] = f.argo.Render(ctx, applications[i])
			return nil
		})
		if err != nil {
			return err
		}
		fresh = append(fresh, fromFlux...)
		f.root.below = append(f.root.below, fresh...)
		for _, unit := range fresh {
			f.noteRead(unit.Inputs)
		}
	}
	f.flux.Cycles(ctx)
	return nil
}

func depthOf(unit *render.Unit) (depth int) {
	for ; unit.Parent != nil; unit = unit.Parent {
		depth++
	}
	return depth
}

func (f *follower) stop(ctx context.Context, last *render.Unit) {
	at := f.first.Documents[0].Top().Where(ctx)
	last.Fail(at, render.Errorf("its deployers lead to more than %d units, or nest more than %d deep", mostUnits, deepest))
}

func (f *follower) noteRead(files []*tree.File) {
	for _, file := range files {
		f.root.reads[file] = true
	}
}

// newApplications returns a unit's Applications, and those that its ApplicationSets generate, less those that were seen before.
func (f *follower) newApplications(ctx context.Context, unit *render.Unit) (fresh []render.Deployment) {
	for _, object := range objectsIn(unit.Documents, argocd.APIVersion) {
		switch d := (render.Deployment{Field: object, Parent: unit}); {
		case argocd.IsApplication(object):
			fresh = append(fresh, d)
		case argocd.IsApplicationSet(object) && !f.wasSeen(d):
			var out render.Output
			fresh = append(fresh, f.argo.Expand(ctx, d, &out)...)
			unit.Add(out)
			f.noteRead(out.Inputs)
		}
	}
	fresh = slices.DeleteFunc(fresh, f.wasSeen)
	for _, d := range fresh {
		f.argo.Paths.Add(d.Field)
		f.root.pluginFolders = append(f.root.pluginFolders, f.argo.PluginFolders(d)...)
	}
	return fresh
}

func (f *follower) wasSeen(d render.Deployment) bool {
	if slices.ContainsFunc(f.seen[d.Object.Name], d.Repeats) {
		return true
	}
	f.seen[d.Object.Name] = append(f.seen[d.Object.Name], d)
	return false
}
