package lint

import (
	"slices"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/vpa"
)

func (x *Index) vpaAndHPA(o *Object, v *vertical) []finding.Finding {
	if !v.acts() {
		return nil
	}
	isControlled := func(metric resourceMetric) bool {
		containers := []string{metric.container}
		if targets := x.all(named(v.target.in(o))); metric.container == "" && len(targets) > 0 {
			if w, ok := targets[0].facts.(*workload); ok {
				containers = w.containers
			}
		}
		return slices.Contains(vpa.Scalable, metric.resource) &&
			slices.ContainsFunc(containers, func(name string) bool { return vpa.Controls(v.Object, name, metric.resource) })
	}
	var found []finding.Finding
	others, _ := x.find(targeting(v.target.in(o)))
	for _, other := range others {
		h, isHorizontal := other.facts.(*horizontal)
		if !isHorizontal {
			continue
		}
		if i := slices.IndexFunc(h.metrics, isControlled); i >= 0 {
			found = append(found, other.relate(warn(finding.VPAAndHPA, "spec.targetRef", "%s also scales this workload on %s", other, h.metrics[i].resource)))
		}
	}
	return found
}
