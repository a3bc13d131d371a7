package flux

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// renderRelease follows helm-controller.
func (c *Cluster) renderRelease(ctx context.Context, d render.Deployment) *render.Unit {
	unit := d.NewUnit(render.FluxHelmRelease)
	unit.IsChart, unit.Prunes, unit.Namespace = true, true, cmp.Or(d.String("spec.targetNamespace"), d.Namespace())
	out := &unit.Output
	if d.IsUnknown(d.Spec("chart")) || d.IsUnknown(d.Spec("chartRef")) || d.IsUnknown(d.At("metadata.name")) {
		out.Skip(d.At("spec").Where(ctx), unknownField(d.Label()))
		return unit
	}
	chart, values := c.chartOf(ctx, d, out)
	if chart == nil {
		return unit
	}
	release := helm.Release{
		Name: releaseName(d), NameField: d.At("metadata.name"), Namespace: unit.Namespace, Values: values, Target: c.Target,
		SkipCRDs: d.String("spec.install.crds") == "Skip" || d.Is("spec.install.skipCRDs"), SkipTests: !d.Is("spec.test.enable"),
		SkipHooks: d.Is("spec.install.disableHooks"), SkipSchema: d.Is("spec.install.disableSchemaValidation"),
		Variables: d.IsUnknown(d.Spec("values")), IsStored: true,
	}
	if d.Spec("releaseName").IsSet() {
		release.NameField = d.Spec("releaseName")
	}
	c.addValues(ctx, d, &release, out)
	if out.Failed() {
		out.Inputs = append(out.Inputs, chart.Inputs()...)
		return unit
	}
	out.Add(chart.Render(ctx, release))
	c.postRender(ctx, d, out)
	return unit
}

// releaseName follows GetReleaseName, and shortens a name as helm-controller does.
func releaseName(d render.Deployment) string {
	const longest, hashLength = 53, 12
	name := d.Object.Name
	if target := d.String("spec.targetNamespace"); target != "" {
		name = target + "-" + name
	}
	name = cmp.Or(d.String("spec.releaseName"), name)
	if len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%s-%.*x", name[:longest-hashLength-1], hashLength/2, sha256.Sum256([]byte(name)))
}

// chartOf returns the release's chart with the values files that it is packaged with. The chart is nil if it is not at hand.
func (c *Cluster) chartOf(ctx context.Context, d render.Deployment, out *render.Output) (*helm.Chart, []helm.Values) {
	named := d.Spec("chartRef")
	if !named.IsSet() {
		return c.chartBySpec(ctx, d, d.Spec("chart.spec"), out)
	}
	ref := referenceIn(named, d.Namespace())
	source, isKnown := c.source(ref)
	switch {
	case ref.kind == "HelmChart" && isKnown:
		return c.chartBySpec(ctx, source, source.At("spec"), out)
	case ref.kind == "OCIRepository" && isKnown && !source.IsUnknown(source.At("spec")):
		return helm.LoadRemote(ctx, c.Session, artifactRef(source), source.Spec("url"), out), nil
	}
	if view := c.files(ctx, d, named, ref, out); view != nil {
		return helm.Load(ctx, c.Session, view, helm.TopFolder(view), named.At("name")), nil
	}
	return nil, nil
}

