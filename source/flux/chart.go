package flux

import (
	"context"
	"path"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// chartOf returns a release's chart with the values that it is packaged with. The chart is nil if it is not at hand.
func (c *Cluster) chartOf(ctx context.Context, d render.Deployment, out *render.Output) (*helm.Chart, []helm.Values) {
	named := d.Spec("chartRef")
	if !named.IsSet() {
		return c.chartBySpec(ctx, d, d.Spec("chart.spec"), out)
	}
	if named.String("kind") == externalArtifact {
		return c.generatedChart(ctx, d, named, out)
	}
	switch source, isKnown := c.source(d, named); {
	case !isKnown:
		c.skipAbsent(ctx, d, named, out)
	case source.IsUnknown(source.Spec("url"), source.Spec("ref"), source.Spec("chart"), source.Spec("version")):
		out.Skip(source.At("spec").Where(ctx), unknownField(source.Label()))
	case source.Object.Kind == "HelmChart":
		return c.chartBySpec(ctx, source, source.At("spec"), out)
	case source.Object.Kind == "OCIRepository":
		return helm.LoadRemote(ctx, c.Session, artifactRef(source), source.Spec("url"), out), nil
	}
	return nil, nil
}

func (c *Cluster) generatedChart(ctx context.Context, d render.Deployment, named render.Field, out *render.Output) (*helm.Chart, []helm.Values) {
	view := c.generatedFiles(ctx, d, named, out)
	if view == nil {
		return nil, nil
	}
	var values []helm.Values
	folder := helm.TopFolder(view)
	for name, files := range mergedInto(view) {
		if name != path.Join(folder, helm.ValuesFile) {
			out.Skip(named.Where(ctx), finding.Unsupported.Because("the copy strategy Merge is followed only for the chart's own %s", helm.ValuesFile))
			return nil, nil
		}
		for _, file := range files {
			values = append(values, helm.ValuesOf(ctx, c.Session, file, out)...)
		}
	}
	return helm.Load(ctx, c.Session, view, folder, named.At("name")), values
}

// chartBySpec takes the spec of a HelmChart, or the template of one.
func (c *Cluster) chartBySpec(ctx context.Context, d render.Deployment, spec render.Field, out *render.Output) (*helm.Chart, []helm.Values) {
	named, source := spec.At("chart"), spec.At("sourceRef")
	// Without these, it is for the schema to say what is wrong.
	if named.String("") == "" || source.String("name") == "" {
		return nil, nil
	}
	var view tree.View
	folder := inArtifact(named.String(""))
	if source.String("kind") == "HelmRepository" {
		view, folder = c.pullChart(ctx, d, spec, out), "."
	} else {
		view = c.files(ctx, d, source, out, folder)
	}
	if view == nil || !strings.HasSuffix(folder, ".tgz") && !render.RequireFolder(ctx, view, folder, named, out) {
		return nil, nil
	}
	defaults := path.Join(folder, helm.ValuesFile)
	var values []helm.Values
	packaged, isFirst := view, true
	for file := range spec.At("valuesFiles").Items() {
		name := inArtifact(file.String(""))
		exists := tree.Exists(view, name)
		if !exists && spec.Is("ignoreMissingValuesFiles") {
			continue
		}
		// The files take the place of the chart's defaults, which count only if they are listed.
		if isFirst && exists && tree.Exists(view, defaults) {
			packaged = &replaced{view, defaults, name}
		} else {
			values = append(values, helm.ValuesFrom(ctx, c.Session, view, name, file, out)...)
		}
		isFirst = false
	}
	return helm.Load(ctx, c.Session, packaged, folder, named), values
}

func (c *Cluster) pullChart(ctx context.Context, d render.Deployment, spec render.Field, out *render.Output) tree.View {
	switch source, isKnown := c.source(d, spec.At("sourceRef")); {
	case !isKnown:
		c.skipAbsent(ctx, d, spec.At("sourceRef"), out)
	case source.IsUnknown(source.Spec("url")):
		out.Skip(source.Spec("url").Where(ctx), unknownField(source.Label()))
	default:
		chart := remote.Chart{Repository: strings.TrimSuffix(source.String("spec.url"), "/"), Name: spec.String("chart"), Version: spec.String("version")}
		if pulled := c.Session.Pull(ctx, chart, spec.At("chart"), out); pulled != nil {
			return pulled.View()
		}
	}
	return nil
}

// replaced is a view in which one file stands in for another.
type replaced struct {
	tree.View
	name, by string
}

func (r *replaced) Open(name string) (*tree.File, error) {
	if name == r.name {
		name = r.by
	}
	return r.View.Open(name)
}
