// Package qos explains a pod's quality of service class. The class itself is Kubernetes' own.
package qos

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/podspec"
)

// counted are the resources that decide the class.
var counted = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}

// Explanation is a pod's class, and why.
type Explanation struct {
	Class   corev1.PodQOSClass
	Reasons []string
	// PodLevel is set when spec.resources decided the class, and not the containers.
	PodLevel   bool
	Containers []Container
	// Effective is what the scheduler counts for the whole pod, with its overhead.
	Effective corev1.ResourceRequirements
	// ToGuaranteed is the smallest change that makes the pod Guaranteed.
	ToGuaranteed []Change
	// StoredClass is set when status.qosClass names another class.
	StoredClass corev1.PodQOSClass
	// Pod is the one that was explained, and Count how many of it would run.
	Pod   *corev1.Pod
	Count int
}

// GobEncode lets an explanation leave a worker. Only JSON knows how to write quantities.
func (e *Explanation) GobEncode() ([]byte, error) { return json.Marshal(e) }

// GobDecode undoes GobEncode.
func (e *Explanation) GobDecode(data []byte) error { return json.Unmarshal(data, e) }

// Container is one container's part in the class.
type Container struct {
	Name string
	// Role is "container", "init" or "sidecar".
	Role      string
	Resources corev1.ResourceRequirements
	Reasons   []string
	// OOMScore is nil when it depends on a node's memory that is not known.
	OOMScore *int
}

// Change is one field to set. Value is "" when the author has to choose one.
type Change struct {
	Field              finding.Path
	Value, Description string
}

// Explain takes a pod that has been through admission, and the path of its template if it has one.
// Without nodeMemory, a Burstable container gets no OOM score.
func Explain(ctx context.Context, pod *corev1.Pod, template finding.Path, nodeMemory int64) *Explanation {
	e := &Explanation{Class: apiserver.QoSClass(pod), Effective: effective(pod), Pod: pod}
	e.PodLevel = decidesAtPodLevel(pod, e.Class)
	var shortfalls []string
	for c := range podspec.Containers(&pod.Spec) {
		entry := Container{Name: c.Name, Role: role(c), Resources: c.Resources}
		owner := fmt.Sprintf("container %q", c.Name)
		if c.List == podspec.InitContainers {
			owner = entry.Role + " " + owner
		}
		if !e.PodLevel {
			entry.Reasons = e.compare(c.Resources, owner, c.Path(template).Child("resources"), nil)
		}
		if len(entry.Reasons) > 0 {
			shortfalls = append(shortfalls, owner+": "+strings.Join(entry.Reasons, "; "))
		}
		if ctx.Err() == nil {
			entry.OOMScore = oomScore(pod, c.Container, e.Class, nodeMemory)
		}
		e.Containers = append(e.Containers, entry)
	}
	if e.PodLevel {
		shortfalls = e.compare(*pod.Spec.Resources, "the pod", template.Join("spec.resources"), highestLimits(pod))
	}
	e.Reasons = reasons(e.Class, e.PodLevel, shortfalls)
	return e
}

func role(c podspec.Container) string {
	switch {
	case c.IsSidecar():
		return "sidecar"
	case c.List == podspec.InitContainers:
		return "init"
	}
	return "container"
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

// compare says how requests and limits fall short of Guaranteed, and notes the changes that would close the gap.
// A new limit is at least its floor.
func (e *Explanation) compare(resources corev1.ResourceRequirements, owner string, path finding.Path, floors corev1.ResourceList) []string {
	var shortfalls []string
	for _, name := range counted {
		set := func(side, value string) {
			change := Change{Field: path.Child(side + "s").Key(string(name)), Value: value}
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
			set("limit", "")
			if written {
				set("request", "")
			}
		}
	}
	return shortfalls
}

// highestLimits are the floors of a pod's limits: no container's may be above them.
func highestLimits(pod *corev1.Pod) corev1.ResourceList {
	highest := corev1.ResourceList{}
	for c := range podspec.Containers(&pod.Spec) {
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

func effective(pod *corev1.Pod) corev1.ResourceRequirements {
	limits := resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{})
	podLevel := ptr.Deref(pod.Spec.Resources, corev1.ResourceRequirements{}).Limits
	for c := range podspec.Containers(&pod.Spec) {
		for _, name := range append(counted, corev1.ResourceEphemeralStorage) {
			if own, shared := c.Resources.Limits[name], podLevel[name]; own.IsZero() && shared.IsZero() {
				delete(limits, name)
			}
		}
	}
	return corev1.ResourceRequirements{Requests: resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{}), Limits: limits}
}
