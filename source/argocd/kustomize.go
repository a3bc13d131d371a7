package argocd

import (
	"context"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/render"
)

// addKustomization follows Build of util/kustomize.
func (s *source) addKustomization(ctx context.Context) {
	expanded := func(field render.Field) render.Field {
		return field.Rewritten(func(text string) any { return s.expand(text) })
	}
	edits := kustomize.Edits{
		Entry: s.written.At("path"), RootOnly: !s.Settings.LoadsAnyFile,
		Namespace: s.setting("kustomize.namespace"), NamePrefix: s.setting("kustomize.namePrefix"), NameSuffix: s.setting("kustomize.nameSuffix"),
		Patches: s.setting("kustomize.patches"), Replicas: s.setting("kustomize.replicas"),
		Components: s.setting("kustomize.components"), IgnoreMissingComponents: s.isOn("kustomize.ignoreMissingComponents"),
		Labels: expanded(s.setting("kustomize.commonLabels")), Annotations: s.setting("kustomize.commonAnnotations"),
		InSelectors: !s.isOn("kustomize.labelWithoutSelector"), InTemplates: s.isOn("kustomize.labelIncludeTemplates"),
	}
	if s.isOn("kustomize.commonAnnotationsEnvsubst") {
		edits.Annotations = expanded(edits.Annotations)
	}
	for image := range s.setting("kustomize.images").Items() {
		edits.Images = append(edits.Images, kustomize.Image{Image: parseImage(s.expand(image.String(""))), Field: image})
	}
	out := kustomize.NewPlan(ctx, s.Session, s.view, s.folder, edits).Build(ctx, s.target("kustomize"))
	if settings := s.setting("kustomize"); s.leavesVariable(settings) {
		out.MarkUnknownVariables(s.expand(string(settings.Value().JSON())))
	}
	s.unit.Add(out)
}

// parseImage reads [old=]name[:tag][@digest], as kustomize edit set image does.
func parseImage(text string) (image types.Image) {
	old, text, renames := strings.Cut(text, "=")
	if !renames {
		text = old
	}
	text, image.Digest, _ = strings.Cut(text, "@")
	if colon := strings.LastIndex(text, ":"); colon > strings.LastIndex(text, "/") {
		text, image.NewTag = text[:colon], text[colon+1:]
	}
	image.Name = text
	if renames {
		image.Name, image.NewName = old, text
	}
	return image
}
