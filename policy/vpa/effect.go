package vpa

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	v1 "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1"
	upstream "k8s.io/autoscaler/vertical-pod-autoscaler/pkg/utils/vpa"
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
func PolicyPath(i int) finding.Path {
	return finding.Path("spec.resourcePolicy.containerPolicies").Index(i)
}

// Controls reports whether the autoscaler may set a resource of a container.
func Controls(o *Object, container string, resource corev1.ResourceName) bool {
	return allows(upstream.GetContainerResourcePolicy(container, o.Spec.ResourcePolicy), resource)
}

func allows(policy *v1.ContainerResourcePolicy, resource corev1.ResourceName) bool {
	if policy == nil {
		return slices.Contains(Scalable, resource)
	}
	return !isOff(policy) && slices.Contains(ptr.Deref(policy.ControlledResources, Scalable), resource)
}

func isOff(policy *v1.ContainerResourcePolicy) bool {
	return ptr.Deref(policy.Mode, v1.ContainerScalingModeAuto) == v1.ContainerScalingModeOff
}

type warnings []finding.Finding

func (w *warnings) add(path finding.Path, hint, format string, args ...any) {
	*w = append(*w, finding.VPANoEffect.New(path, format, args...).WithHint("%s", hint))
}

// noEffect warns of what is accepted but will not do what its author thinks.
func noEffect(o *Object) []finding.Finding {
	var w warnings
	w.target(o)
	w.evictions(o)
	w.repeats(o)
	for i, policy := range Policies(o) {
		w.bounds(PolicyPath(i), &policy)
	}
	for i, recommendation := range Recommendations(o) {
		w.recommendation(finding.Path("status.recommendation.containerRecommendations").Index(i), recommendation)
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

func (w *warnings) repeats(o *Object) {
	policies := Policies(o)
	for i := range policies {
		name := policies[i].ContainerName
		// Any name that no policy has gets the default that counts.
		asked := strings.Replace(name, v1.DefaultContainerResourcePolicy, "\x00", 1)
		if name != "" && upstream.GetContainerResourcePolicy(asked, o.Spec.ResourcePolicy) != &policies[i] {
			w.add(PolicyPath(i).Child("containerName"), "Merge the two policies.", "this policy is never used: another one for %q wins", name)
		}
	}
}

func (w *warnings) bounds(path finding.Path, policy *v1.ContainerResourcePolicy) {
	if policy.ControlledResources != nil && len(*policy.ControlledResources) == 0 {
		w.add(path.Child("controlledResources"), `List cpu or memory, or use mode "Off".`, "an empty controlledResources controls nothing")
	}
	for name, bounds := range map[string]corev1.ResourceList{"minAllowed": policy.MinAllowed, "maxAllowed": policy.MaxAllowed} {
		if len(bounds) > 0 && isOff(policy) {
			w.add(path.Child(name), "Remove the bounds, or the mode.", `%s has no effect on a container whose mode is "Off"`, name)
			continue
		}
		w.amounts(path.Child(name), bounds)
		for _, resource := range Scalable {
			if _, bounded := bounds[resource]; bounded && !allows(policy, resource) {
				w.add(path.Child(name).Key(string(resource)), "Remove the bound, or add the resource to controlledResources.",
					"controlledResources leaves out %s, so this bound has no effect", resource)
			}
		}
	}
}

func (w *warnings) amounts(path finding.Path, amounts corev1.ResourceList) {
	for resource, amount := range amounts {
		at := path.Key(string(resource))
		if !slices.Contains(Scalable, resource) {
			w.add(at, "Remove it.", "the autoscaler handles only cpu and memory, not %q", resource)
		} else if amount.Sign() < 0 {
			w.add(at, "Use an amount of 0 or more.", "%s is negative", amount.String())
		}
	}
}

// Recommendations lists what the status recommends for each container.
func Recommendations(o *Object) []v1.RecommendedContainerResources {
	return ptr.Deref(o.Status.Recommendation, v1.RecommendedPodResources{}).ContainerRecommendations
}

func (w *warnings) recommendation(path finding.Path, r v1.RecommendedContainerResources) {
	const hint = "A recommender writes the status. Leave it out of manifests."
	w.amounts(path.Child("lowerBound"), r.LowerBound)
	w.amounts(path.Child("target"), r.Target)
	w.amounts(path.Child("upperBound"), r.UpperBound)
	for resource, target := range r.Target {
		at := path.Child("target").Key(string(resource))
		if lower, ok := r.LowerBound[resource]; ok && target.Cmp(lower) < 0 {
			w.add(at, hint, "the target %s is below the lowerBound %s", target.String(), lower.String())
		}
		if upper, ok := r.UpperBound[resource]; ok && target.Cmp(upper) > 0 {
			w.add(at, hint, "the target %s is above the upperBound %s", target.String(), upper.String())
		}
	}
}
