// Package source finds the units in a tree, and renders them. It knows no verdicts.
package source

import (
	"context"
	"errors"
	"iter"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// Options are the caller's choices.
type Options struct {
	// Excludes says which paths a walk leaves out.
	Excludes   func(path string) (bool, error)
	AllowEmpty bool
	// Release is how the charts that are named are rendered.
	Release Release
}

// Release is the caller's own use of a chart.
type Release struct {
	Name   string
	Values []*tree.File
	// Set holds assignments, as helm's --set takes them.
	Set []string
}

// IsSet reports whether the caller has chosen anything.
func (r Release) IsSet() bool { return r.Name != "" || len(r.Values)+len(r.Set) > 0 }

// ErrNoChart is the error for a Release with no chart to apply it to.
var ErrNoChart = errors.New("values and a release name are for a chart, and none of the paths is one: name the chart's own folder")

// Input is a tree whose files have been found, and whose kustomizations and charts have been followed.
type Input struct {
	session *render.Session
	tree    *tree.Tree
	options Options
	files   []*File
	// candidates are the kustomizations and charts that nothing else includes, in the order of the walk.
	candidates []*candidate
	// included has the files that some kustomization or chart reads.
	included map[*tree.File]bool
	// kustomizations are all that the walk has found, by their folders.
	kustomizations map[string]*candidate
	surveyed       func() *survey
}

// File is a file that a walk has found, or that was named.
type File struct {
	*tree.File
	tree.Found
	// Cluster is the Flux entry point that the file lies in, or "".
	Cluster string
	// PartOf is the folder of the chart or the kustomization that a named file belongs to, or "".
	PartOf string
	// IsPatch reports whether an object of the file looks like a patch that its kustomization does not list. It may be nil.
	IsPatch func(kind, name string) bool

	err error
}

// Location is the file's path within the argument that it came from.
func (f *File) Location() string { return location(f.Found) }

func location(found tree.Found) string {
	if found.IsNamed() {
		return path.Base(found.Path)
	}
	return tree.Below(found.Path, found.Argument)
}

// Rendered is all that a tree would deploy.
type Rendered struct {
	// Loose are the manifests that no unit reads, and the files that were named.
	Loose []*File
	Units []*render.Unit
	// Unrendered are the units that the caller has put off.
	Unrendered []*Deferred

	// doubts has the files and folders that are not applied as they stand.
	doubts map[string]finding.Skip
}

// Doubt says why errors prove nothing in a loose file, or in a unit with no deployer, at a path. It is zero if they do.
func (r *Rendered) Doubt(name string) finding.Skip {
	for ; len(r.doubts) > 0 && name != "."; name = path.Dir(name) {
		if doubt, found := r.doubts[name]; found {
			return doubt
		}
	}
	return finding.Skip{}
}

// Find walks a tree.
func Find(ctx context.Context, session *render.Session, t *tree.Tree, options Options) (*Input, error) {
	found, err := t.Walk(options.Excludes, options.AllowEmpty)
	if err != nil {
		return nil, err
	}
	in := &Input{session: session, tree: t, options: options, files: make([]*File, len(found)), included: map[*tree.File]bool{}, kustomizations: map[string]*candidate{}}
	in.surveyed = sync.OnceValue(in.newSurvey)
	err = parallel.Each(ctx, len(found), func(i int) error {
		file := &File{Found: found[i]}
		file.File, file.err = t.Open(found[i].Path)
		in.files[i] = file
		return nil
	})
	if err != nil {
		return nil, err
	}
	return in, in.findCandidates(ctx)
}

// Files are all that the walk and its kustomizations and charts have read, by their paths.
func (in *Input) Files() map[string]*tree.File {
	files := map[string]*tree.File{}
	for _, file := range in.tree.Opened() {
		files[file.Path] = file
	}
	return files
}

// Manifests returns the files that can be edited as manifests: the named ones, and those of a walk that are no template.
func (in *Input) Manifests(skipped func(name, reason string)) (files []*tree.File, _ error) {
	for _, file := range in.files {
		switch {
		case file.err != nil:
			return nil, in.tree.CannotRead(file.Found.Path, file.err)
		case file.IsNamed():
			files = append(files, file.File)
		case in.folderOfPart(file.Found.Path) != "" && !isFluxObject(file.File):
			skipped(file.Name, "a part of a chart or a kustomization")
		case !manifest.MayHoldObjects(file.Text):
			skipped(file.Name, "not a Kubernetes manifest")
		case in.isTemplate(file.File):
			skipped(file.Name, "a template")
		default:
			files = append(files, file.File)
		}
	}
	return files, nil
}

func (in *Input) isTemplate(file *tree.File) bool {
	return slices.ContainsFunc(in.session.Documents(file), func(d *render.Document) bool {
		return d.MayHold("{{", "${", "{%") && d.ParseTemplate(in.session.Limits).Template != manifest.AsWritten
	})
}

// Usage yields each file of the walk, with whether a rendering has any use for it.
func (in *Input) Usage(r *Rendered) iter.Seq2[*tree.File, bool] {
	used := maps.Clone(in.included)
	for _, file := range r.Loose {
		used[file.File] = true
	}
	for _, unit := range r.Units {
		for _, file := range unit.Inputs {
			used[file] = true
		}
	}
	return func(yield func(*tree.File, bool) bool) {
		for _, file := range in.files {
			if file.err == nil && !yield(file.File, used[file.File] || file.IsNamed() || manifest.MayHoldObjects(file.Text)) {
				return
			}
		}
	}
}

// IsRoot reports whether a folder has a kustomization or a chart that nothing else includes.
func (in *Input) IsRoot(folder string) bool {
	return slices.ContainsFunc(in.candidates, func(c *candidate) bool { return c.folder == folder })
}

// Render renders the input's units. target gives what the templates below a path can see. putOff, which
// may be nil, picks the kustomizations and charts that are not to be rendered yet.
func (in *Input) Render(ctx context.Context, target func(path string) render.Target, putOff func(*Deferred) bool) (*Rendered, error) {
	e := &expansion{Input: in, survey: in.surveyed(), target: target, putOff: putOff, followed: map[*tree.File]bool{}}
	if err := e.run(ctx); err != nil {
		return nil, err
	}
	r := &Rendered{Unrendered: e.unrendered, doubts: e.doubts()}
	for _, root := range e.expanded {
		r.Units = append(r.Units, root.liveUnits()...)
	}
	r.excuseFailures()
	separateAlternatives(r.Units, in.session.Limits)
	qualifyNames(r.Units)
	warnOfUnmatchedPatches(ctx, r)
	for _, file := range in.files {
		if file.err != nil && !in.session.IsLenient() && !in.isInChart(file.Found.Path) && !in.isListed(file.Found.Path) {
			return nil, in.tree.CannotRead(file.Found.Path, file.err)
		}
		if loose := e.asLoose(file, r.Units); loose != nil {
			r.Loose = append(r.Loose, loose)
		}
	}
	return r, in.session.Err()
}

// excuseFailures skips a unit that does not build alone, and is not meant to.
func (r *Rendered) excuseFailures() {
	for _, unit := range r.Units {
		if doubt := r.Doubt(unit.Path); doubt.IsSet() && unit.Deployer == render.NoDeployer {
			unit.Excuse(func(finding.Finding) finding.Skip { return doubt })
			unit.Targets = nil
		}
	}
}
