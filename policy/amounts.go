package policy

import (
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/qos"
	"github.com/kubevet/kubevet/policy/redact"
	"github.com/kubevet/kubevet/policy/vpa"
)

// explain puts a pod's class into its result, and counts it in the totals.
func (p *reporter) explain(e *entry, secrets redact.Values, result *api.Result) {
	explained := e.qos
	out := &api.QoS{
		PodLevel: explained.PodLevel, Pods: explained.Count, Effective: resourcesToAPI(explained.Effective),
		StoredClass: api.QoSClass(explained.StoredClass), Containers: []api.ContainerQoS{}, ToGuaranteed: []api.QoSChange{},
	}
	var targets map[string]corev1.ResourceList
	if e.autoscaler != nil {
		var resized *corev1.Pod
		if resized, targets = vpa.Resized(e.autoscaler, explained.Pod); len(targets) > 0 {
			place := e.autoscalerPlace
			out.Recommendation = &api.Recommendation{Name: e.autoscaler.Name, Source: place.Source, Line: place.Line, QosClass: api.QoSClass(apiserver.QoSClass(resized))}
		}
	}
	for _, c := range explained.Containers {
		container := api.ContainerQoS{Name: secrets.Name(c.Name), Role: api.ContainerRole(c.Role), Resources: resourcesToAPI(c.Resources), Reasons: orEmpty(c.Reasons), OOMScoreAdj: c.OOMScore}
		if target := targets[c.Name]; target != nil {
			container.Target = amountsToAPI(target)
		}
		out.Containers = append(out.Containers, container)
	}
	for _, change := range explained.ToGuaranteed {
		out.ToGuaranteed = append(out.ToGuaranteed, api.QoSChange{Field: string(change.Field), Value: change.Value, Description: secrets.Withhold(change.Description)})
	}
	for _, reason := range explained.Reasons {
		result.Reasons = append(result.Reasons, secrets.Withhold(reason))
	}
	result.QosClass, result.Qos = api.QoSClass(explained.Class), out
	p.totals.Add(explained)
}

type qosTotals struct{ qos.Totals }

func (t qosTotals) list() (all []api.QoSTotal) {
	for _, total := range t.ByClass() {
		all = append(all, api.QoSTotal{QosClass: api.QoSClass(total.Class), Pods: total.Pods, Resources: resourcesToAPI(total.Resources)})
	}
	return all
}

func rangesToAPI(ranges []vpa.Range) (all []api.VPARange) {
	for _, r := range ranges {
		all = append(all, api.VPARange{Container: r.Container, Resource: string(r.Resource), Amounts: amountsToAPI(r.Amounts)})
	}
	return all
}

func resourcesToAPI(r corev1.ResourceRequirements) api.Resources {
	return api.Resources{Requests: amountsToAPI(r.Requests), Limits: amountsToAPI(r.Limits)}
}

// amountsToAPI gives each quantity both as Kubernetes writes it and as a number that JSON can hold.
func amountsToAPI[Name ~string](quantities map[Name]resource.Quantity) map[string]api.Amount {
	amounts := make(map[string]api.Amount, len(quantities))
	for name, quantity := range quantities {
		value := quantity.AsApproximateFloat64()
		// Thousandths give 350m as 0.35, with no error in the last digit.
		if math.IsNaN(value) || math.Abs(value) < 1e12 {
			value = float64(quantity.MilliValue()) / 1000
		}
		amounts[string(name)] = api.Amount{Quantity: quantity.String(), Value: max(-math.MaxFloat64, min(value, math.MaxFloat64))}
	}
	return amounts
}
