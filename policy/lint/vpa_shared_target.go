package lint

import "github.com/kubevet/kubevet/policy/finding"

// vpaSharedTarget reports the later of two autoscalers.
func (x *Index) vpaSharedTarget(o *Object, v *vertical) []finding.Finding {
	others, _ := x.find(targeting(v.target.in(o)))
	for _, other := range others {
		if other == o || !v.acts() {
			break
		}
		if earlier, ok := other.facts.(*vertical); ok && earlier.acts() && other.ID != o.ID {
			return []finding.Finding{other.relate(warn(finding.VPASharedTarget, "spec.targetRef", "%s has the same target", other))}
		}
	}
	return nil
}
