package sanitize

import (
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/policy/decode"
)

const affinityAnnotation = "scheduler.alpha.kubernetes.io/affinity"

var affinityDecoder decode.Decoder

// moveAffinity fills each section that the spec lacks from the annotation, which nothing reads any more.
func moveAffinity(e *edit) {
	annotation, target := e.template.to("metadata", "annotations", affinityAnnotation), e.template.to("spec", "affinity")
	if !e.hasPod || !e.Has(annotation...) {
		return
	}
	text := jsontext.Value(e.Text(annotation...))
	if err := text.Compact(); err != nil || text.Kind() != '{' {
		e.warn(annotation, "the annotation is not a JSON object, so it was left as it is")
		return
	}
	if found := affinityDecoder.Into(&corev1.Affinity{}, decode.Input{JSON: text}).Findings; len(found) > 0 {
		e.warn(annotation, "the annotation is no affinity, so it was left as it is: %s: %s", found[0].Field, found[0].Message)
		return
	}
	isSet := func(p path) bool { return e.Has(p...) && e.Literal(p...) != "null" }
	if !e.IsMap(e.template.to("spec")...) || isSet(target) && !e.IsMap(target...) {
		e.warn(annotation, "the pod's spec or affinity is not a map, so the annotation was left as it is")
		return
	}
	var sections map[string]json.RawMessage
	_ = json.Unmarshal(text, &sections) // it has just decoded as an Affinity
	const reason = "from the legacy annotation"
	var err error
	for _, name := range []string{"nodeAffinity", "podAffinity", "podAntiAffinity"} {
		switch section := sections[name]; {
		case section == nil || string(section) == "null" || err != nil:
		case !isSet(target):
			if err = e.add(target, text, reason); err == nil {
				sections = nil
			}
		case isSet(target.to(name)):
			e.warn(target.to(name), "the spec's %s wins, so the annotation's was dropped", name)
		default:
			err = e.add(target.to(name), section, reason)
		}
	}
	if err != nil {
		e.warn(annotation, "the annotation was left as it is: %v", err)
		return
	}
	e.remove(annotation, "the spec holds the affinity")
}
