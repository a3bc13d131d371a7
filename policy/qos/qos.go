// Package qos explains a pod's quality of service class. The class itself is Kubernetes' own.
package qos

import (
	"context"
	"fmt"
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/apiserver"
)

// counted are the resources that decide the class.
var counted = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}

// Explanation is a pod's class, and why.
type Explanation struct {
	Class   api.QoSClass
	Reasons []string
	api.QoS
}

// Explain takes a pod that has been through a create, and the path of its template if it has one.
// Without nodeMemory, a Burstable container gets no OOM score.
func Explain(ctx context.Context, pod *corev1.Pod, templatePath string, nodeMemory int64) Explanation {
	class := apiserver.QoSClass(pod)
	e := Explanation{Class: api.QoSClass(class)}
	e.PodLevel = decidesAtPodLevel(pod, class)
	e.Containers, e.ToGuaranteed = []api.ContainerQoS{}, []api.QoSChange{}
	spec := strings.TrimPrefix(templatePath+".spec", ".")
	var shortfalls []string
	for _, c := range containers(pod) {
		entry := api.ContainerQoS{Name: c.Name, Role: c.role, Resources: amounts(c.Resources.Requests, c.Resources.Limits), Reasons: []string{}}
		if !e.PodLevel {
			owner := fmt.Sprintf("%s %q", map[bool]string{true: "container", false: string(c.role) + " container"}[c.role == api.ContainerRoleContainer], c.Name)
			entry.Reasons = e.compare(c.Resources, owner, fmt.Sprintf("%s.%s[%d].resources", spec, c.list, c.index), nil)
			if len(entry.Reasons) > 0 {
				shortfalls = append(shortfalls, owner+": "+strings.Join(entry.Reasons, "; "))
			}
		}
		if ctx.Err() == nil {
			entry.OOMScoreAdj = oomScore(pod, c.Container, class, nodeMemory)
		}
		e.Containers = append(e.Containers, entry)
	}
	if e.PodLevel {
		shortfalls = e.compare(*pod.Spec.Resources, "the pod", spec+".resources", highestLimits(pod))
	}
	e.Reasons = reasons(class, e.PodLevel, shortfalls)
	e.Effective = effective(pod)
	return e
}

// decidesAtPodLevel asks Kubernetes about an empty spec.resources, which counts only before 1.37.
func decidesAtPodLevel(pod *corev1.Pod, class corev1.PodQOSClass) bool {
	if pod.Spec.Resources == nil {
		return false
	}
	containersOnly := *pod
	containersOnly.Spec.Resources = nil
	return resourcehelper.IsPodLevelResourcesSet(pod) || apiserver.QoSClass(&containersOnly) != class
}

func reasons(class corev1.PodQOSClass, podLevel bool, shortfalls []string) []string {
	switch {
	case podLevel && class == corev1.PodQOSGuaranteed:
		return []string{"spec.resources decides: its cpu and memory requests equal its limits"}
	case podLevel:
		return append([]string{"spec.resources decides, not the containers"}, shortfalls...)
	case class == corev1.PodQOSGuaranteed:
		return []string{"every container's cpu and memory requests equal its limits"}
	case class == corev1.PodQOSBestEffort:
		return []string{"no container has a cpu or memory request or limit"}
	}
	return shortfalls
}

