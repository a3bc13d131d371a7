package lint

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/podspec"
)

// rootUser follows the kubelet's verifyRunAsNonRoot. A container's own setting wins over the pod's.
func rootUser(pod podspec.Template) []finding.Finding {
	shared := ptr.Deref(pod.Spec.SecurityContext, corev1.PodSecurityContext{})
	var found []finding.Finding
	for container := range podspec.Containers(pod.Spec) {
		own := ptr.Deref(container.SecurityContext, corev1.SecurityContext{})
		nonRoot, user := cmp.Or(own.RunAsNonRoot, shared.RunAsNonRoot), cmp.Or(own.RunAsUser, shared.RunAsUser)
		if !ptr.Deref(nonRoot, false) || ptr.Deref(user, 1) != 0 {
			continue
		}
		where := func(isOwn bool, field string) finding.Path {
			if isOwn {
				return container.Path(pod.Path).Child("securityContext").Child(field)
			}
			return pod.Path.Join("spec.securityContext").Child(field)
		}
		f := warn(finding.RootUser, where(own.RunAsUser != nil, "runAsUser"), "the container %q would run as user 0 under runAsNonRoot, so it never starts", container.Name)
		found = append(found, f.WithOtherField(where(own.RunAsNonRoot != nil, "runAsNonRoot")))
	}
	return found
}
