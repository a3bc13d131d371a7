package source

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/argocd"
	"github.com/kubevet/kubevet/source/flux"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// root is a part of the input that nothing is known to deploy: a candidate, or the files of one
// folder that hold deployers. It is rendered as it stands, and its deployers are followed.
type root struct {
	// One of these is set.
	candidate *candidate
	files     []*File

	// own are its units, and below those of its deployers.
	own, below []*render.Unit
	// isDeployed is set when a unit of another root deploys it, and deploysItself when one of its own does.
	isDeployed, deploysItself bool
}

func (r *root) folder() string {
	if r.candidate != nil {
		return r.candidate.folder
	}
	return path.Dir(r.files[0].Found.Path)
}

// markers are the files by whose being read the root counts as deployed.
func (r *root) markers() (files []*tree.File) {
	if r.candidate != nil {
		return []*tree.File{r.candidate.file.File}
	}
	for _, file := range r.files {
		files = append(files, file.File)
	}
	return files
}

func (r *root) liveUnits() []*render.Unit {
	if r.isDeployed {
		return nil
	}
	var units []*render.Unit
	for _, unit := range r.own {
		// The objects of a folder are checked as loose files, and those of a root that deploys itself as deployed.
		if r.candidate == nil || r.deploysItself {
			unit.Documents = nil
		}
		if r.candidate != nil && !r.deploysItself || len(unit.Problems) > 0 {
			units = append(units, unit)
		}
	}
	return append(units, r.below...)
}

// expansion is one rendering of an input.
type expansion struct {
	*Input
	target func(path string) render.Target
	putOff func(*Deferred) bool

	roots      []*root
	unrendered []*Deferred
	// deployed has the files that a deployer's unit reads, each with the root that leads to it.
	deployed map[*tree.File]*root
	// What the files say as they stand: the sources, the paths by repository, and the folders that deployers name.
	sources flux.Objects
	paths   map[string][]string
	named   map[string][]*tree.File
}

// mayHoldDeployer goes by the text alone.
func mayHoldDeployer(file *tree.File) bool {
	holds := func(text string) bool { return bytes.Contains(file.Text, []byte(text)) }
	return holds("toolkit"+flux.GroupSuffix+"/") || holds("extensions"+flux.GroupSuffix+"/") || holds(argocd.APIVersion) && holds("Application") && !holds("openAPIV3Schema")
}

func (e *expansion) run(ctx context.Context) error {
	pending := e.survey()
	// What holds no deployer can deploy nothing, so it waits until all that does has had its turn.
	var plain []*root
	pending = slices.DeleteFunc(pending, func(r *root) bool {
		isPlain := r.candidate != nil && !slices.ContainsFunc(r.candidate.inputs(), mayHoldDeployer)
		if isPlain {
			plain = append(plain, r)
		}
		return isPlain
	})
	for len(pending) > 0 {
		wave := slices.DeleteFunc(slices.Clone(pending), func(r *root) bool { return e.isNamedByOther(r, pending) })
		if len(wave) == 0 {
			wave = pending[:1:1]
		}
		if err := e.expandAll(ctx, wave); err != nil {
			return err
		}
		pending = e.notDeployed(slices.DeleteFunc(slices.Clone(pending), func(r *root) bool { return slices.Contains(wave, r) }))
	}
	e.settleDeployed()
	plain = slices.DeleteFunc(e.notDeployed(plain), func(r *root) bool {
		deferred := &Deferred{r.candidate, e.Input, e.target(r.folder())}
		isPutOff := e.putOff != nil && e.putOff(deferred)
		if isPutOff {
			e.unrendered = append(e.unrendered, deferred)
		}
		return isPutOff
	})
	err := e.expandAll(ctx, plain)
	slices.SortStableFunc(e.roots, func(a, b *root) int { return strings.Compare(a.folder(), b.folder()) })
	return err
}

// survey reads the deployers and sources as their files have them, and returns all roots.
func (e *expansion) survey() []*root {
	e.paths, e.named = map[string][]string{}, map[string][]*tree.File{}
	var roots []*root
	for _, c := range e.candidates {
		roots = append(roots, &root{candidate: c})
	}
	byFolder := map[string]*root{}
	for _, file := range e.files {
		if file.err != nil || !mayHoldDeployer(file.File) || !e.noteDeployers(file) || e.included[file.File] || file.IsNamed() {
			continue
		}
		folder := path.Dir(file.Found.Path)
		if byFolder[folder] == nil {
			byFolder[folder] = &root{}
			roots = append(roots, byFolder[folder])
		}
		byFolder[folder].files = append(byFolder[folder].files, file)
	}
	return roots
}

