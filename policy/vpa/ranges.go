package vpa

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	v1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"
	upstream "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/utils/vpa"
)

// Range is one resource of one container.
type Range struct {
	Container string
	Resource  corev1.ResourceName
	// Amounts are by the name of their field, such as minAllowed or target.
	Amounts map[string]resource.Quantity
}

// Ranges puts each container's bounds and recommendation side by side, one resource at a time.
func Ranges(o *Object) []Range {
	containers := map[string]v1.RecommendedContainerResources{}
	for _, policy := range Policies(o) {
		containers[policy.ContainerName] = v1.RecommendedContainerResources{}
	}
	for _, recommendation := range Recommendations(o) {
		containers[recommendation.ContainerName] = recommendation
	}
	var ranges []Range
	for _, name := range slices.Sorted(maps.Keys(containers)) {
		r := containers[name]
		lists := map[string]corev1.ResourceList{"lowerBound": r.LowerBound, "target": r.Target, "upperBound": r.UpperBound, "uncappedTarget": r.UncappedTarget}
		if policy := upstream.GetContainerResourcePolicy(name, o.Spec.ResourcePolicy); policy != nil {
			lists["minAllowed"], lists["maxAllowed"] = policy.MinAllowed, policy.MaxAllowed
		}
		for _, scalable := range Scalable {
			amounts := map[string]resource.Quantity{}
			for label, list := range lists {
				if amount, ok := list[scalable]; ok {
					amounts[label] = amount
				}
			}
			if len(amounts) > 0 {
				ranges = append(ranges, Range{name, scalable, amounts})
			}
		}
	}
	return ranges
}
