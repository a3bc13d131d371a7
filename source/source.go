// Package source finds the units in a tree, and renders them. It knows no verdicts.
package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/kustomize"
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
var ErrNoChart = errors.New("values and a release name are for a chart, and none of the paths is one")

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
}

// Find walks a tree.
func Find(ctx context.Context, session *render.Session, t *tree.Tree, options Options) (*Input, error) {
	found, err := t.Walk(options.Excludes, options.AllowEmpty)
	if err != nil {
		return nil, err
	}
	in := &Input{session: session, tree: t, options: options, files: make([]*File, len(found)), included: map[*tree.File]bool{}, kustomizations: map[string]*candidate{}}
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
	isTemplate := func(file *File) bool {
		for _, document := range in.session.Documents(file.File) {
			if document.MayHold("{{", "${", "{%") && document.ParseTemplate(in.session.Limits).Template != manifest.AsWritten {
				return true
			}
		}
		return false
	}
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
		case isTemplate(file):
			skipped(file.Name, "a template")
		default:
			files = append(files, file.File)
		}
	}
	return files, nil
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
	e := &expansion{Input: in, target: target, putOff: putOff, deployed: map[*tree.File]*root{}}
	if err := e.run(ctx); err != nil {
		return nil, err
	}
	r := &Rendered{Unrendered: e.unrendered}
	for _, root := range e.roots {
		r.Units = append(r.Units, root.liveUnits()...)
	}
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

// asLoose returns nil for a file that is checked only as deployed, or is no manifest.
func (e *expansion) asLoose(file *File, units []*render.Unit) *File {
	if file.err != nil {
		return nil
	}
	loose := *file
	if file.IsNamed() {
		if isPackage(file.File) {
			return nil
		}
		// A template with no actions, or a Flux object in a kustomization.yaml, can be checked as it stands.
		isPlainTemplate := strings.Contains(file.Found.Path, "templates/") && !bytes.Contains(file.Text, []byte("{{"))
		if !isPlainTemplate && !isFluxObject(file.File) {
			loose.PartOf = e.folderOfPart(file.Found.Path)
		}
		return &loose
	}
	if e.included[file.File] || e.deployed[file.File] != nil || !manifest.MayHoldObjects(file.Text) {
		return nil
	}
	loose.Cluster = e.entryPointOf(file.Found.Path)
	if k := e.nearestKustomization(file.Found.Path); k != nil {
		loose.IsPatch = func(kind, name string) bool { return k.mayHaveMeant(file, kind, name, units) }
	}
	return &loose
}

// folderOfPart finds the chart or kustomization that a file describes, or is a template of.
func (in *Input) folderOfPart(name string) string {
	view := in.tree.View()
	folder, base := path.Dir(name), path.Base(name)
	if kustomize.IsFileName(name) || (base == helm.ChartFile || strings.HasPrefix(base, "values")) && helm.IsChart(view, folder) {
		return in.tree.NameOf(folder)
	}
	for ; folder != "."; folder = path.Dir(folder) {
		if path.Base(folder) == "templates" && helm.IsChart(view, path.Dir(folder)) {
			return in.tree.NameOf(path.Dir(folder))
		}
	}
	return ""
}

// isInChart and isListed hold for a file that cannot be read, and whose unit will say so.
func (in *Input) isInChart(name string) bool {
	return slices.ContainsFunc(in.candidates, func(c *candidate) bool { return c.chart != nil && tree.Within(name, c.folder) })
}

func (in *Input) isListed(name string) bool {
	k := in.nearestKustomization(name)
	return k != nil && bytes.Contains(k.file.Text, []byte(path.Base(name)))
}

func (in *Input) nearestKustomization(name string) *candidate {
	for name != "." && len(in.kustomizations) > 0 {
		name = path.Dir(name)
		if k := in.kustomizations[name]; k != nil {
			return k
		}
	}
	return nil
}

// mayHaveMeant reports whether the kustomization names the file in a comment, or builds an object of this kind and name.
func (c *candidate) mayHaveMeant(file *File, kind, name string, units []*render.Unit) bool {
	for line := range strings.Lines(string(c.file.Text)) {
		if _, comment, _ := strings.Cut(line, "#"); strings.Contains(comment, path.Base(file.Found.Path)) {
			return true
		}
	}
	builds := func(document *render.Document) bool { return kustomize.Builds(document, kind, name) }
	return slices.ContainsFunc(units, func(unit *render.Unit) bool {
		return slices.Contains(unit.Inputs, c.file.File) && slices.ContainsFunc(unit.Documents, builds)
	})
}

// warnOfUnmatchedPatches gives the warning to the first unit that has the patch, if it matches nothing in any.
func warnOfUnmatchedPatches(ctx context.Context, r *Rendered) {
	settled := map[string]bool{}
	for _, unit := range r.Units {
		for _, target := range unit.Targets {
			settled[target.Key] = settled[target.Key] || target.Matched
		}
	}
	for _, unit := range r.Units {
		for _, target := range unit.Targets {
			// A unit that was put off, or does not build, may have the object.
			mayMatch := func(inputs []*tree.File) bool { return slices.Contains(inputs, target.Field.Document.File) }
			if settled[target.Key] || slices.ContainsFunc(r.Unrendered, func(d *Deferred) bool { return mayMatch(d.Inputs()) }) ||
				slices.ContainsFunc(r.Units, func(u *render.Unit) bool { return u.Failed() && mayMatch(u.Inputs) }) {
				continue
			}
			settled[target.Key] = true
			f := finding.UnmatchedPatch.New("", "the patch's target, %s, matches no object", describeTarget(target.Field)).WithHelp()
			unit.Findings = append(unit.Findings, target.Field.Where(ctx).Give(f))
		}
	}
}

func describeTarget(target render.Field) string {
	var parts []string
	for field := range target.Items() {
		parts = append(parts, fmt.Sprintf("%s %s", field.Name(), field.String("")))
	}
	return strings.Join(parts, " and ")
}
