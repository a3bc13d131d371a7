package lint

import (
	"path/filepath"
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
	// A LimitRange or a VerticalPodAutoscaler may give the container a request.
	if len(targets) != 1 || len(o.LimitRanges) > 0 || x.isResized(targets[0]) || areFarApart(o, targets[0]) {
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

func (x *Index) isResized(workload *Object) bool {
	scalers, _ := x.find(targeting(workload.ID))
	return slices.ContainsFunc(scalers, func(scaler *Object) bool {
		v, isVertical := scaler.facts.(*vertical)
		return isVertical && v.acts()
	})
}

// areFarApart holds for loose manifests that are not in one folder, or in neighbouring ones. Such a pair may only share a name.
func areFarApart(a, b *Object) bool {
	withParent := func(o *Object) []string {
		folder := filepath.Dir(o.Place.Source)
		return []string{folder, filepath.Dir(folder)}
	}
	isShared := func(folder string) bool { return slices.Contains(withParent(b), folder) }
	return a.IsWalked && b.IsWalked && !slices.ContainsFunc(withParent(a), isShared)
}
