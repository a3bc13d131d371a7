package apiserver

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/podspec"
)

// The checks of earlierRules. Each reports only what the linked release accepts. old is nil for a create.

func fieldPath(path finding.Path) *field.Path { return field.NewPath(string(path)) }

func sleepOfZero(object, _ runtime.Object) (errs field.ErrorList) {
	pod, hasPod := podspec.Of(object)
	if !hasPod {
		return nil
	}
	for container := range podspec.Containers(pod.Spec) {
		check := func(name string, hook *corev1.LifecycleHandler) {
			if hook != nil && hook.Sleep != nil && hook.Sleep.Seconds == 0 {
				detail := fmt.Sprintf("must be greater than 0 and less than terminationGracePeriodSeconds (%d)", ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, 0))
				errs = append(errs, field.Invalid(fieldPath(container.Path(pod.Path)).Child("lifecycle", name, "sleep"), 0, detail))
			}
		}
		if container.Lifecycle != nil && container.KeepsRunning() {
			check("postStart", container.Lifecycle.PostStart)
			check("preStop", container.Lifecycle.PreStop)
		}
	}
	return errs
}

func relaxedSearchDomains(object, _ runtime.Object) (errs field.ErrorList) {
	pod, hasPod := podspec.Of(object)
	if !hasPod || pod.Spec.DNSConfig == nil {
		return nil
	}
	for i, search := range pod.Spec.DNSConfig.Searches {
		path, domain := fieldPath(pod.Path.Join("spec.dnsConfig.searches")).Index(i), strings.TrimSuffix(search, ".")
		if search == "." || len(corevalidation.ValidateDNS1123SubdomainWithUnderScore(domain, path)) == 0 {
			errs = append(errs, corevalidation.ValidateDNS1123Subdomain(domain, path)...)
		}
	}
	return errs
}

func exposedKubeletPort(object, _ runtime.Object) (errs field.ErrorList) {
	service, isService := object.(*corev1.Service)
	if !isService || service.Spec.Type != corev1.ServiceTypeLoadBalancer {
		return nil
	}
	for i, port := range service.Spec.Ports {
		// The package that names it would link a hundred others.
		const kubeletPort = 10250
		if port.Port == kubeletPort {
			detail := fmt.Sprintf("may not expose port %d externally since it is used by kubelet", port.Port)
			errs = append(errs, field.Invalid(field.NewPath("spec", "ports").Index(i), port.Port, detail))
		}
	}
	return errs
}

func changedHistoryLimit(object, old runtime.Object) field.ErrorList {
	before, isUpdate := old.(*appsv1.StatefulSet)
	if !isUpdate {
		return nil
	}
	now := object.(*appsv1.StatefulSet)
	return validation.ValidateImmutableField(now.Spec.RevisionHistoryLimit, before.Spec.RevisionHistoryLimit, field.NewPath("spec", "revisionHistoryLimit"))
}

func attributesClassScope(object, _ runtime.Object) (errs field.ErrorList) {
	const scope = corev1.ResourceQuotaScopeVolumeAttributesClass
	quota, isQuota := object.(*corev1.ResourceQuota)
	if !isQuota {
		return nil
	}
	if slices.Contains(quota.Spec.Scopes, scope) {
		errs = append(errs, field.Invalid(field.NewPath("spec", "scopes"), quota.Spec.Scopes, "unsupported scope"))
	}
	for _, term := range ptr.Deref(quota.Spec.ScopeSelector, corev1.ScopeSelector{}).MatchExpressions {
		if term.ScopeName == scope {
			errs = append(errs, field.Invalid(field.NewPath("spec", "scopeSelector", "matchExpressions", "scopeName"), scope, "unsupported scope"))
		}
	}
	return errs
}

// containerRestartPolicy refuses what later releases drop, until their gate ContainerRestartRules is on.
func containerRestartPolicy(object, _ runtime.Object) (errs field.ErrorList) {
	pod, hasPod := podspec.Of(object)
	if !hasPod {
		return nil
	}
	for container := range podspec.Containers(pod.Spec) {
		if container.RestartPolicy == nil || container.IsSidecar() {
			continue
		}
		path := fieldPath(container.Path(pod.Path)).Child("restartPolicy")
		if container.List == podspec.InitContainers {
			errs = append(errs, field.NotSupported(path, *container.RestartPolicy, []corev1.ContainerRestartPolicy{corev1.ContainerRestartPolicyAlways}))
		} else {
			errs = append(errs, field.Forbidden(path, "may not be set for non-init containers"))
		}
	}
	return errs
}

func loweredMemoryLimit(object, old runtime.Object) (errs field.ErrorList) {
	before, isUpdate := old.(*corev1.Pod)
	if !isUpdate {
		return nil
	}
	oldLimits := map[string]corev1.ResourceList{}
	for container := range podspec.Containers(&before.Spec) {
		oldLimits[container.Name] = container.Resources.Limits
	}
	for container := range podspec.Containers(&object.(*corev1.Pod).Spec) {
		limit, hasLimit := container.Resources.Limits[corev1.ResourceMemory]
		oldLimit, hadLimit := oldLimits[container.Name][corev1.ResourceMemory]
		if !hasLimit || !container.KeepsRunning() || restartsForMemory(container.Container) || hadLimit && limit.Cmp(oldLimit) >= 0 {
			continue
		}
		change := "added"
		if hadLimit {
			change = "decreased"
		}
		path := fieldPath(container.Path("")).Child("resources", "limits").Key("memory")
		errs = append(errs, field.Forbidden(path, "memory limits cannot be "+change+" unless resizePolicy is RestartContainer"))
	}
	return errs
}

func restartsForMemory(container *corev1.Container) bool {
	for _, policy := range container.ResizePolicy {
		if policy.ResourceName == corev1.ResourceMemory {
			return policy.RestartPolicy == corev1.RestartContainer
		}
	}
	return false
}
