package policy

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/qos"
)

// explain gives a pod its QoS class, unless its resources are at fault.
func (r *run) explain(e *entry, o *manifest.Object, draft *apiserver.Draft, setting apiserver.Setting, found []finding.Finding) []finding.Finding {
	pod := apiserver.PodOf(draft.Kind, draft.Object)
	if pod == nil {
		return append(found, finding.APIServer.New("spec.template", "Required value"))
	}
	stored, verdict := pod.Create(r.ctx, setting)
	if found = qos.Downgrade(append(found, pod.Rebase(verdict)...)); finding.HasErrors(found) {
		return found
	}
	explanation := qos.Explain(r.ctx, stored.Object().(*corev1.Pod), pod.Path, r.nodeMemory)
	found = append(found, explanation.CompareStored(api.QoSClass(o.Text("status", "qosClass")))...)
	e.QosClass, e.Reasons, e.Qos = explanation.Class, explanation.Reasons, &explanation.QoS
	return append(found, explanation.Require(r.Require)...)
}
