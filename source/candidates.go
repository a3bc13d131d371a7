package source

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/archive"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// candidate is a kustomization or a chart. It is a unit unless something else includes or deploys it.
type candidate struct {
	// file is the kustomization, Chart.yaml, or the packaged chart.
	file   *File
	folder string
	// One of these is set.
	plan  *kustomize.Plan
	chart *helm.Chart
	// valuesFiles are those beside a chart.
	valuesFiles []*tree.File
}

func (c *candidate) inputs() []*tree.File {
	if c.plan != nil {
		return c.plan.Inputs()
	}
	return slices.Concat(c.chart.Inputs(), c.valuesFiles)
}

// isNamed reports whether the caller has named this very chart.
func (c *candidate) isNamed() bool { return c.chart != nil && c.folder == c.file.Argument }

func isPackage(file *tree.File) bool { return path.Ext(file.Path) == ".tgz" && archive.Is(file.Data) }

func (in *Input) findCandidates(ctx context.Context) error {
	var all []*candidate
	for _, file := range in.files {
		folder := path.Dir(file.Found.Path)
		switch {
		case file.err != nil:
		case file.IsNamed() && isPackage(file.File):
			all = append(all, &candidate{file: file, folder: file.Found.Path})
		case file.IsNamed():
		case path.Base(file.Found.Path) == helm.ChartFile:
			all = append(all, &candidate{file: file, folder: folder})
		case kustomize.IsFileName(file.Found.Path) && in.kustomizations[folder] == nil && !isFluxObject(file.File) && in.folderOfTemplate(folder) == "":
			in.kustomizations[folder] = &candidate{file: file, folder: folder}
			all = append(all, in.kustomizations[folder])
		}
	}
	view := in.tree.View()
	err := parallel.Wide(ctx, render.Width, len(all), func(i int) error {
		if c := all[i]; in.kustomizations[c.folder] == c {
			c.plan = kustomize.NewPlan(ctx, in.session, view, c.folder, kustomize.Edits{})
		} else {
			c.chart = helm.Load(ctx, in.session, view, c.folder, render.Field{})
			c.valuesFiles = valuesFilesOf(view, c.folder)
		}
		return nil
	})
	if err != nil {
		return err
	}
	in.chooseRoots(all)
	in.includeChartFiles(all)
	if in.options.Release.IsSet() && !slices.ContainsFunc(in.candidates, (*candidate).isNamed) {
		return ErrNoChart
	}
	return nil
}

// isFluxObject tells a Flux Kustomization that someone has saved as kustomization.yaml.
func isFluxObject(file *tree.File) bool {
	return bytes.Contains(append([]byte("\n"), file.Text...), []byte("\napiVersion: kustomize.toolkit.fluxcd.io/"))
}

func (in *Input) folderOfTemplate(folder string) string {
	return in.folderOfPart(path.Join(folder, "template"))
}

// chooseRoots keeps what no other candidate reads. Of kustomizations that include each other, it keeps the first.
func (in *Input) chooseRoots(all []*candidate) {
	readByOther := map[*tree.File]bool{}
	for _, c := range all {
		for _, file := range c.inputs() {
			// A chart loads every file in its folder, also a kustomization that only lies there.
			isIncluded := c.plan != nil || path.Base(file.Path) == helm.ChartFile && c.chart.HasSubchart(file)
			readByOther[file] = readByOther[file] || isIncluded && file != c.file.File
		}
	}
	reached := map[*tree.File]bool{}
	isRoot := map[*candidate]bool{}
	for _, wanted := range []func(*candidate) bool{
		func(c *candidate) bool { return !readByOther[c.file.File] || c.isNamed() },
		func(c *candidate) bool { return !reached[c.file.File] },
	} {
		for _, c := range all {
			if isRoot[c] || !wanted(c) {
				continue
			}
			isRoot[c] = true
			for _, file := range c.inputs() {
				reached[file] = true
				in.included[file] = in.included[file] || c.plan != nil
			}
		}
	}
	in.candidates = slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return !isRoot[c] })
}

// includeChartFiles leaves as loose only the manifests that lie in a chart's folder, and that it has no use for.
func (in *Input) includeChartFiles(all []*candidate) {
	charts := map[string]*helm.Chart{}
	for _, c := range all {
		if c.chart != nil {
			charts[c.folder] = c.chart
		}
	}
	for _, file := range in.options.Release.Values {
		in.included[file] = true
	}
	for _, file := range in.files {
		if file.err != nil {
			continue
		}
		// A walk may start inside a chart's templates.
		in.included[file.File] = in.included[file.File] || !file.IsNamed() && strings.Contains(file.Found.Path, "templates/") && in.folderOfPart(file.Found.Path) != ""
		for folder := file.Found.Path; folder != "." && len(charts) > 0; {
			folder = path.Dir(folder)
			if chart := charts[folder]; chart != nil && isChartFile(chart, tree.Below(file.Found.Path, folder)) {
				in.included[file.File] = true
			}
		}
	}
}