// compare says how requests and limits fall short of Guaranteed, and notes the changes that mend that.
// A new limit is at least its floor.
func (e *Explanation) compare(resources corev1.ResourceRequirements, owner, path string, floors corev1.ResourceList) []string {
	shortfalls := []string{}
	for _, name := range counted {
		set := func(side, value string) {
			change := api.QoSChange{Field: fmt.Sprintf("%s.%ss[%s]", path, side, name), Value: value}
			change.Description = fmt.Sprintf("Set the %s %s of %s to %s", name, side, owner, value)
			if value == "" {
				change.Description = fmt.Sprintf("Choose a %s %s for %s", name, side, owner)
			}
			e.ToGuaranteed = append(e.ToGuaranteed, change)
		}
		request, written := resources.Requests[name]
		switch limit := resources.Limits[name]; {
		case limit.Sign() > 0 && request.Cmp(limit) == 0:
		case limit.Sign() > 0:
			shortfalls = append(shortfalls, fmt.Sprintf("the %s request %s is below the limit %s", name, request.String(), limit.String()))
			set("request", limit.String())
		case request.Sign() > 0:
			shortfalls = append(shortfalls, fmt.Sprintf("no %s limit", name))
			if floor := floors[name]; floor.Cmp(request) > 0 {
				request = floor
				set("request", request.String())
			}
			set("limit", request.String())
		default:
			shortfalls = append(shortfalls, fmt.Sprintf("no %s request or limit", name))
			// A request that is left out follows the limit. One that is 0 does not.
			if set("limit", ""); written {
				set("request", "")
			}
		}
	}
	return shortfalls
}

type container struct {
	*corev1.Container
	role  api.ContainerRole
	list  string
	index int
}

// containers leaves out ephemeral ones, which never count.
func containers(pod *corev1.Pod) []container {
	var all []container
	for i := range pod.Spec.InitContainers {
		c := container{&pod.Spec.InitContainers[i], api.ContainerRoleInit, "initContainers", i}
		if ptr.Deref(c.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways {
			c.role = api.ContainerRoleSidecar
		}
		all = append(all, c)
	}
	for i := range pod.Spec.Containers {
		all = append(all, container{&pod.Spec.Containers[i], api.ContainerRoleContainer, "containers", i})
	}
	return all
}

// highestLimits are the floors of a pod's limits: no container's may be above them.
func highestLimits(pod *corev1.Pod) corev1.ResourceList {
	highest := corev1.ResourceList{}
	for _, c := range containers(pod) {
		for name, limit := range c.Resources.Limits {
			if limit.Cmp(highest[name]) > 0 {
				highest[name] = limit
			}
		}
	}
	return highest
}

func oomScore(pod *corev1.Pod, c *corev1.Container, class corev1.PodQOSClass, nodeMemory int64) *int {
	if nodeMemory > 0 {
		return ptr.To(apiserver.OOMScoreAdjust(pod, c, nodeMemory))
	}
	// Only a Burstable score depends on the node, and a critical pod's is below zero in any class.
	if score := apiserver.OOMScoreAdjust(pod, c, math.MaxInt64); class != corev1.PodQOSBurstable || score < 0 {
		return &score
	}
	return nil
}

func effective(pod *corev1.Pod) api.Resources {
	limits := resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{})
	podLevel := ptr.Deref(pod.Spec.Resources, corev1.ResourceRequirements{}).Limits
	for _, c := range containers(pod) {
		for _, name := range append(counted, corev1.ResourceEphemeralStorage) {
			if own, shared := c.Resources.Limits[name], podLevel[name]; own.IsZero() && shared.IsZero() {
				delete(limits, name)
			}
		}
	}
	return amounts(resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{}), limits)
}

func amounts(requests, limits corev1.ResourceList) api.Resources {
	convert := func(list corev1.ResourceList) map[string]api.Amount {
		converted := make(map[string]api.Amount, len(list))
		for name, quantity := range list {
			converted[string(name)] = Amount(quantity)
		}
		return converted
	}
	return api.Resources{Requests: convert(requests), Limits: convert(limits)}
}

// Amount gives a quantity both as Kubernetes writes it and as a number that JSON can hold.
func Amount(quantity resource.Quantity) api.Amount {
	value := quantity.AsApproximateFloat64()
	// Thousandths give 350m as 0.35, with no error in the last digit.
	if math.IsNaN(value) || math.Abs(value) < 1e12 {
		value = float64(quantity.MilliValue()) / 1000
	}
	return api.Amount{Quantity: quantity.String(), Value: max(-math.MaxFloat64, min(value, math.MaxFloat64))}
}
