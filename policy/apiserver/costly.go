package apiserver

import (
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/podspec"
)

// tooCostly refuses what is within the limits on size, and would still keep Kubernetes' code busy for minutes.
func tooCostly(object runtime.Object, size int) []finding.Finding {
	if autoscaler, ok := object.(*autoscalingv1.HorizontalPodAutoscaler); ok {
		return hiddenHugeNumbers(autoscaler)
	}
	const tooSmallToMatter = 2 << 10
	if size < tooSmallToMatter {
		return nil
	}
	if pod, ok := podspec.Of(object); ok {
		return append(repeatedPorts(pod), crowdedVolumes(pod)...)
	}
	const mostTopologies = 500 // validateAllowedTopologies compares each with each
	if class, ok := object.(*storagev1.StorageClass); ok && len(class.AllowedTopologies) > mostTopologies {
		return []finding.Finding{finding.Limit.New("allowedTopologies", "more than %d terms cannot be checked", mostTopologies)}
	}
	return nil
}

// hiddenHugeNumbers covers the quantities that conversion parses out of an autoscaler's annotations.
func hiddenHugeNumbers(autoscaler *autoscalingv1.HorizontalPodAutoscaler) []finding.Finding {
	for key, value := range autoscaler.Annotations {
		if strings.HasPrefix(key, "autoscaling.alpha.kubernetes.io/") && manifest.HoldsHugeNumber(value) {
			return []finding.Finding{decode.HugeNumber(finding.Path("metadata.annotations").Key(key))}
		}
	}
	return nil
}

// repeatedPorts guards warningsForPodSpecAndMeta, which words a warning for each pair of equal ports.
func repeatedPorts(pod podspec.Template) []finding.Finding {
	const mostPairs = 20_000
	pairs, seen := 0, map[int32]int{}
	for container := range podspec.Containers(pod.Spec) {
		for _, port := range container.Ports {
			pairs += seen[port.ContainerPort]
			seen[port.ContainerPort]++
		}
	}
	if pairs <= mostPairs {
		return nil
	}
	return []finding.Finding{finding.Limit.New(pod.Path.Join("spec.containers"), "the same container ports are listed too many times to be checked").WithHint("List each port once.")}
}

// crowdedVolumes guards warningsForOverlappingVirtualPaths, which compares each of a volume's paths with each.
func crowdedVolumes(pod podspec.Template) []finding.Finding {
	const mostPaths = 700
	pairs := 0
	for _, volume := range pod.Spec.Volumes {
		paths := len(ptr.Deref(volume.ConfigMap, corev1.ConfigMapVolumeSource{}).Items) + len(ptr.Deref(volume.Secret, corev1.SecretVolumeSource{}).Items) +
			len(ptr.Deref(volume.DownwardAPI, corev1.DownwardAPIVolumeSource{}).Items)
		for _, source := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
			paths += 1 + len(ptr.Deref(source.ConfigMap, corev1.ConfigMapProjection{}).Items) + len(ptr.Deref(source.Secret, corev1.SecretProjection{}).Items) +
				len(ptr.Deref(source.DownwardAPI, corev1.DownwardAPIProjection{}).Items)
		}
		pairs += paths * paths
	}
	if pairs <= mostPaths*mostPaths {
		return nil
	}
	return []finding.Finding{finding.Limit.New(pod.Path.Join("spec.volumes"), "the volumes list more items than can be checked, which is %d in one", mostPaths).
		WithHint("Leave out items to mount every key.")}
}
