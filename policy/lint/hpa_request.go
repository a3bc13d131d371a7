package lint

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/podspec"
)

// unrequested is a resource for which a container has no request, and no limit to stand in for one.
type unrequested struct {
	container string
	resource  corev1.ResourceName
}

func (w *workload) addUnrequested(pod podspec.Template, container podspec.Container) {
	// The pod's own request serves in place of its containers'.
	if pod.Spec.Resources != nil {
		return
	}
	for _, resource := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		_, requested := container.Resources.Requests[resource]
		_, limited := container.Resources.Limits[resource]
		if !requested && !limited {
			w.unrequested = append(w.unrequested, unrequested{container.Name, resource})
		}
	}
}

func (x *Index) hpaRequest(o *Object, h *horizontal) []finding.Finding {
	targets := x.all(named(h.target.in(o)))
	// A LimitRange may give the container a request.
	if len(targets) != 1 || len(o.LimitRanges) > 0 {
		return nil
	}
	w, isWorkload := targets[0].facts.(*workload)
	if !isWorkload {
		return nil
	}
	var found []finding.Finding
	for _, metric := range h.metrics {
		i := slices.IndexFunc(w.unrequested, func(u unrequested) bool {
			return u.resource == metric.resource && (metric.container == "" || metric.container == u.container)
		})
		if metric.isUtilization && i >= 0 {
			found = append(found, targets[0].relate(warn(finding.HPARequest, metric.path,
				"the container %q of %s has no %s request, so its utilization cannot be measured", w.unrequested[i].container, targets[0], metric.resource)))
		}
	}
	return found
}