// chartBySpec takes the spec of a HelmChart, or the template of one.
func (c *Cluster) chartBySpec(ctx context.Context, d render.Deployment, spec render.Field, out *render.Output) (*helm.Chart, []helm.Values) {
	named, ref := spec.At("chart"), referenceIn(spec.At("sourceRef"), d.Namespace())
	if named.String("") == "" || ref.name == "" {
		return nil, nil
	}
	var view tree.View
	folder := path.Join(".", named.String(""))
	if ref.kind != "HelmRepository" {
		view = c.files(ctx, d, spec.At("sourceRef"), ref, out, folder)
	} else if source, isKnown := c.source(ref); !isKnown {
		c.skipAbsent(ctx, spec.At("sourceRef"), ref, out)
	} else if source.IsUnknown(source.Spec("url")) {
		out.Skip(source.Spec("url").Where(ctx), unknownField(source.Label()))
	} else {
		chart := remote.Chart{Repository: strings.TrimSuffix(source.String("spec.url"), "/"), Name: named.String(""), Version: spec.String("version")}
		if pulled := c.Session.Pull(ctx, chart, named, out); pulled != nil {
			view, folder = pulled.View(), "."
		}
	}
	if view == nil || !strings.HasSuffix(folder, ".tgz") && !render.RequireFolder(ctx, view, folder, named, out) {
		return nil, nil
	}
	var values []helm.Values
	for file := range spec.At("valuesFiles").Items() {
		if name := path.Join(".", file.String("")); tree.Exists(view, name) || !spec.Is("ignoreMissingValuesFiles") {
			values = append(values, helm.ValuesFrom(ctx, c.Session, view, name, file, out)...)
		}
	}
	return helm.Load(ctx, c.Session, view, folder, named), values
}

// addValues takes valuesFrom in order, then values, and then what has a targetPath, which wins over all.
func (c *Cluster) addValues(ctx context.Context, d render.Deployment, release *helm.Release, out *render.Output) {
	var assignments []helm.Values
	for from := range d.Spec("valuesFrom").Items() {
		object, found := c.objects.find(referenceIn(from, d.Namespace()))
		key, target := cmp.Or(from.String("valuesKey"), helm.ValuesFile), from.String("targetPath")
		e, hasKey := entry{}, false
		if found {
			e, hasKey = entriesOf(object)[key]
			release.Variables = release.Variables || object.Document.Unknown != render.AllKnown
		}
		switch {
		case found && !hasKey && object.At("data").Value().Len()+object.At("stringData").Value().Len() > 0:
			if !from.Is("optional") {
				out.Fail(from.At("valuesKey").Where(ctx).Through(finding.OtherObject, object.Where(ctx)), render.Errorf("%s has no key %q", object.Label(), key))
			}
		case !e.isKnown && target != "":
			release.Variables = true
			assignments = append(assignments, helm.Values{Field: from.At("targetPath"), Assignment: helm.Assign(target, "${"+key+"}"), AsString: true, Unknown: true})
		case !e.isKnown:
			release.AddUnknownValues()
		case target != "":
			assignments = append(assignments, assignment(target, e))
		default:
			for _, values := range helm.ValuesIn(ctx, e.field.Embedded(e.text, e.isSecret), out) {
				values.Secret = e.isSecret
				release.Values = append(release.Values, values)
			}
		}
	}
	if values := d.Spec("values"); values.Value().Is(manifest.Map) {
		release.Values = append(release.Values, helm.Values{Field: values})
	}
	release.Values = append(release.Values, assignments...)
}

// assignment takes a value in quotes as a string, as helm-controller does.
func assignment(target string, e entry) helm.Values {
	values := helm.Values{Field: e.field, Assignment: target + "=" + e.text, Secret: e.isSecret}
	for _, quote := range []string{`'`, `"`} {
		if len(e.text) > 1 && strings.HasPrefix(e.text, quote) && strings.HasSuffix(e.text, quote) {
			values.Assignment, values.AsString = target+"="+strings.Trim(e.text, quote), true
		}
	}
	return values
}

func (c *Cluster) postRender(ctx context.Context, d render.Deployment, out *render.Output) {
	var rounds []kustomize.Edits
	for renderer := range d.Spec("postRenderers").Items() {
		spec := renderer.At("kustomize")
		rounds = append(rounds, kustomize.Edits{Entry: spec, Patches: spec.At("patches"), Images: kustomize.ImagesIn(spec.At("images"))})
	}
	if common := d.Spec("commonMetadata"); common.IsSet() {
		rounds = append(rounds, kustomize.Edits{Entry: common, Labels: common.At("labels"), OwnAnnotations: common.At("annotations")})
	}
	for _, edits := range rounds {
		if len(out.Documents) == 0 {
			return
		}
		edits.Documents, out.Documents = out.Documents, nil
		out.Add(kustomize.NewPlan(ctx, c.Session, &tree.Composed{}, ".", edits).Build(ctx, c.Target))
	}
}
