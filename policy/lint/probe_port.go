package lint

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/podspec"
)

// probePort follows the kubelet's ResolveContainerPort, which looks only at the container's own ports.
func probePort(pod podspec.Template) []finding.Finding {
	var found []finding.Finding
	for container := range podspec.Containers(pod.Spec) {
		check := func(port intstr.IntOrString, owner, action string) {
			isMeant := func(declared corev1.ContainerPort) bool { return declared.Name == port.StrVal }
			if port.Type != intstr.String || slices.ContainsFunc(container.Ports, isMeant) {
				return
			}
			var names []string
			for _, declared := range container.Ports {
				names = append(names, declared.Name)
			}
			path := container.Path(pod.Path).Child(owner).Child(action).Child("port")
			found = append(found, suggesting(warn(finding.ProbePort, path, "the container %q has no port named %q", container.Name, port.StrVal), port.StrVal, names))
		}
		probe := func(probe *corev1.Probe, name string) {
			if probe != nil && probe.HTTPGet != nil {
				check(probe.HTTPGet.Port, name, "httpGet")
			} else if probe != nil && probe.TCPSocket != nil {
				check(probe.TCPSocket.Port, name, "tcpSocket")
			}
		}
		hook := func(handler *corev1.LifecycleHandler, name string) {
			if handler != nil && handler.HTTPGet != nil {
				check(handler.HTTPGet.Port, name, "httpGet")
			}
		}
		probe(container.StartupProbe, "startupProbe")
		probe(container.LivenessProbe, "livenessProbe")
		probe(container.ReadinessProbe, "readinessProbe")
		if container.Lifecycle != nil {
			hook(container.Lifecycle.PostStart, "lifecycle.postStart")
			hook(container.Lifecycle.PreStop, "lifecycle.preStop")
		}
	}
	return found
}