func isChartFile(chart *helm.Chart, name string) bool {
	first, _, _ := strings.Cut(name, "/")
	isKnown := slices.Contains([]string{helm.ChartFile, "requirements.yaml", "templates", "crds", "charts", "ci", "tests", "unittests"}, first)
	return isKnown || strings.Contains(path.Base(name), "values") || chart.Mentions(`"`+first) && chart.Mentions(".Files")
}

// valuesFilesOf lists ci/*-values.yaml, and values-*.yaml and values.*.yaml beside the chart.
func valuesFilesOf(view tree.View, folder string) (files []*tree.File) {
	for _, pattern := range []string{"values-*.y*ml", "values.*.y*ml", "ci/*-values.y*ml"} {
		inner := path.Join(folder, path.Dir(pattern))
		names, _ := view.List(inner) // most charts have no ci folder
		for _, name := range names {
			if matched, _ := path.Match(path.Base(pattern), name); !matched || strings.Contains(name, ".schema.") {
				continue
			}
			if file, err := view.Open(path.Join(inner, name)); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

func (c *candidate) newUnit() *render.Unit {
	return &render.Unit{Name: c.file.Tree.NameOf(c.folder), Key: path.Dir(location(c.file.Found)), Path: c.folder}
}

// render returns the candidate's units, as no deployer would change them.
func (c *candidate) render(ctx context.Context, in *Input, target render.Target) []*render.Unit {
	unit := c.newUnit()
	switch {
	case c.plan != nil && c.plan.IsComponent():
		unit.Inputs = c.inputs()
		unit.Skip(render.AtLine(c.file.File, 1), finding.Unused.Because("a Component that nothing in the input uses"))
		return []*render.Unit{unit}
	case c.plan != nil:
		unit.Output = c.plan.Build(ctx, target)
		return []*render.Unit{unit}
	case c.chart.IsLibrary():
		return nil
	}
	unit.IsChart, unit.Prunes = true, true
	release := helm.Release{Target: target, IsStored: true}
	if chosen := in.options.Release; chosen.IsSet() && c.isNamed() {
		release.Name, release.MayLackValues = chosen.Name, len(chosen.Values)+len(chosen.Set) == 0
		c.renderRelease(ctx, in, unit, release, chosen.Values, chosen.Set)
		return []*render.Unit{unit}
	}
	for _, file := range c.valuesFiles {
		variant, name := new(*unit), tree.Below(file.Path, c.folder)
		variant.Name, variant.Key, variant.Path, variant.Variants = unit.Name+" with "+name, path.Join(unit.Key, name), file.Path, nil
		unit.Variants = append(unit.Variants, variant)
	}
	units := append([]*render.Unit{unit}, unit.Variants...)
	// Rendering reports its failures in the units.
	_ = parallel.Each(ctx, len(units), func(i int) error {
		release := release
		release.MayLackValues = i == 0
		c.renderRelease(ctx, in, units[i], release, c.valuesFiles[max(i-1, 0):i], nil)
		return nil
	})
	rendersWithEach := len(unit.Variants) > 0 && !slices.ContainsFunc(unit.Variants, func(variant *render.Unit) bool { return variant.Failed() })
	if unit.Failed() && rendersWithEach {
		unit.Excuse(helm.NeedsValues)
	}
	return units
}

func (c *candidate) renderRelease(ctx context.Context, in *Input, unit *render.Unit, release helm.Release, files []*tree.File, assignments []string) {
	for _, file := range files {
		release.Values = append(release.Values, helm.ValuesOf(ctx, in.session, file, &unit.Output)...)
	}
	for _, assignment := range assignments {
		release.Values = append(release.Values, helm.Values{Assignment: assignment})
	}
	if !unit.Failed() {
		unit.Add(c.chart.Render(ctx, release))
	}
}

// Deferred is a kustomization or a chart that can be rendered later.
type Deferred struct {
	*candidate
	input  *Input
	target render.Target
}

// Unit has the name, key and path of its first unit.
func (d *Deferred) Unit() *render.Unit { return d.newUnit() }

// Inputs are all the files that it would read.
func (d *Deferred) Inputs() []*tree.File { return d.inputs() }

// RenderOnly returns its units with only the documents that keep picks. If no input has one of the words, there are none.
func (d *Deferred) RenderOnly(ctx context.Context, words []string, keep func(*render.Document) bool) []*render.Unit {
	mayHold := func(file *tree.File) bool { return manifest.One("", file.Text).MayHold(words...) }
	var units []*render.Unit
	switch {
	case !slices.ContainsFunc(d.inputs(), mayHold):
	case d.plan != nil && !d.plan.IsComponent():
		units = []*render.Unit{d.newUnit()}
		units[0].Output = d.plan.BuildOnly(ctx, d.target, keep)
		// What is left out may be what the rest needs.
		if units[0].Failed() {
			units[0].Output = d.plan.Build(ctx, d.target)
		}
	default:
		units = d.render(ctx, d.input, d.target)
	}
	for _, unit := range units {
		unit.Documents = slices.DeleteFunc(unit.Documents, func(document *render.Document) bool { return !keep(document) })
	}
	return units
}
