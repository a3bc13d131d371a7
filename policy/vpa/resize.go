package vpa

import (
	corev1 "k8s.io/api/core/v1"
	v1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"
	upstream "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/utils/vpa"

	"github.com/kubevet/kubevet/policy/podspec"
)

// Resized returns a copy of the pod with the autoscaler's targets as its requests, and the targets by container.
// As the admission controller does, it keeps each limit in proportion unless only requests are controlled.
func Resized(o *Object, pod *corev1.Pod) (*corev1.Pod, map[string]corev1.ResourceList) {
	resized, targets := pod.DeepCopy(), map[string]corev1.ResourceList{}
	for container := range podspec.Containers(&resized.Spec) {
		target := targetFor(o, container.Name)
		if len(target) == 0 || container.List != podspec.MainContainers {
			continue
		}
		resources := &container.Resources
		if upstream.GetContainerControlledValues(container.Name, o.Spec.ResourcePolicy) == v1.ContainerControlledValuesRequestsAndLimits {
			limits, _ := upstream.GetProportionalLimit(resources.Limits, resources.Requests, target, nil)
			for name, limit := range limits {
				resources.Limits[name] = limit
			}
		}
		if resources.Requests == nil {
			resources.Requests = corev1.ResourceList{}
		}
		for name, amount := range target {
			resources.Requests[name] = amount
			if limit, limited := resources.Limits[name]; limited && limit.Cmp(amount) < 0 {
				resources.Requests[name] = limit
			}
		}
		targets[container.Name] = target
	}
	return resized, targets
}

// targetFor leaves out the resources that the autoscaler may not set.
func targetFor(o *Object, container string) corev1.ResourceList {
	recommendation := upstream.GetRecommendationForContainer(container, o.Status.Recommendation)
	if recommendation == nil {
		return nil
	}
	target := corev1.ResourceList{}
	for _, name := range Scalable {
		if amount, recommended := recommendation.Target[name]; recommended && Controls(o, container, name) {
			target[name] = amount
		}
	}
	return target
}
