package argocd

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

func (a *application) addRemoteChart(ctx context.Context, source render.Field) {
	repository := strings.TrimSuffix(source.String("repoURL"), "/")
	// A registry is written with no scheme.
	if !strings.Contains(repository, "://") {
		repository = "oci://" + repository
	}
	ref := remote.Chart{Repository: repository, Name: source.String("chart"), Version: source.String("targetRevision")}
	pulled := a.Session.Pull(ctx, ref, source.At("chart"), &a.unit.Output)
	if pulled != nil {
		a.addChart(ctx, source, helm.Load(ctx, a.Session, pulled.View(), ".", source.At("chart")), pulled.View(), ".")
		return
	}
	// The values files in this repository are the chart's all the same, and no manifests.
	var unused render.Output
	for file := range source.At("helm.valueFiles").Items() {
		if strings.HasPrefix(file.String(""), "$") {
			a.valuesFile(ctx, source, file, nil, "", &unused)
		}
	}
	a.unit.Inputs = append(a.unit.Inputs, unused.Inputs...)
}

// addChart takes the values in Argo CD's order: files, then values or valuesObject, then parameters.
func (a *application) addChart(ctx context.Context, source render.Field, chart *helm.Chart, view tree.View, folder string) {
	spec := source.At("helm")
	release := helm.Release{
		Name: cmp.Or(spec.String("releaseName"), a.Object.Name), NameField: a.At("metadata.name"),
		Namespace: cmp.Or(spec.String("namespace"), a.unit.Namespace), Target: a.Target,
		SkipCRDs: spec.Is("skipCrds"), SkipSchema: spec.Is("skipSchemaValidation"), SkipTests: true, Variables: a.IsUnknown(spec),
	}
	if spec.At("releaseName").IsSet() {
		release.NameField = spec.At("releaseName")
	}
	release.Target.Version = cmp.Or(spec.String("kubeVersion"), a.Target.Version)
	for api := range spec.At("apiVersions").Items() {
		release.Target.BuiltIn = append(slices.Clip(release.Target.BuiltIn), api.String(""))
	}
	var gathered render.Output
	for file := range spec.At("valueFiles").Items() {
		values, isAtHand := a.valuesFile(ctx, source, file, view, folder, &gathered)
		if release.Values = append(release.Values, values...); !isAtHand {
			release.AddUnknownValues()
		}
	}
	if object := spec.At("valuesObject"); object.Value().Is(manifest.Map) {
		release.Values = append(release.Values, helm.Values{Field: object})
	} else {
		release.Values = append(release.Values, helm.ValuesIn(ctx, spec.At("values").Embedded(spec.String("values"), false), &gathered)...)
	}
	for parameter := range spec.At("parameters").Items() {
		assignment := helm.Assign(parameter.String("name"), a.expand(source, parameter.String("value")))
		release.Values = append(release.Values, helm.Values{Field: parameter.At("value"), Assignment: assignment, AsString: parameter.Is("forceString")})
	}
	for parameter := range spec.At("fileParameters").Items() {
		file, err := view.Open(path.Join(folder, parameter.String("path")))
		if err != nil {
			release.AddUnknownValues()
			continue
		}
		gathered.Inputs = append(gathered.Inputs, file)
		release.Values = append(release.Values, helm.Values{Field: parameter.At("path"), Assignment: helm.AssignText(parameter.String("name"), string(file.Text)), AsString: true})
	}
	a.unit.IsChart = true
	a.unit.Add(gathered)
	if gathered.Failed() {
		a.unit.Inputs = append(a.unit.Inputs, chart.Inputs()...)
		return
	}
	a.unit.Add(chart.Render(ctx, release))
}

// valuesFile takes a path that is relative to the chart, to the repository, or to another source's $ref.
func (a *application) valuesFile(ctx context.Context, source, file render.Field, view tree.View, folder string, out *render.Output) (values []helm.Values, isAtHand bool) {
	name := file.String("")
	first, rest, _ := strings.Cut(name, "/")
	switch {
	case strings.Contains(name, "://"):
		out.Skip(file.Where(ctx), finding.Unsupported.Because("the values file %s is not in a repository", remote.Redact(name)))
		return nil, false
	case strings.HasPrefix(first, "$") && !strings.Contains(first, "ARGOCD_"):
		sources := Sources(a.Field)
		i := slices.IndexFunc(sources, func(other render.Field) bool { return "$"+other.String("ref") == first })
		if i < 0 {
			out.Fail(file.Where(ctx), render.Errorf("no source of this Application has the ref %s", first[1:]))
			return nil, true
		}
		if view = a.repository(ctx, a.Deployment, sources[i], sources[i].String("targetRevision"), out, rest, path.Dir(rest)); view == nil {
			return nil, false
		}
		name = rest
	case first == "":
		name = rest
	default:
		name = path.Join(folder, name)
	}
	name = path.Join(".", a.expand(source, name))
	if source.Is("helm.ignoreMissingValueFiles") && !tree.Exists(view, name) {
		return nil, true
	}
	return helm.ValuesFrom(ctx, a.Session, view, name, file, out), true
}

// expand fills in Argo CD's build environment. Any other name is empty there.
func (a *application) expand(source render.Field, text string) string {
	const someCommit = "abcdef0123456789abcdef0123456789abcdef01"
	environment := map[string]string{
		"$": "$", "KUBE_VERSION": a.Target.Version,
		"ARGOCD_APP_NAME": a.Object.Name, "ARGOCD_APP_NAMESPACE": a.unit.Namespace, "ARGOCD_APP_PROJECT_NAME": a.String("spec.project"),
		"ARGOCD_APP_REVISION": someCommit, "ARGOCD_APP_REVISION_SHORT": someCommit[:7], "ARGOCD_APP_REVISION_SHORT_8": someCommit[:8],
		"ARGOCD_APP_SOURCE_PATH": source.String("path"), "ARGOCD_APP_SOURCE_REPO_URL": source.String("repoURL"),
		"ARGOCD_APP_SOURCE_TARGET_REVISION": source.String("targetRevision"),
	}
	return os.Expand(text, func(name string) string {
		if value, known := environment[name]; known || a.Parent.Deployer != render.NoDeployer {
			return value
		}
		return "${" + name + "}"
	})
}
