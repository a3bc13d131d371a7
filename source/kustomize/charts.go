package kustomize

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/render"
)

// inflation is an entry of helmCharts. Kustomize would run the helm program for it, so it is rendered before the build.
type inflation struct {
	chart   *helm.Chart
	release helm.Release
	args    types.HelmChart
}

func (p *Plan) addCharts(ctx context.Context, l *layer, k types.Kustomization, own render.Field) {
	home := types.HelmDefaultHome
	if k.HelmGlobals != nil {
		home = cmp.Or(k.HelmGlobals.ChartHome, home)
	}
	for i, args := range k.HelmCharts {
		field := own.At("helmCharts").Key(strconv.Itoa(i))
		chart := p.findChart(ctx, l, home, args, field)
		if chart == nil {
			p.lacksObjects = true
			continue
		}
		p.planned.Inputs = append(p.planned.Inputs, chart.Inputs()...)
		release := helm.Release{
			Name: args.ReleaseName, Namespace: cmp.Or(args.Namespace, l.namespace()), Values: p.chartValues(ctx, l, args, field),
			SkipCRDs: !args.IncludeCRDs, SkipHooks: args.SkipHooks, SkipTests: args.SkipTests,
		}
		if args.ReleaseName != "" {
			release.NameField = field.At("releaseName")
		}
		p.addDocuments(l, "resources", &resource{chart: &inflation{chart, release, args}}, field)
	}
	if len(k.HelmChartInflationGenerator) > 0 {
		p.lacksObjects = true
		p.planned.Skip(own.At("helmChartInflationGenerator").Where(ctx), finding.Unsupported.Because("helmChartInflationGenerator is deprecated, and only helmCharts is rendered"))
	}
}

// namespace is the nearest that a kustomization sets, from this layer outwards.
func (l *layer) namespace() string {
	for ; l != nil; l = l.parent {
		if l.settings.Namespace != "" {
			return l.settings.Namespace
		}
	}
	return ""
}

func (p *Plan) findChart(ctx context.Context, l *layer, home string, args types.HelmChart, field render.Field) *helm.Chart {
	name := path.Join(home, args.Name)
	if args.Repo != "" && args.Version != "" {
		name = path.Join(home, args.Name+"-"+args.Version, args.Name)
	}
	if args.Repo != "" && !helm.IsChart(l.view, path.Join(l.folder, name)) {
		ref := remote.Chart{Repository: strings.TrimSuffix(args.Repo, "/"), Name: args.Name, Version: args.Version}
		return helm.LoadRemote(ctx, p.session, ref, field.At("name"), &p.planned)
	}
	folder, _, ok := p.locate(ctx, l, name, field.At("name"))
	if !ok {
		return nil
	}
	return helm.Load(ctx, p.session, l.view, folder, field.At("name"))
}

func (p *Plan) chartValues(ctx context.Context, l *layer, args types.HelmChart, field render.Field) []helm.Values {
	fromFile := func(name render.Field) []helm.Values {
		if !name.IsSet() {
			return nil
		}
		if file := p.load(ctx, l, name.String(""), name); file != nil {
			return helm.ValuesOf(ctx, p.session, file, &p.planned)
		}
		return nil
	}
	values := fromFile(field.At("valuesFile"))
	if inline := field.At("valuesInline"); inline.IsSet() {
		switch args.ValuesMerge {
		case "merge":
			values = slices.Insert(values, 0, helm.Values{Field: inline})
		case "replace":
			values = []helm.Values{{Field: inline}}
		default:
			values = append(values, helm.Values{Field: inline})
		}
	}
	for name := range field.At("additionalValuesFiles").Items() {
		values = append(values, fromFile(name)...)
	}
	return values
}

func (i *inflation) render(ctx context.Context, target render.Target) render.Output {
	release := i.release
	release.Target = target
	release.Target.Version = cmp.Or(i.args.KubeVersion, target.Version)
	release.Target.BuiltIn = slices.Concat(target.BuiltIn, i.args.ApiVersions)
	return i.chart.Render(ctx, release)
}
