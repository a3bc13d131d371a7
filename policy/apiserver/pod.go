package apiserver

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/apis/core/v1/helper/qos"
	"k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/controller"
	daemon "k8s.io/kubernetes/pkg/controller/daemon/util"
	deployment "k8s.io/kubernetes/pkg/controller/deployment/util"
	"k8s.io/kubernetes/pkg/features"
	kubeletqos "k8s.io/kubernetes/pkg/kubelet/qos"
	"k8s.io/kubernetes/pkg/util/parsers"
	"k8s.io/kubernetes/third_party/forked/golang/expansion"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// QoSClass is the class of a pod that has been through admission.
func QoSClass(pod *corev1.Pod) corev1.PodQOSClass { return qos.ComputePodQOS(pod) }

// OOMScoreAdjust is the oom_score_adj that the kubelet gives a container of a pod that has been through admission.
func OOMScoreAdjust(pod *corev1.Pod, container *corev1.Container, nodeMemory int64) int {
	return kubeletqos.GetContainerOOMScoreAdjust(pod, container, nodeMemory)
}

// PodFromTemplate is the pod that a controller makes of its template.
func PodFromTemplate(template *corev1.PodTemplateSpec, owner runtime.Object, reference *metav1.OwnerReference) *corev1.Pod {
	pod, _ := controller.GetPodFromTemplate(template, owner, reference) // it fails only for an owner with no metadata
	return pod
}

// AnnotateReplicaSet gives a Deployment's first ReplicaSet the annotations that its controller does.
func AnnotateReplicaSet(set *appsv1.ReplicaSet, owner *appsv1.Deployment) {
	const longestHistory = 2000
	deployment.SetNewReplicaSetAnnotations(context.Background(), owner, set, "1", false, longestHistory)
}

// MakeDaemonPod adds what the DaemonSet controller does to run a pod on one node, whatever its state.
func MakeDaemonPod(spec *corev1.PodSpec, node string) {
	daemon.AddOrUpdateDaemonPodTolerations(spec)
	spec.Affinity = daemon.ReplaceDaemonSetPodNodeNameNodeAffinity(spec.Affinity, node)
}

// CheckImageName returns the kubelet's error for an image that it cannot parse.
func CheckImageName(image string) error {
	_, _, _, err := parsers.ParseImageName(image)
	return err
}

// VariableReferences lists the names that the kubelet would expand in a value, such as A in $(A).
func VariableReferences(value string) (names []string) {
	expansion.Expand(value, func(name string) string {
		names = append(names, name)
		return ""
	})
	return names
}

// CheckLogOptions judges a PodLogOptions as the pod's log subresource does.
func CheckLogOptions(in manifest.Content) []finding.Finding {
	var options corev1.PodLogOptions
	d := Draft{Result: target.decoder.Into(&options, in)}
	splitStreams := feature.DefaultFeatureGate.Enabled(features.PodLogsQuerySplitStreams)
	if splitStreams && options.Stream == nil {
		options.Stream = ptr.To(corev1.LogStreamAll)
	}
	var internal core.PodLogOptions
	if err := scheme.Convert(&options, &internal, nil); err != nil {
		return append(d.Findings, finding.APIServer.New("", "%v", err))
	}
	found := FromErrors(finding.APIServer, validation.ValidatePodLogOptions(&internal, splitStreams))
	for i := range found {
		if found[i].Field == "" {
			found[i].At = "sinceTime"
		}
	}
	return append(d.Findings, d.withoutEchoes(found)...)
}
