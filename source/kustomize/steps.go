package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/render"
)

type namespaceStep struct{ setting render.Field }

func (s namespaceStep) trace(t *tracing) (render.Trail, bool) {
	isNamespace := t.last() == "namespace" || t.kind() == "Namespace" && t.field.Path() == "metadata.name"
	if t.value == "" || t.field.OnKey || !isNamespace || s.setting.String("") != t.value {
		return render.Trail{}, false
	}
	return s.setting.Trace(t.ctx, t.query), true
}

// affixStep is namePrefix or nameSuffix.
type affixStep struct {
	setting  render.Field
	isPrefix bool
}

func (s affixStep) trace(t *tracing) (render.Trail, bool) {
	affix := s.setting.String("")
	// A reference to an object follows its name.
	isName := strings.HasSuffix(strings.ToLower(t.last()), "name") && !sameScalar(t.inBase(), t.value)
	at := strings.LastIndex(t.value, affix)
	if s.isPrefix {
		at = strings.Index(t.value, affix)
	}
	if affix == "" || t.field.OnKey || !isName || at < 0 || s.isPrefix && at > 0 {
		return render.Trail{}, false
	}
	trail := s.setting.Where(t.ctx).Partly()
	rest := t.value[:at] + t.value[at+len(affix):]
	if t.query.Mends(rest) {
		return trail, true
	}
	t.value, t.passed = rest, append(t.passed, trail)
	return render.Trail{}, false
}

// labelsStep adds labels or annotations.
type labelsStep struct {
	pairs                    render.Field
	holder                   string
	inSelectors, inTemplates bool
}

func (s labelsStep) trace(t *tracing) (render.Trail, bool) {
	isOwn := len(t.field.Steps) == 3 && t.field.Steps[0] == "metadata"
	isSelector := t.parent() == "matchLabels" || t.parent() == "selector"
	reaches := t.parent() == s.holder && (isOwn || s.inTemplates) || isSelector && s.inSelectors
	pair := s.pairs.Key(t.last())
	if !reaches || !pair.Exact || !t.field.OnKey && !sameScalar(pair, t.value) {
		return render.Trail{}, false
	}
	pair.OnKey = t.field.OnKey
	return pair.Trace(t.ctx, t.query), true
}

type replicasStep struct{ entry render.Field }

func (s replicasStep) trace(t *tracing) (render.Trail, bool) {
	count := s.entry.At("count")
	if t.field.Path() != "spec.replicas" || !t.hasName(s.entry.String("name")) || !sameScalar(count, t.value) {
		return render.Trail{}, false
	}
	return count.Trace(t.ctx, t.query), true
}

// imageStep is the change to one image: the kustomization's, with the deployer's on top.
type imageStep []Image

func (s imageStep) merged() types.Image {
	image := s[0].Image
	for _, later := range s[1:] {
		image.NewName = cmp.Or(later.NewName, image.NewName)
		if later.NewTag != "" || later.Digest != "" {
			image.NewTag, image.Digest = later.NewTag, later.Digest
		}
	}
	return image
}

func (s imageStep) trace(t *tracing) (render.Trail, bool) {
	image := s.merged()
	if t.last() != "image" || t.field.OnKey || !strings.HasPrefix(t.value, cmp.Or(image.NewName, image.Name)) {
		return render.Trail{}, false
	}
	var sound []render.Trail
	for _, part := range []struct {
		field                finding.Path
		text, lead, harmless string
	}{
		{"newTag", image.NewTag, ":", ":1"}, {"tagSuffix", image.TagSuffix, "", ""}, {"digest", image.Digest, "@", ""}, {"newName", image.NewName, "", "a"},
	} {
		if part.text == "" || !strings.Contains(t.value, part.lead+part.text) {
			continue
		}
		trail := s.where(t, part.field, part.text)
		if t.query.Mends(strings.Replace(t.value, part.lead+part.text, part.harmless, 1)) {
			return trail, true
		}
		sound = append(sound, trail)
	}
	// Where no single part is to blame, the last that was set is the place, as for a tag that may not change.
	if len(sound) > 0 && (t.query.IsMendedBy == nil || image.NewName != "" && len(sound) > 1 || !t.query.Mends("a:1")) {
		return sound[0], true
	}
	t.passed = append(t.passed, sound...)
	return render.Trail{}, false
}

// where finds the entry that has given a part. Argo CD writes all parts in one string.
func (s imageStep) where(t *tracing, field finding.Path, text string) render.Trail {
	for _, image := range slices.Backward(s) {
		if at := image.Field.At(field); strings.Contains(at.Node.Scalar(""), text) {
			return at.Where(t.ctx).Partly()
		}
	}
	return s[0].Field.Where(t.ctx).Partly()
}
