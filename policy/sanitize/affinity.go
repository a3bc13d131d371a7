package sanitize

import (
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/manifest"
)

const affinityAnnotation = "scheduler.alpha.kubernetes.io/affinity"

var affinityDecoder decode.Decoder

// moveAffinity fills each section that the spec lacks from the annotation, which nothing reads any more.
func moveAffinity(c *cleaning) {
	annotation, target := c.template.Join("metadata.annotations").Key(affinityAnnotation), c.template.Join("spec.affinity")
	if !c.hasPod || !c.Has(annotation) {
		return
	}
	text := jsontext.Value(c.Text(annotation))
	if err := text.Compact(); err != nil || text.Kind() != '{' {
		c.warn(annotation, "the annotation is not a JSON object, so it was left as it is")
		return
	}
	if found := affinityDecoder.Into(&corev1.Affinity{}, manifest.Content{JSON: text}).Findings; len(found) > 0 {
		c.warn(annotation, "the annotation is no affinity, so it was left as it is: %s: %s", found[0].Field, found[0].Message)
		return
	}
	if !c.At(target.Parent()).Is(manifest.Map) || c.isSet(target) && !c.At(target).Is(manifest.Map) {
		c.warn(annotation, "the pod's spec or affinity is not a map, so the annotation was left as it is")
		return
	}
	var sections map[string]json.RawMessage
	_ = json.Unmarshal(text, &sections) // it has just decoded as an Affinity
	const reason = "from the legacy annotation"
	var err error
	for _, name := range []string{"nodeAffinity", "podAffinity", "podAntiAffinity"} {
		switch section := sections[name]; {
		case section == nil || string(section) == "null" || err != nil:
		case !c.isSet(target):
			if err = c.add(target.Parent(), "affinity", text, reason); err == nil {
				sections = nil
			}
		case c.isSet(target.Child(name)):
			c.warn(target.Child(name), "the spec's %s wins, so the annotation's was dropped", name)
		default:
			err = c.add(target, name, section, reason)
		}
	}
	if err != nil {
		c.warn(annotation, "the annotation was left as it is: %v", err)
		return
	}
	c.remove(annotation, "the spec holds the affinity")
}
