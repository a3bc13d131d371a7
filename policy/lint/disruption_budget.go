package lint

import (
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubevet/kubevet/policy/finding"
)

type budget policyv1.PodDisruptionBudgetSpec

func (x *Index) disruptionBudget(o *Object, b *budget) []finding.Finding {
	// Percentages round up, as in the disruption controller.
	scaled := func(amount *intstr.IntOrString, pods int) int {
		value, err := intstr.GetScaledValueFromIntOrPercent(amount, pods, true)
		if err != nil {
			return -1
		}
		return value
	}
	switch {
	case b.Selector == nil:
	case scaled(b.MaxUnavailable, 100) == 0:
		return []finding.Finding{warn(finding.DisruptionBudget, "spec.maxUnavailable", "no pod may be unavailable, so none can ever be evicted")}
	case b.MinAvailable != nil && b.MinAvailable.StrVal == "100%":
		return []finding.Finding{warn(finding.DisruptionBudget, "spec.minAvailable", "every pod must be available, so none can ever be evicted")}
	case b.MinAvailable != nil:
		if first, pods := x.fixedPods(o.Namespace, b.Selector); pods > 0 && scaled(b.MinAvailable, pods) >= pods {
			return []finding.Finding{first.relate(warn(finding.DisruptionBudget, "spec.minAvailable",
				"minAvailable is %s, and %s makes the total %d, so no pod can be evicted", b.MinAvailable, first, pods))}
		}
	}
	return nil
}

// fixedPods counts the selected pods. It returns 0 if the cluster decides how many there are.
func (x *Index) fixedPods(namespace string, selector *metav1.LabelSelector) (first *Object, pods int) {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return nil, 0
	}
	workloads := x.selected(namespace, selector.MatchLabels, parsed)
	for _, o := range workloads {
		scalers, _ := x.find(targeting(o.ID))
		w := o.facts.(*workload)
		if !w.fixedSize || slices.ContainsFunc(scalers, func(scaler *Object) bool { return scaler.Kind == "HorizontalPodAutoscaler" }) {
			return nil, 0
		}
		first, pods = workloads[0], pods+w.replicas
	}
	return first, pods
}
