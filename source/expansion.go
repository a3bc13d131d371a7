package source

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/argocd"
	"github.com/kubevet/kubevet/source/flux"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// expansion is one rendering of an input. It renders roots until all that is left is deployed by one of them.
type expansion struct {
	*Input
	*survey
	target func(path string) render.Target
	putOff func(*Deferred) bool

	expanded   []*root
	unrendered []*Deferred
	// followed has the files of the expanded roots, and deployed those that the deployers of live ones read.
	followed, deployed map[*tree.File]bool
}

func (e *expansion) run(ctx context.Context) error {
	// What holds no deployer can deploy nothing, so it waits until all that does has had its turn.
	var waiting, plain []*root
	for _, r := range e.newRoots() {
		if slices.ContainsFunc(r.inputs(), mayHoldDeployer) {
			waiting = append(waiting, r)
		} else {
			plain = append(plain, r)
		}
	}
	// A root that seems deployed keeps waiting, since what deploys it may turn out to be no root.
	for pending := e.notDeployed(waiting); len(pending) > 0; pending = e.notDeployed(waiting) {
		wave := slices.DeleteFunc(slices.Clone(pending), func(r *root) bool { return len(pending) > 1 && e.isNamedByOther(r) })
		if len(wave) == 0 {
			wave = pending[:1]
		}
		if err := e.expandAll(ctx, wave); err != nil {
			return err
		}
		waiting = slices.DeleteFunc(waiting, func(r *root) bool { return r.reads != nil })
		e.settleDeployed()
	}
	err := e.expandAll(ctx, slices.DeleteFunc(e.notDeployed(plain), e.putsOff))
	slices.SortStableFunc(e.expanded, func(a, b *root) int { return strings.Compare(a.folder, b.folder) })
	return err
}

func (e *expansion) putsOff(r *root) bool {
	deferred := &Deferred{r.candidate, e.Input, e.target(r.folder)}
	isPutOff := e.putOff != nil && e.putOff(deferred)
	if isPutOff {
		e.unrendered = append(e.unrendered, deferred)
	}
	return isPutOff
}

// isNamedByOther reports whether a deployer that is still to come may yet deploy the root. Rendering it first would be wasted.
func (e *expansion) isNamedByOther(r *root) bool {
	own := r.inputs()
	isToCome := func(file *tree.File) bool {
		return !e.deployed[file] && !e.followed[file] && !slices.Contains(own, file)
	}
	for folder := r.folder; ; folder = path.Dir(folder) {
		if slices.ContainsFunc(e.named[folder], isToCome) {
			return true
		}
		if folder == "." {
			return false
		}
	}
}

func (e *expansion) notDeployed(roots []*root) []*root {
	return slices.DeleteFunc(slices.Clone(roots), func(r *root) bool {
		isWanted := r.candidate != nil && r.candidate.isNamed() && e.options.Release.IsSet()
		return !isWanted && !slices.ContainsFunc(r.markers(), func(file *tree.File) bool { return !e.deployed[file] })
	})
}

// settleDeployed drops the roots that turn out to be deployed by another, through a path that no file spells out.
func (e *expansion) settleDeployed() {
	e.deployed = map[*tree.File]bool{}
	for _, r := range e.expanded {
		deploysIt := func(other *root) bool { return other != r && !other.isDeployed && other.deploys(r) }
		if r.isDeployed = r.isDeployed || slices.ContainsFunc(e.expanded, deploysIt); !r.isDeployed {
			maps.Copy(e.deployed, r.reads)
		}
	}
}

func (e *expansion) expandAll(ctx context.Context, roots []*root) error {
	// The largest first, so that no core is left alone with it at the end.
	ordered, sizes := slices.Clone(roots), map[*root]int{}
	for _, r := range roots {
		r.files = slices.DeleteFunc(r.files, func(file *File) bool { return e.deployed[file.File] })
		sizes[r] = len(r.inputs())
		for _, file := range r.inputs() {
			e.followed[file] = true
		}
	}
	slices.SortStableFunc(ordered, func(a, b *root) int { return sizes[b] - sizes[a] })
	e.expanded = append(e.expanded, roots...)
	return parallel.Wide(ctx, render.Width, len(ordered), func(i int) error { return e.expand(ctx, ordered[i]) })
}

func (e *expansion) expand(ctx context.Context, r *root) error {
	r.reads = map[*tree.File]bool{}
	target := e.target(r.folder)
	if r.candidate != nil {
		r.own = r.candidate.render(ctx, e.Input, target)
	} else {
		r.own = []*render.Unit{e.folderUnit(r)}
	}
	if e.isRootSwitchedOff(r) {
		return nil
	}
	for _, unit := range r.own {
		if !slices.ContainsFunc(unit.Documents, namesDeployer) {
			continue
		}
		if err := e.newFollower(r, unit, target).follow(ctx); err != nil {
			return err
		}
	}
	return nil
}

func namesDeployer(document *render.Document) bool {
	return document.MayHold(flux.GroupSuffix+"/", argocd.APIVersion)
}

func (e *expansion) folderUnit(r *root) *render.Unit {
	unit := &render.Unit{Name: e.tree.NameOf(r.folder), Key: path.Dir(r.files[0].Location()), Path: r.folder}
	// Settings and the order of the report go by a path of the input.
	if r.files[0].IsNamed() {
		unit.Path = r.files[0].Found.Path
	}
	for _, file := range r.files {
		unit.Documents = append(unit.Documents, e.session.Documents(file.File)...)
	}
	return unit
}

var (
	feedsPlugin    = finding.Unsupported.Because("it does not pass alone, and the Argo CD plugin that deploys it may mend that")
	isCommentedOut = finding.Unused.Because("it does not pass alone, and a kustomization lists it only in a comment")
)

// doubts are the paths whose objects get changed, by something that cannot be followed, before they are applied.
func (e *expansion) doubts() map[string]finding.Skip {
	doubts := map[string]finding.Skip{}
	for _, file := range e.holders {
		if e.isSwitchedOff(file) {
			doubts[file.Found.Path] = isCommentedOut
		}
	}
	for _, r := range e.expanded {
		if e.isRootSwitchedOff(r) {
			doubts[r.folder] = isCommentedOut
		}
		for _, folder := range r.pluginFolders {
			doubts[folder] = feedsPlugin
		}
	}
	return doubts
}
