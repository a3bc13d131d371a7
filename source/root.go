package source

import (
	"path"
	"slices"

	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// root is a part of the input that nothing is known to deploy: a candidate, or the files of one
// folder that hold deployers. It is rendered as it stands, and its deployers are followed.
type root struct {
	folder string
	// One of these is set.
	candidate *candidate
	files     []*File

	// own are its units, and below those of its deployers.
	own, below []*render.Unit
	// reads has the files that its deployers read, and pluginFolders those that they hand to a plugin.
	reads         map[*tree.File]bool
	pluginFolders []string
	// isDeployed is set when a unit of another root deploys it.
	isDeployed bool
}

// newRoots leaves out the deployers that someone has switched off.
func (e *expansion) newRoots() (roots []*root) {
	for _, c := range e.candidates {
		roots = append(roots, &root{folder: c.folder, candidate: c})
	}
	byFolder := map[string]*root{}
	for _, file := range e.holders {
		if e.isSwitchedOff(file) {
			continue
		}
		folder := path.Dir(file.Found.Path)
		if byFolder[folder] == nil {
			byFolder[folder] = &root{folder: folder}
			roots = append(roots, byFolder[folder])
		}
		byFolder[folder].files = append(byFolder[folder].files, file)
	}
	return roots
}

// isSwitchedOff holds for a file of deployers that a kustomization lists only in a comment.
func (e *expansion) isSwitchedOff(file *File) bool {
	return e.switchedOff[file.Found.Path] && !file.IsNamed()
}

// isRootSwitchedOff is isSwitchedOff for a folder whose kustomization has deployers.
func (e *expansion) isRootSwitchedOff(r *root) bool {
	return r.candidate != nil && e.switchedOff[r.folder] && slices.ContainsFunc(r.inputs(), func(file *tree.File) bool { return e.hasDeployers[file] })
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

func (r *root) inputs() []*tree.File {
	if r.candidate != nil {
		return r.candidate.inputs()
	}
	return r.markers()
}

func (r *root) deploys(other *root) bool {
	return len(r.reads) > 0 && !slices.ContainsFunc(other.markers(), func(file *tree.File) bool { return !r.reads[file] })
}

func (r *root) liveUnits() []*render.Unit {
	if r.isDeployed {
		return nil
	}
	// The objects of a folder are checked as loose files, and those of a root that deploys itself as deployed.
	isCheckedElsewhere := r.candidate == nil || r.deploys(r)
	var units []*render.Unit
	for _, unit := range r.own {
		if isCheckedElsewhere {
			unit.Documents, unit.Targets = nil, nil
		}
		if !isCheckedElsewhere || len(unit.Problems) > 0 {
			units = append(units, unit)
		}
	}
	return append(units, r.below...)
}
