package vpa

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	v1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/qos"
)

// Ranges puts each container's bounds and recommendation side by side, one resource at a time.
func Ranges(o *Object) []api.VPARange {
	policies := Policies(o)
	winners := Winners(policies)
	containers := map[string]v1.RecommendedContainerResources{}
	for name := range winners {
		containers[name] = v1.RecommendedContainerResources{}
	}
	for _, recommendation := range recommendations(o) {
		containers[recommendation.ContainerName] = recommendation
	}
	var ranges []api.VPARange
	for _, name := range slices.Sorted(maps.Keys(containers)) {
		r := containers[name]
		lists := map[string]corev1.ResourceList{"lowerBound": r.LowerBound, "target": r.Target, "upperBound": r.UpperBound, "uncappedTarget": r.UncappedTarget}
		if policy := PolicyFor(policies, winners, name); policy != nil {
			lists["minAllowed"], lists["maxAllowed"] = policy.MinAllowed, policy.MaxAllowed
		}
		for _, resource := range Scalable {
			amounts := map[string]api.Amount{}
			for label, list := range lists {
				if amount, ok := list[resource]; ok {
					amounts[label] = qos.Amount(amount)
				}
			}
			if len(amounts) > 0 {
				ranges = append(ranges, api.VPARange{Container: name, Resource: string(resource), Amounts: amounts})
			}
		}
	}
	return ranges
}

// PolicyFor returns the policy that applies to a container, or nil.
func PolicyFor(policies []v1.ContainerResourcePolicy, winners map[string]int, container string) *v1.ContainerResourcePolicy {
	for _, name := range []string{container, v1.DefaultContainerResourcePolicy} {
		if i, ok := winners[name]; ok {
			return &policies[i]
		}
	}
	return nil
}