func (e *expansion) noteDeployers(file *File) (hasDeployer bool) {
	holder := &render.Unit{Path: file.Found.Path}
	note := func(url, folder string) {
		e.paths[url] = append(e.paths[url], folder)
		if checkout, found := e.tree.Checkout(file.Found.Path, "", []string{folder}); found {
			folder = path.Join(checkout, folder)
			e.named[folder] = append(e.named[folder], file.File)
		}
	}
	for _, document := range e.session.Documents(file.File) {
		if document.MayHold("openAPIV3Schema") {
			continue
		}
		for object := range document.Objects(flux.GroupSuffix+"/", argocd.APIVersion) {
			switch {
			case flux.IsKustomization(object):
				note("", object.String("spec.path"))
			case argocd.IsApplication(object):
				for _, source := range argocd.Sources(object) {
					note(source.String("repoURL"), source.String("path"))
				}
			case flux.IsHelmRelease(object), argocd.IsApplicationSet(object):
			default:
				if strings.HasSuffix(object.Object.Group(), flux.GroupSuffix) {
					e.sources.Add(render.Deployment{Field: object, Parent: holder})
				}
				continue
			}
			hasDeployer = true
		}
	}
	return hasDeployer
}

// isNamedByOther reports whether a root that is still to come, or one of its deployers, may yet deploy this one.
// Rendering it first would be wasted.
func (e *expansion) isNamedByOther(r *root, pending []*root) bool {
	own := r.markers()
	if r.candidate != nil {
		own = r.candidate.inputs()
	}
	for folder := r.folder(); len(pending) > 1; folder = path.Dir(folder) {
		if slices.ContainsFunc(e.named[folder], func(file *tree.File) bool { return !slices.Contains(own, file) && e.deployed[file] == nil }) {
			return true
		}
		if folder == "." {
			break
		}
	}
	return false
}

// notDeployed drops the roots, and the files of a folder's root, that some unit deploys.
func (e *expansion) notDeployed(roots []*root) []*root {
	return slices.DeleteFunc(roots, func(r *root) bool {
		if r.candidate != nil {
			return e.deployed[r.candidate.file.File] != nil && !(r.candidate.isNamed() && e.options.Release.IsSet())
		}
		r.files = slices.DeleteFunc(r.files, func(file *File) bool { return e.deployed[file.File] != nil })
		return len(r.files) == 0
	})
}

// settleDeployed drops the roots that turn out to be deployed by another, through a path that no file spells out.
func (e *expansion) settleDeployed() {
	reads := func(r *root, files []*tree.File) bool {
		return !slices.ContainsFunc(files, func(file *tree.File) bool {
			return !slices.ContainsFunc(r.below, func(unit *render.Unit) bool { return slices.Contains(unit.Inputs, file) })
		})
	}
	for _, r := range e.roots {
		markers := r.markers()
		if slices.ContainsFunc(markers, func(file *tree.File) bool { return e.deployed[file] == nil }) {
			continue
		}
		r.deploysItself = reads(r, markers)
		r.isDeployed = slices.ContainsFunc(e.roots, func(other *root) bool { return other != r && !other.isDeployed && reads(other, markers) })
	}
}

func (e *expansion) expandAll(ctx context.Context, roots []*root) error {
	// The largest first, so that no core is left alone with it at the end.
	ordered, sizes := slices.Clone(roots), map[*root]int{}
	for _, r := range roots {
		if r.candidate != nil {
			sizes[r] = len(r.candidate.inputs())
		}
	}
	slices.SortStableFunc(ordered, func(a, b *root) int { return sizes[b] - sizes[a] })
	err := parallel.Wide(ctx, render.Width, len(ordered), func(i int) error { return e.expand(ctx, ordered[i]) })
	for _, r := range roots {
		e.roots = append(e.roots, r)
		for _, unit := range slices.Concat(r.own, r.below) {
			for _, file := range unit.Inputs {
				if unit.Deployer != render.NoDeployer || r.candidate == nil {
					e.deployed[file] = r
				}
			}
		}
	}
	return err
}

func (e *expansion) expand(ctx context.Context, r *root) error {
	target := e.target(r.folder())
	if r.candidate != nil {
		r.own = r.candidate.render(ctx, e.Input, target)
	} else {
		r.own = []*render.Unit{e.folderUnit(r.folder(), r.files)}
	}
	for _, unit := range r.own {
		below, err := e.follow(ctx, unit, target, r.candidate == nil)
		if err != nil {
			return err
		}
		r.below = append(r.below, below...)
	}
	return nil
}

