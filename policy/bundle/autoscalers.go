package bundle

import (
	"cmp"
	"fmt"
	"slices"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	vpav1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"

	"github.com/kubevet/kubevet/policy/cluster"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/vpa"
)

type horizontal struct {
	apiVersion, kind, name string
	metrics                []resourceMetric
}

// resourceMetric is for all the pod's containers when it names none.
type resourceMetric struct {
	resource  corev1.ResourceName
	container string
}

func horizontalV1(object *autoscalingv1.HorizontalPodAutoscaler) *horizontal {
	ref := object.Spec.ScaleTargetRef
	h := &horizontal{apiVersion: ref.APIVersion, kind: ref.Kind, name: ref.Name}
	if object.Spec.TargetCPUUtilizationPercentage != nil || object.Annotations["autoscaling.alpha.kubernetes.io/metrics"] == "" {
		h.metrics = []resourceMetric{{resource: corev1.ResourceCPU}}
	}
	return h
}

func horizontalV2(object *autoscalingv2.HorizontalPodAutoscaler) *horizontal {
	ref := object.Spec.ScaleTargetRef
	h := &horizontal{apiVersion: ref.APIVersion, kind: ref.Kind, name: ref.Name}
	for _, metric := range object.Spec.Metrics {
		if metric.Resource != nil {
			h.metrics = append(h.metrics, resourceMetric{resource: metric.Resource.Name})
		} else if metric.ContainerResource != nil {
			h.metrics = append(h.metrics, resourceMetric{metric.ContainerResource.Name, metric.ContainerResource.Container})
		}
	}
	return h
}

// target names what an autoscaler points at. The group of a built-in workload is often left out, or old.
func (o *Object) target(apiVersion, kind, name string) cluster.ID {
	group := schema.FromAPIVersionAndKind(apiVersion, kind).Group
	if (group == "" || group == "extensions") && kind != "ReplicationController" {
		group = "apps"
	}
	return o.sibling(group, kind, name)
}

type vertical struct {
	vpav1.VerticalPodAutoscalerSpec
}

func (v *vertical) object() *vpa.Object { return &vpa.Object{Spec: v.VerticalPodAutoscalerSpec} }
func (v *vertical) acts() bool          { return vpa.Mode(v.object()) != vpav1.UpdateModeOff }

func (v *vertical) target(o *Object) cluster.ID {
	return o.target(v.TargetRef.APIVersion, v.TargetRef.Kind, v.TargetRef.Name)
}

// rivals reports the other autoscalers that act on the same workload.
func (x *Index) rivals(o *Object, v *vertical) []finding.Finding {
	if !v.acts() {
		return nil
	}
	policies := vpa.Policies(v.object())
	winners := vpa.Winners(policies)
	controls := func(metric resourceMetric) bool {
		containers := []string{metric.container}
		if targets := x.all(named(v.target(o))); metric.container == "" && len(targets) > 0 {
			if w, ok := targets[0].facts.(*workload); ok {
				containers = w.containers
			}
		}
		return slices.Contains(vpa.Scalable, metric.resource) &&
			slices.ContainsFunc(containers, func(name string) bool { return vpa.Controls(vpa.PolicyFor(policies, winners, name), metric.resource) })
	}
	var found []finding.Finding
	others, _ := x.find(targeting(v.target(o)))
	earlier := true
	for _, other := range others {
		switch facts := other.facts.(type) {
		case *horizontal:
			if i := slices.IndexFunc(facts.metrics, controls); i >= 0 {
				found = append(found, warn(finding.VPAAndHPA, "spec.targetRef", "%s also scales this workload on %s", other, facts.metrics[i].resource))
			}
		case *vertical:
			if earlier = earlier && other != o; earlier && facts.acts() && other.ID != o.ID {
				found, earlier = append(found, warn(finding.VPASharedTarget, "spec.targetRef", "%s has the same target", other)), false
			}
		}
	}
	return found
}

func (x *Index) missingContainers(o *Object, v *vertical) []finding.Finding {
	targets := x.all(named(v.target(o)))
	var found []finding.Finding
	for i, policy := range vpa.Policies(v.object()) {
		name := policy.ContainerName
		// Turning off a container that is not there is how one spares an injected sidecar.
		spares := policy.Mode != nil && *policy.Mode == vpav1.ContainerScalingModeOff
		if name == "" || name == vpav1.DefaultContainerResourcePolicy || spares || !allLack(targets, func(w *workload) bool { return holds(w.containers, name) }) {
			continue
		}
		f := warn(finding.VPAContainer, vpa.PolicyPath(i)+".containerName", "%s has no container %q", targets[0], name)
		if known := targets[0].facts.(*workload).containers; len(known) <= mostCandidates {
			f.Hint = cmp.Or(finding.DidYouMean(name, known), f.Hint)
		}
		found = append(found, f)
	}
	return found
}

func outsideLimits(o *Object, v *vertical, c *cluster.Cluster) []finding.Finding {
	var found []finding.Finding
	for limitRange, bounds := range c.ContainerBounds(o.Namespace) {
		for i, policy := range vpa.Policies(v.object()) {
			for _, resource := range vpa.Scalable {
				least, hasLeast := policy.MinAllowed[resource]
				if highest, ok := bounds.Max[resource]; ok && hasLeast && least.Cmp(highest) > 0 {
					found = append(found, warn(finding.VPALimitRange, fmt.Sprintf("%s.minAllowed[%s]", vpa.PolicyPath(i), resource),
						"%s allows a container at most %s of %s", limitRange, highest.String(), resource))
				}
				most, hasMost := policy.MaxAllowed[resource]
				if lowest, ok := bounds.Min[resource]; ok && hasMost && most.Cmp(lowest) < 0 {
					found = append(found, warn(finding.VPALimitRange, fmt.Sprintf("%s.maxAllowed[%s]", vpa.PolicyPath(i), resource),
						"%s demands at least %s of %s for a container", limitRange, lowest.String(), resource))
				}
			}
		}
	}
	return found
}
