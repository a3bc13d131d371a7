package lint

import (
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	vpav1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/vpa"
)

// target is the workload that an autoscaler points at.
type target struct{ apiVersion, kind, name string }

// in names the target of an autoscaler. The group of a built-in workload is often left out, or old.
func (t target) in(autoscaler *Object) manifest.ID {
	group := schema.FromAPIVersionAndKind(t.apiVersion, t.kind).Group
	if (group == "" || group == "extensions") && t.kind != "ReplicationController" {
		group = "apps"
	}
	return autoscaler.sibling(group, t.kind, t.name)
}

type horizontal struct {
	target  target
	metrics []resourceMetric
}

// resourceMetric is for all the pod's containers when it names none.
type resourceMetric struct {
	resource      corev1.ResourceName
	container     string
	isUtilization bool
	path          finding.Path
}

func horizontalV1(object *autoscalingv1.HorizontalPodAutoscaler) *horizontal {
	ref := object.Spec.ScaleTargetRef
	h := &horizontal{target: target{ref.APIVersion, ref.Kind, ref.Name}}
	if object.Spec.TargetCPUUtilizationPercentage != nil || object.Annotations["autoscaling.alpha.kubernetes.io/metrics"] == "" {
		h.metrics = []resourceMetric{{corev1.ResourceCPU, "", true, "spec.targetCPUUtilizationPercentage"}}
	}
	return h
}

func horizontalV2(object *autoscalingv2.HorizontalPodAutoscaler) *horizontal {
	ref := object.Spec.ScaleTargetRef
	h := &horizontal{target: target{ref.APIVersion, ref.Kind, ref.Name}}
	for i, metric := range object.Spec.Metrics {
		path := finding.Path("spec.metrics").Index(i)
		if m := metric.Resource; m != nil {
			h.metrics = append(h.metrics, resourceMetric{m.Name, "", m.Target.AverageValue == nil, path.Join("resource.name")})
		} else if m := metric.ContainerResource; m != nil {
			h.metrics = append(h.metrics, resourceMetric{m.Name, m.Container, m.Target.AverageValue == nil, path.Join("containerResource.name")})
		}
	}
	return h
}

type vertical struct {
	*vpa.Object
	target target
}

func (v *vertical) acts() bool { return vpa.Mode(v.Object) != vpav1.UpdateModeOff }

// Recommendation returns the first VerticalPodAutoscaler of a workload that has one, and its place.
func (x *Index) Recommendation(workload manifest.ID) (*vpa.Object, finding.Place) {
	scalers, _ := x.find(targeting(workload))
	for _, scaler := range scalers {
		if v, ok := scaler.facts.(*vertical); ok && len(vpa.Recommendations(v.Object)) > 0 {
			return v.Object, scaler.Place
		}
	}
	return nil, finding.Place{}
}