func (e *expansion) folderUnit(folder string, files []*File) *render.Unit {
	unit := &render.Unit{Name: e.tree.NameOf(folder), Key: path.Dir(files[0].Location()), Path: folder}
	for _, file := range files {
		unit.Documents = append(unit.Documents, e.session.Documents(file.File)...)
	}
	return unit
}

// mostUnits stops deployers that make ever more deployers.
const mostUnits = 10_000

// follow returns the units of a unit's deployers, and of theirs.
func (e *expansion) follow(ctx context.Context, first *render.Unit, target render.Target, isFolder bool) ([]*render.Unit, error) {
	cluster := &flux.Cluster{Session: e.session, Tree: e.tree, Target: target, Elsewhere: &e.sources}
	argo := &argocd.Renderer{Session: e.session, Tree: e.tree, Target: target, Paths: e.paths}
	if isEntryPoint(first) {
		// Bootstrap puts Flux's own files one folder below the cluster's.
		first.Cluster = strings.TrimSuffix(first.Path, "/flux-system")
		first.Name = strings.TrimSuffix(first.Name, "/flux-system")
	}
	if isFolder {
		cluster.Learn(e.besideDeployers(first.Path))
	}
	var all []*render.Unit
	seen := map[string]bool{}
	for fresh := []*render.Unit{first}; len(fresh) > 0; all = append(all, fresh...) {
		if len(all) > mostUnits {
			first.Fail(all[len(all)-1].Parent.Documents[0].Top().Where(ctx), render.Errorf("its deployers lead to more than %d units", mostUnits))
			break
		}
		var applications []render.Deployment
		for _, unit := range fresh {
			cluster.Add(unit)
			applications = append(applications, newApplications(ctx, argo, unit, seen)...)
		}
		fromFlux, err := cluster.Next(ctx)
		if err != nil {
			return nil, err
		}
		fresh = make([]*render.Unit, len(applications))
		err = parallel.Wide(ctx, render.Width, len(applications), func(i int) error {
			fresh[i] = argo.Render(ctx, applications[i])
			return nil
		})
		if err != nil {
			return nil, err
		}
		fresh = append(fresh, fromFlux...)
	}
	cluster.Cycles(ctx)
	return all, nil
}

func isEntryPoint(unit *render.Unit) bool {
	for _, document := range unit.Documents {
		for object := range document.Objects("kustomize.toolkit" + flux.GroupSuffix + "/") {
			if flux.IsKustomization(object) {
				return true
			}
		}
	}
	return false
}

// besideDeployers has the loose files in and below a folder, where its deployers find their ConfigMaps and sources.
func (e *expansion) besideDeployers(folder string) *render.Unit {
	unit := &render.Unit{Path: folder}
	for _, file := range e.files {
		if file.err == nil && !e.included[file.File] && tree.Within(file.Found.Path, folder) && manifest.MayHoldObjects(file.Text) {
			unit.Documents = append(unit.Documents, e.session.Documents(file.File)...)
		}
	}
	return unit
}

// newApplications returns a unit's Applications, and those that its ApplicationSets generate, less those that were seen before.
func newApplications(ctx context.Context, argo *argocd.Renderer, unit *render.Unit, seen map[string]bool) (fresh []render.Deployment) {
	isNew := func(d render.Deployment) bool {
		// One that is written with no namespace has one once it is deployed.
		key := d.Object.Kind + "/" + d.Object.Name + "/" + d.String("spec.destination.server") + d.String("spec.destination.name")
		wasSeen := seen[key]
		seen[key] = true
		return !wasSeen
	}
	for _, document := range unit.Documents {
		for object := range document.Objects(argocd.APIVersion) {
			d := render.Deployment{Field: object, Parent: unit}
			if argocd.IsApplication(object) && isNew(d) {
				fresh = append(fresh, d)
			} else if argocd.IsApplicationSet(object) && isNew(d) {
				fresh = append(fresh, slices.DeleteFunc(argo.Expand(ctx, d, &unit.Output), func(d render.Deployment) bool { return !isNew(d) })...)
			}
		}
	}
	return fresh
}

// entryPointOf returns the Flux cluster whose folder holds a loose file, or "".
func (e *expansion) entryPointOf(name string) (cluster string) {
	for _, r := range e.roots {
		if r.candidate != nil || r.isDeployed || r.own[0].Cluster == "" {
			continue
		}
		// A cluster whose Kustomizations lie at the top of the input would take in all of it.
		if path.Dir(name) == r.folder() || tree.Within(name, r.folder()) && r.own[0].Key != "." {
			cluster = r.own[0].Cluster
		}
	}
	return cluster
}
