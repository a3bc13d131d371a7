package source

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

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
	if e.included[file.File] || e.deployed[file.File] || !manifest.MayHoldObjects(file.Text) {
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
	builds := func(document *render.Document) bool {
		// Flux's substitution hides which kustomization has built an object.
		for object := range document.Objects(name) {
			if object.Object.Kind == kind && object.Object.Name == name {
				return true
			}
		}
		return kustomize.Builds(document, kind, name)
	}
	return slices.ContainsFunc(units, func(unit *render.Unit) bool {
		return slices.Contains(unit.Inputs, c.file.File) && slices.ContainsFunc(unit.Documents, builds)
	})
}

// entryPointOf returns the Flux cluster whose folder holds a loose file, or "".
func (e *expansion) entryPointOf(name string) (cluster string) {
	for _, r := range e.expanded {
		if r.candidate != nil || r.isDeployed || r.own[0].Cluster == "" || r.files[0].IsNamed() {
			continue
		}
		// A cluster whose Kustomizations lie at the top of the input would take in all of it.
		if path.Dir(name) == r.folder || tree.Within(name, r.folder) && r.own[0].Key != "." {
			cluster = r.own[0].Cluster
		}
	}
	return cluster
}
