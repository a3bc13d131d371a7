package lint

import (
	vpav1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/vpa"
)

func (x *Index) vpaContainer(o *Object, v *vertical) []finding.Finding {
	targets := x.all(named(v.target.in(o)))
	var found []finding.Finding
	for i, policy := range vpa.Policies(v.Object) {
		name := policy.ContainerName
		// Turning off a container that is not there is how one spares an injected sidecar.
		spares := policy.Mode != nil && *policy.Mode == vpav1.ContainerScalingModeOff
		if name == "" || name == vpav1.DefaultContainerResourcePolicy || spares {
			continue
		}
		if allLack(targets, func(w *workload) bool { return holds(w.containers, name) }) {
			f := warn(finding.VPAContainer, vpa.PolicyPath(i).Child("containerName"), "%s has no container %q", targets[0], name)
			found = append(found, targets[0].relate(suggesting(f, name, targets[0].facts.(*workload).containers)))
		}
	}
	return found
}
