package vpa

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/autoscaler/vertical-pod-autoscaler/pkg/admission-controller/resource/pod/recommendation"
	"k8s.io/autoscaler/vertical-pod-autoscaler/pkg/utils/limitrange"
	upstream "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/utils/vpa"
)

// Resized returns a copy of the pod as the autoscaler's admission controller would leave it, and the new requests by container.
func Resized(o *Object, pod *corev1.Pod) (*corev1.Pod, map[string]corev1.ResourceList) {
	resized, targets := pod.DeepCopy(), map[string]corev1.ResourceList{}
	capped, _, err := upstream.NewCappingRecommendationProcessor(limitrange.NewNoopLimitsCalculator()).Apply(o, pod)
	if err != nil || capped == nil {
		return resized, targets
	}
	// The recommender leaves these out, but a status may be older than its policy.
	for _, r := range capped.ContainerRecommendations {
		for name := range r.Target {
			if !Controls(o, r.ContainerName, name) {
				delete(r.Target, name)
			}
		}
	}
	for i, set := range recommendation.GetContainersResources(pod, o.Spec.ResourcePolicy, *capped, nil, false, upstream.ContainerToAnnotationsMap{}) {
		if len(set.Requests) == 0 {
			continue
		}
		container := &resized.Spec.Containers[i]
		if container.Resources.Requests == nil {
			container.Resources.Requests = corev1.ResourceList{}
		}
		maps.Copy(container.Resources.Requests, set.Requests)
		maps.Copy(container.Resources.Limits, set.Limits)
		targets[container.Name] = set.Requests
	}
	return resized, targets
}
