package judge

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/controller"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/podspec"
	"github.com/kubevet/kubevet/policy/qos"
)

// explainQoS gives the pod its class, unless its resources are at fault. Other errors become warnings beside the class.
func (d *deployment) explainQoS(received *apiserver.Object, v *Verdict) {
	kind := received.Kind
	template, hasPod := podspec.Of(received.Versioned())
	if !hasPod {
		v.Findings = append(v.Findings, finding.APIServer.New("spec.template", "Required value"))
		return
	}
	if d.pod == nil {
		// Something on the way was refused, which may have no bearing on the class.
		draft := kind.Decode(*d.Content)
		pod, _ := controller.PodOf(draft)
		request, refusals := d.send(pod.Draft, nil, pod.Count, true)
		if request == nil {
			return
		}
		d.pod = request.Object.Versioned().(*corev1.Pod)
		isNew := func(f finding.Finding) bool {
			return !slices.ContainsFunc(v.Findings, func(known finding.Finding) bool { return known.Field == f.Field })
		}
		for _, f := range pod.Rebase(draft.InFileTerms(request.Object, refusals)) {
			if qos.BearsOnClass(&f) && isNew(f) {
				v.Findings = append(v.Findings, f)
			}
		}
	}
	if v.Findings = qos.Downgrade(v.Findings); finding.HasErrors(v.Findings) {
		return
	}
	v.QoS = qos.Explain(d.ctx, d.pod, template.Path, d.NodeMemory)
	v.QoS.Count = template.Count
	if kind.Is("Pod") {
		stored := manifest.ParseValue(d.Content.JSON, manifest.NoLimits).Root.Text("status.qosClass")
		v.Findings = append(v.Findings, v.QoS.CompareStored(corev1.PodQOSClass(stored))...)
	}
}
