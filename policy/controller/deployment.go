package controller

import (
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
)

// replicaSetOf follows the Deployment controller's getNewReplicaSet.
func replicaSetOf(d *appsv1.Deployment) Child {
	const hashLabel = appsv1.DefaultDeploymentUniqueLabelKey
	template := d.Spec.Template
	template.Labels = with(template.Labels, hashLabel, Hash)
	selector := ptr.Deref(d.Spec.Selector, metav1.LabelSelector{})
	selector.MatchLabels = with(selector.MatchLabels, hashLabel, Hash)
	longestPrefix := validation.DNS1123SubdomainMaxLength - len("-"+Hash)
	set := &appsv1.ReplicaSet{
		ObjectMeta: metav1.ObjectMeta{
			Name: d.Name[:min(len(d.Name), longestPrefix)] + "-" + Hash, Labels: template.Labels,
			OwnerReferences: []metav1.OwnerReference{*ownedBy(d, "apps/v1", "Deployment")},
		},
		Spec: appsv1.ReplicaSetSpec{Replicas: d.Spec.Replicas, MinReadySeconds: d.Spec.MinReadySeconds, Selector: &selector, Template: template},
	}
	apiserver.AnnotateReplicaSet(set, d)
	return newChild("apps/v1", "ReplicaSet", set, 1, func(path finding.Path) finding.Path {
		if path.Within("metadata.labels") {
			return finding.Path("spec.template").Join(path)
		}
		return path
	})
}
