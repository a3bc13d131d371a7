package vpa

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	v1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/finding"
)

// Scalable are the resources that an autoscaler can set.
var Scalable = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}

// Mode is the update mode, with its default.
func Mode(o *Object) v1.UpdateMode {
	if o.Spec.UpdatePolicy == nil {
		return v1.UpdateModeRecreate
	}
	return ptr.Deref(o.Spec.UpdatePolicy.UpdateMode, v1.UpdateModeRecreate)
}

// Policies lists the container policies.
func Policies(o *Object) []v1.ContainerResourcePolicy {
	return ptr.Deref(o.Spec.ResourcePolicy, v1.PodResourcePolicy{}).ContainerPolicies
}

// PolicyPath is the field path of a container policy.
func PolicyPath(i int) string { return fmt.Sprintf("spec.resourcePolicy.containerPolicies[%d]", i) }

// Controls reports whether a container policy, which may be nil, lets the autoscaler set a resource.
func Controls(policy *v1.ContainerResourcePolicy, resource corev1.ResourceName) bool {
	return policy == nil || !isOff(policy) && slices.Contains(ptr.Deref(policy.ControlledResources, Scalable), resource)
}

func isOff(policy *v1.ContainerResourcePolicy) bool {
	return ptr.Deref(policy.Mode, v1.ContainerScalingModeAuto) == v1.ContainerScalingModeOff
}

type warnings []finding.Finding

func (w *warnings) add(path, hint, format string, args ...any) {
	*w = append(*w, finding.VPANoEffect.New(path, format, args...).WithHint("%s", hint))
}

// NoEffect warns of what is accepted but will not do what its author thinks.
func NoEffect(o *Object) []finding.Finding {
	var w warnings
	w.target(o)
	w.evictions(o)
	w.repeats(Policies(o))
	for i, policy := range Policies(o) {
		w.bounds(PolicyPath(i), &policy)
	}
	for i, recommendation := range recommendations(o) {
		w.recommendation(fmt.Sprintf("status.recommendation.containerRecommendations[%d]", i), recommendation)
	}
	return w
}

func (w *warnings) target(o *Object) {
	const hint = "Name the Deployment, StatefulSet or other controller that owns the pods."
	switch target := o.Spec.TargetRef; {
	case target == nil:
	case target.Kind == "":
		w.add("spec.targetRef.kind", hint, "the target has no kind, so no pods are found")
	case target.Name == "":
		w.add("spec.targetRef.name", hint, "the target has no name, so no pods are found")
	case target.Kind == "Pod":
		w.add("spec.targetRef.kind", hint, "a bare Pod cannot be a target")
	}
}

func (w *warnings) evictions(o *Object) {
	const hint = "Remove it, or use the mode Recreate or InPlaceOrRecreate."
	if mode := Mode(o); mode == v1.UpdateModeOff || mode == v1.UpdateModeInitial {
		if o.Spec.UpdatePolicy.MinReplicas != nil {
			w.add("spec.updatePolicy.minReplicas", hint, "minReplicas limits evictions, and the mode %s never evicts", mode)
		}
		if len(o.Spec.UpdatePolicy.EvictionRequirements) > 0 {
			w.add("spec.updatePolicy.evictionRequirements", hint, "evictionRequirements limit evictions, and the mode %s never evicts", mode)
		}
	}
}

// repeats follows GetContainerResourcePolicy: the first policy that names a container wins, and the last "*".
func (w *warnings) repeats(policies []v1.ContainerResourcePolicy) {
	winners := Winners(policies)
	for i, policy := range policies {
		if winner := winners[policy.ContainerName]; winner != i && policy.ContainerName != "" {
			w.add(PolicyPath(i)+".containerName", "Merge the two policies.", "this policy is never used: containerPolicies[%d] wins for %q", winner, policy.ContainerName)
		}
	}
}

// Winners gives the index of the policy that counts for each container name, "*" among them.
func Winners(policies []v1.ContainerResourcePolicy) map[string]int {
	winners := map[string]int{}
	for i, policy := range policies {
		if _, taken := winners[policy.ContainerName]; !taken || policy.ContainerName == v1.DefaultContainerResourcePolicy {
			winners[policy.ContainerName] = i
		}
	}
	return winners
}

func (w *warnings) bounds(path string, policy *v1.ContainerResourcePolicy) {
	if policy.ControlledResources != nil && len(*policy.ControlledResources) == 0 {
		w.add(path+".controlledResources", `List cpu or memory, or use mode "Off".`, "an empty controlledResources controls nothing")
	}
	for name, bounds := range map[string]corev1.ResourceList{"minAllowed": policy.MinAllowed, "maxAllowed": policy.MaxAllowed} {
		if len(bounds) > 0 && isOff(policy) {
			w.add(path+"."+name, "Remove the bounds, or the mode.", `%s has no effect on a container whose mode is "Off"`, name)
			continue
		}
		w.amounts(path+"."+name, bounds)
		for _, resource := range Scalable {
			if _, bounded := bounds[resource]; bounded && !Controls(policy, resource) {
				w.add(fmt.Sprintf("%s.%s[%s]", path, name, resource), "Remove the bound, or add the resource to controlledResources.",
					"controlledResources leaves out %s, so this bound has no effect", resource)
			}
		}
	}
}

func (w *warnings) amounts(path string, amounts corev1.ResourceList) {
	for resource, amount := range amounts {
		at := fmt.Sprintf("%s[%s]", path, resource)
		if !slices.Contains(Scalable, resource) {
			w.add(at, "Remove it.", "the autoscaler handles only cpu and memory, not %q", resource)
		} else if amount.Sign() < 0 {
			w.add(at, "Use an amount of 0 or more.", "%s is negative", amount.String())
		}
	}
}

func recommendations(o *Object) []v1.RecommendedContainerResources {
	return ptr.Deref(o.Status.Recommendation, v1.RecommendedPodResources{}).ContainerRecommendations
}

func (w *warnings) recommendation(path string, r v1.RecommendedContainerResources) {
	const hint = "A recommender writes the status. Leave it out of manifests."
	w.amounts(path+".lowerBound", r.LowerBound)
	w.amounts(path+".target", r.Target)
	w.amounts(path+".upperBound", r.UpperBound)
	for resource, target := range r.Target {
		at := fmt.Sprintf("%s.target[%s]", path, resource)
		if lower, ok := r.LowerBound[resource]; ok && target.Cmp(lower) < 0 {
			w.add(at, hint, "the target %s is below the lowerBound %s", target.String(), lower.String())
		}
		if upper, ok := r.UpperBound[resource]; ok && target.Cmp(upper) > 0 {
			w.add(at, hint, "the target %s is above the upperBound %s", target.String(), upper.String())
		}
	}
}
