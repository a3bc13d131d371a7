package lint

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/vpa"
)

type limits struct{ items []corev1.LimitRangeItem }

func vpaLimitRange(o *Object, v *vertical) []finding.Finding {
	var found []finding.Finding
	for _, limitRange := range o.LimitRanges {
		known, isSound := limitRange.facts.(*limits)
		if !isSound {
			continue
		}
		for _, bounds := range known.items {
			if bounds.Type == corev1.LimitTypeContainer {
				found = append(found, outsideBounds(v, limitRange, bounds)...)
			}
		}
	}
	return found
}

func outsideBounds(v *vertical, limitRange *Object, bounds corev1.LimitRangeItem) []finding.Finding {
	var found []finding.Finding
	for i, policy := range vpa.Policies(v.Object) {
		for _, resource := range vpa.Scalable {
			least, hasLeast := policy.MinAllowed[resource]
			if highest, ok := bounds.Max[resource]; ok && hasLeast && least.Cmp(highest) > 0 {
				found = append(found, limitRange.relate(warn(finding.VPALimitRange, vpa.PolicyPath(i).Child("minAllowed").Key(string(resource)),
					"%s allows a container at most %s of %s", limitRange, highest.String(), resource)))
			}
			most, hasMost := policy.MaxAllowed[resource]
			if lowest, ok := bounds.Min[resource]; ok && hasMost && most.Cmp(lowest) < 0 {
				found = append(found, limitRange.relate(warn(finding.VPALimitRange, vpa.PolicyPath(i).Child("maxAllowed").Key(string(resource)),
					"%s demands at least %s of %s for a container", limitRange, lowest.String(), resource)))
			}
		}
	}
	return found
}
