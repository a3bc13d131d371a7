package source

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/parallel"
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
