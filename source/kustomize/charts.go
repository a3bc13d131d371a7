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
		field := setting(own, "helmCharts").Key(strconv.Itoa(i))
		chart := p.findChart(ctx, l, home, args, field)
		if chart == nil {
			p.lacksObjects = true
			continue
		}
		p.planned.Inputs = append(p.planned.Inputs, chart.Inputs()...)
		release := helm.Release{
			Name: args.ReleaseName, Namespace: cmp.Or(args.Namespace, l.namespace()), Values: p.chartValues(ctx, l, chart, args, field),
			SkipCRDs: !args.IncludeCRDs, SkipHooks: args.SkipHooks, SkipTests: args.SkipTests,
		}
		if args.ReleaseName != "" {
			release.NameField = setting(field, "releaseName")
		} else if args.NameTemplate != "" && !strings.Contains(args.NameTemplate, "{{") {
			release.Name, release.NameField = args.NameTemplate, setting(field, "nameTemplate")
		}
		p.addDocuments(l, "resources", &resource{chart: &inflation{chart, release, args}}, field)
	}
	if len(k.HelmChartInflationGenerator) > 0 {
		p.lacksObjects = true
		p.planned.Skip(setting(own, "helmChartInflationGenerator").Where(ctx), finding.Unsupported.Because("helmChartInflationGenerator is deprecated, and only helmCharts is rendered"))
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
		return helm.LoadRemote(ctx, p.session, ref, setting(field, "name"), &p.planned)
	}
	folder, _, ok := p.locate(ctx, l, name, setting(field, "name"))
	if !ok {
		return nil
	}
	return helm.Load(ctx, p.session, l.view, folder, setting(field, "name"))
}

func (p *Plan) chartValues(ctx context.Context, l *layer, chart *helm.Chart, args types.HelmChart, field render.Field) []helm.Values {
	fromFile := func(name render.Field) []helm.Values {
		if !name.IsSet() {
			return nil
		}
		if file := p.load(ctx, l, name.String(""), name); file != nil {
			return helm.ValuesOf(ctx, p.session, file, &p.planned)
		}
		return nil
	}
	values := fromFile(setting(field, "valuesFile"))
	if inline := setting(field, "valuesInline"); inline.IsSet() {
		switch args.ValuesMerge {
		case "merge":
			// The values file wins, and that is the chart's own if none is named.
			if !setting(field, "valuesFile").IsSet() {
				values = chart.Defaults()
			}
			values = slices.Insert(values, 0, helm.Values{Field: inline})
		case "replace":
			values = []helm.Values{{Field: inline}}
		default:
			values = append(values, helm.Values{Field: inline})
		}
	}
	for name := range setting(field, "additionalValuesFiles").Items() {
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
