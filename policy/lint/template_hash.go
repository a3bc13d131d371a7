package lint

import (
	appsv1 "k8s.io/api/apps/v1"

	"github.com/kubevet/kubevet/policy/finding"
)

func templateHash(d *appsv1.Deployment) []finding.Finding {
	const label = appsv1.DefaultDeploymentUniqueLabelKey
	if d.Spec.Selector == nil {
		return nil
	}
	if _, selects := d.Spec.Selector.MatchLabels[label]; !selects {
		return nil
	}
	f := warn(finding.TemplateHash, finding.Path("spec.selector.matchLabels").Key(label),
		"the controller replaces this label's value, so the Deployment never finds its own ReplicaSets, and makes new ones without end")
	f.OnKey = true
	return []finding.Finding{f}
}
