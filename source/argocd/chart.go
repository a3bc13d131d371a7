package argocd

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/render"
)

func (a *application) addRemoteChart(ctx context.Context, written render.Field) {
	repository := strings.TrimSuffix(written.String("repoURL"), "/")
	// A registry is written with no scheme.
	if !strings.Contains(repository, "://") {
		repository = "oci://" + repository
	}
	s := &source{application: a, written: written, folder: "."}
	ref := remote.Chart{Repository: repository, Name: written.String("chart"), Version: written.String("targetRevision")}
	if pulled := a.Session.Pull(ctx, ref, written.At("chart"), &a.unit.Output); pulled != nil {
		s.view = pulled.View()
		s.addChart(ctx, helm.Load(ctx, a.Session, s.view, ".", written.At("chart")))
		return
	}
	// The values files in this repository can be read without the chart, and are no manifests.
	s.addValueFiles(ctx, &helm.Release{}, &a.unit.Output)
}

// addChart follows helmTemplate. The values are in order: files, then values or valuesObject, then parameters.
func (s *source) addChart(ctx context.Context, chart *helm.Chart) {
	release := helm.Release{
		Name: cmp.Or(s.text("helm.releaseName"), s.Object.Name), NameField: s.At("metadata.name"),
		Namespace: cmp.Or(s.text("helm.namespace"), s.unit.Namespace), Target: s.target("helm"),
		SkipCRDs: s.isOn("helm.skipCrds"), SkipSchema: s.isOn("helm.skipSchemaValidation"),
		// Argo CD never applies Helm's tests.
		SkipTests: true,
	}
	if s.text("helm.releaseName") != "" {
		release.NameField = s.setting("helm.releaseName")
	}
	var gathered render.Output
	s.addValueFiles(ctx, &release, &gathered)
	if object := s.setting("helm.valuesObject"); object.Value().Is(manifest.Map) {
		release.Values = append(release.Values, helm.Values{Field: object})
	} else {
		text := s.setting("helm.values")
		release.Values = append(release.Values, helm.ValuesIn(ctx, text.Embedded(text.String(""), false), &gathered)...)
	}
	s.addParameters(ctx, &release, &gathered)
	release.Variables = s.leavesVariable(s.setting("helm")) || s.leavesVariable(s.Spec("destination")) ||
		s.MayHavePlaceholders() && slices.ContainsFunc(release.Values, func(v helm.Values) bool { return strings.Contains(v.Assignment, "${") })

	s.unit.IsChart = true
	s.unit.Add(gathered)
	if gathered.Failed() {
		s.unit.Inputs = append(s.unit.Inputs, chart.Inputs()...)
		return
	}
	s.unit.Add(chart.Render(ctx, release))
}

// addParameters keeps Helm's order: --set, then --set-string, then --set-file.
func (s *source) addParameters(ctx context.Context, release *helm.Release, out *render.Output) {
	for _, asString := range []bool{false, true} {
		for parameter := range s.setting("helm.parameters").Items() {
			if parameter.Is("forceString") == asString {
				assignment := helm.Assign(parameter.String("name"), s.expand(parameter.String("value")))
				release.Values = append(release.Values, helm.Values{
					Field: parameter.At("value"), Assignment: assignment, AsString: asString, StringHint: "Add forceString: true to this parameter.",
				})
			}
		}
	}
	for parameter := range s.setting("helm.fileParameters").Items() {
		named := parameter.At("path")
		view, name := s.locate(ctx, named, out)
		if view == nil {
			release.AddUnknownValues()
			continue
		}
		file, err := view.Open(name)
		if err != nil {
			out.Fail(named.Where(ctx), render.Errorf("cannot read %s: %v", view.NameOf(name), err))
			continue
		}
		out.Inputs = append(out.Inputs, file)
		release.Values = append(release.Values, helm.Values{Field: named, Assignment: helm.AssignText(parameter.String("name"), string(file.Text)), AsString: true})
	}
}
