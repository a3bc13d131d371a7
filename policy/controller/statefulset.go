package controller

import (
	"maps"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/finding"
)

func firstOrdinal(set *appsv1.StatefulSet) string {
	return strconv.Itoa(int(ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start))
}

func firstPodName(set *appsv1.StatefulSet) string { return set.Name + "-" + firstOrdinal(set) }

// claimsOf follows the StatefulSet controller's getPersistentVolumeClaims.
func claimsOf(set *appsv1.StatefulSet) []Child {
	var claims []Child
	for i, template := range set.Spec.VolumeClaimTemplates {
		claim := template.DeepCopy()
		claim.Name = template.Name + "-" + firstPodName(set)
		claim.Labels = maps.Collect(maps.All(claim.Labels))
		maps.Copy(claim.Labels, ptr.Deref(set.Spec.Selector, metav1.LabelSelector{}).MatchLabels)
		path := finding.Path("spec.volumeClaimTemplates").Index(i)
		claims = append(claims, newChild("v1", "PersistentVolumeClaim", claim, int(ptr.Deref(set.Spec.Replicas, 1)), path.Join))
	}
	return claims
}

// statefulPodOf follows newStatefulSetPod, which gives the pod an identity, and puts a volume for each claim first.
func statefulPodOf(set *appsv1.StatefulSet) Child {
	pod := newPod(&set.Spec.Template, set, "apps/v1", "StatefulSet")
	pod.Name = firstPodName(set)
	pod.Spec.Hostname, pod.Spec.Subdomain = pod.Name, set.Spec.ServiceName
	pod.Labels[appsv1.StatefulSetPodNameLabel] = pod.Name
	pod.Labels[appsv1.PodIndexLabel] = firstOrdinal(set)
	pod.Labels[appsv1.ControllerRevisionHashLabelKey] = set.Name + "-" + Hash

	var volumes []corev1.Volume
	var written []finding.Path
	claimed := map[string]bool{}
	for i, claim := range set.Spec.VolumeClaimTemplates {
		if !claimed[claim.Name] {
			source := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name + "-" + pod.Name}
			volumes = append(volumes, corev1.Volume{Name: claim.Name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: source}})
			written = append(written, finding.Path("spec.volumeClaimTemplates").Index(i).Child("metadata"))
		}
		claimed[claim.Name] = true
	}
	for i, volume := range pod.Spec.Volumes {
		if !claimed[volume.Name] {
			volumes, written = append(volumes, volume), append(written, finding.Path("spec.template.spec.volumes").Index(i))
		}
	}
	pod.Spec.Volumes = slices.Clip(volumes)

	child := podChild(set, pod)
	inTemplate := child.InOwner
	child.InOwner = func(path finding.Path) finding.Path {
		below, isVolume := path.Below("spec.volumes")
		step, rest := below.Cut()
		if i, err := strconv.Atoi(step); isVolume && err == nil && i < len(written) {
			return written[i].Join(rest)
		}
		return inTemplate(path)
	}
	return child
}
