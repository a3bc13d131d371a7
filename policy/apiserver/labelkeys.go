package apiserver

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// MergesLabelKeys reports whether a create copies some of the pod's labels into its selectors,
// which can make a pod invalid though its template is not.
func (c *Child) MergesLabelKeys() bool {
	pod, ok := c.Object.(*corev1.Pod)
	if !ok {
		return false
	}
	inTerm := func(t corev1.PodAffinityTerm) bool { return len(t.MatchLabelKeys)+len(t.MismatchLabelKeys) > 0 }
	inTerms := func(required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) bool {
		return slices.ContainsFunc(required, inTerm) ||
			slices.ContainsFunc(preferred, func(t corev1.WeightedPodAffinityTerm) bool { return inTerm(t.PodAffinityTerm) })
	}
	if affinity := pod.Spec.Affinity; affinity != nil {
		if a := affinity.PodAffinity; a != nil && inTerms(a.RequiredDuringSchedulingIgnoredDuringExecution, a.PreferredDuringSchedulingIgnoredDuringExecution) {
			return true
		}
		if a := affinity.PodAntiAffinity; a != nil && inTerms(a.RequiredDuringSchedulingIgnoredDuringExecution, a.PreferredDuringSchedulingIgnoredDuringExecution) {
			return true
		}
	}
	return slices.ContainsFunc(pod.Spec.TopologySpreadConstraints, func(s corev1.TopologySpreadConstraint) bool { return len(s.MatchLabelKeys) > 0 })
}
