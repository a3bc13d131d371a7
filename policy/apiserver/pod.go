package apiserver

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/apis/core/v1/helper/qos"
	"k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/apis/scheduling"
	"k8s.io/kubernetes/pkg/features"
	kubeletqos "k8s.io/kubernetes/pkg/kubelet/qos"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
)

// QoSClass is the class of a pod that has been through Create.
func QoSClass(pod *corev1.Pod) corev1.PodQOSClass { return qos.ComputePodQOS(pod) }

// OOMScoreAdjust is the oom_score_adj that the kubelet gives a container of a pod that has been through Create.
func OOMScoreAdjust(pod *corev1.Pod, container *corev1.Container, nodeMemory int64) int {
	if pod.Spec.PriorityClassName == scheduling.SystemNodeCritical {
		// Admission would fill this in from the name.
		pod.Spec.Priority = ptr.To(scheduling.SystemCriticalPriority)
	}
	return kubeletqos.GetContainerOOMScoreAdjust(pod, container, nodeMemory)
}

// CheckLogOptions judges a PodLogOptions as the pod's log subresource does.
func CheckLogOptions(in decode.Input) []finding.Finding {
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
	found := finding.APIServer.FromErrors(validation.ValidatePodLogOptions(&internal, splitStreams))
	for i := range found {
		if found[i].Field == "" {
			found[i].At = "sinceTime"
		}
	}
	return append(d.Findings, d.withoutEchoes(found)...)
}
