package flux

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// renderRelease follows helm-controller.
func (c *Cluster) renderRelease(ctx context.Context, d render.Deployment) *render.Unit {
	unit := newUnit(d, render.FluxHelmRelease)
	unit.IsChart, unit.Prunes, unit.Namespace = true, true, cmp.Or(d.String("spec.targetNamespace"), d.Namespace())
	release := c.install(ctx, d, unit)
	// What is not at hand, or values that are not known, may bring more objects.
	if len(unit.Problems) > 0 || release.UnknownBelow > 0 || release.Variables {
		for renderer := range d.Spec("postRenderers").Items() {
			unit.MayMatch(renderer.At("kustomize.patches"))
		}
	}
	return unit
}

func (c *Cluster) install(ctx context.Context, d render.Deployment, unit *render.Unit) (release helm.Release) {
	out := &unit.Output
	switch {
	case d.Node.Has("sops"):
		out.Skip(d.At("spec").Where(ctx), finding.UnknownValue.Because("%s is encrypted, so what it installs is not known", d.Label()))
		return release
	case d.IsUnknown(d.Spec("chart"), d.Spec("chartRef"), d.At("metadata.name"), d.Spec("releaseName")):
		out.Skip(d.At("spec").Where(ctx), unknownField(d.Label()))
		return release
	}
	chart, values := c.chartOf(ctx, d, out)
	if chart == nil {
		return release
	}
	release = helm.Release{
		Name: releaseName(d), NameField: d.At("metadata.name"), Namespace: unit.Namespace, Values: values, Target: c.Target,
		SkipCRDs: d.String("spec.install.crds") == "Skip" || d.Is("spec.install.skipCRDs"), SkipTests: !d.Is("spec.test.enable"),
		SkipHooks: d.Is("spec.install.disableHooks"), SkipSchema: d.Is("spec.install.disableSchemaValidation"), IsStored: true,
		Variables: leavesVariable(d, d.Spec("targetNamespace")) || leavesVariable(d, d.At("metadata.namespace")),
	}
	if d.Spec("releaseName").IsSet() {
		release.NameField = d.Spec("releaseName")
	}
	c.addValues(ctx, d, &release, out)
	if out.Failed() {
		out.Inputs = append(out.Inputs, chart.Inputs()...)
		return release
	}
	out.Add(c.withUnknownVariables(ctx, d, chart, release))
	return release
}

// releaseName follows GetReleaseName and ShortenName.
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

// postRender follows BuildPostRenderers.
func (c *Cluster) postRender(ctx context.Context, d render.Deployment, out *render.Output) {
	var rounds []kustomize.Edits
	for renderer := range d.Spec("postRenderers").Items() {
		spec := renderer.At("kustomize")
		rounds = append(rounds, kustomize.Edits{Entry: spec, Patches: spec.At("patches"), Images: kustomize.ImagesIn(spec.At("images"))})
	}
	if common := d.Spec("commonMetadata"); common.IsSet() {
		rounds = append(rounds, kustomize.Edits{Entry: common, Labels: common.At("labels"), OwnAnnotations: common.At("annotations")})
	}
	if len(rounds) == 0 {
		return
	}
	var untouched []*render.Document
	out.Documents = slices.DeleteFunc(out.Documents, func(document *render.Document) bool {
		isUntouched := document.CreatedOnly || d.String("spec.postRenderStrategy") == "nohooks" && isHook(document)
		if isUntouched {
			untouched = append(untouched, document)
		}
		return isUntouched
	})
	for _, edits := range rounds {
		if len(out.Documents) > 0 {
			edits.Documents, out.Documents = out.Documents, nil
			out.Add(kustomize.NewPlan(ctx, c.Session, &tree.Composed{}, ".", edits).Build(ctx, c.Target))
		}
	}
	out.Documents = append(untouched, out.Documents...)
}

func isHook(document *render.Document) bool {
	for object := range document.Objects(helm.HookAnnotation) {
		return object.At("metadata.annotations").Key(helm.HookAnnotation).IsSet()
	}
	return false
}
