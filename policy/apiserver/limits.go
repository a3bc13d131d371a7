package apiserver

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	quota "k8s.io/apiserver/pkg/quota/v1"
	"k8s.io/apiserver/pkg/quota/v1/generic"
	"k8s.io/kubernetes/pkg/apis/core"
	evaluators "k8s.io/kubernetes/pkg/quota/v1/evaluator/core"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
	"k8s.io/utils/clock"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/podspec"
)

// CheckLimits judges a stored pod or claim by a LimitRange's bounds.
func (o *Object) CheckLimits(limitRange *corev1.LimitRange) []finding.Finding {
	var found []finding.Finding
	report := func(path finding.Path, err error) {
		aggregate, ok := errors.AsType[utilerrors.Aggregate](err)
		if !ok {
			return
		}
		var messages []string
		for _, err := range aggregate.Errors() {
			messages = append(messages, err.Error())
		}
		slices.Sort(messages)
		for _, message := range messages {
			found = append(found, finding.LimitRange.New(path, "%s", message))
		}
	}
	switch object := o.internal.(type) {
	case *core.PersistentVolumeClaim:
		report("spec.resources.requests", limitranger.PersistentVolumeClaimValidateLimitFunc(limitRange, object))
	case *core.Pod:
		// The plugin's errors do not name the container, so each is put to it alone.
		only := func(limitType corev1.LimitType) *corev1.LimitRange {
			limits := slices.DeleteFunc(slices.Clone(limitRange.Spec.Limits), func(item corev1.LimitRangeItem) bool { return item.Type != limitType })
			return &corev1.LimitRange{Spec: corev1.LimitRangeSpec{Limits: limits}}
		}
		perContainer := only(corev1.LimitTypeContainer)
		for container := range podspec.Containers(&o.Versioned().(*corev1.Pod).Spec) {
			list := object.Spec.Containers
			if container.List == podspec.InitContainers {
				list = object.Spec.InitContainers
			}
			alone := &core.Pod{Spec: core.PodSpec{Containers: list[container.Index:][:1]}}
			report(container.Path("").Child("resources"), limitranger.PodValidateLimitFunc(perContainer, alone))
		}
		report("spec.containers", limitranger.PodValidateLimitFunc(only(corev1.LimitTypePod), object))
	}
	return found
}

// QuotaEvaluator measures the kind's objects against a ResourceQuota.
func (k *Kind) QuotaEvaluator() quota.Evaluator {
	var alias corev1.ResourceName
	switch resource := k.GroupVersionResource().GroupResource().String(); resource {
	case "pods":
		return evaluators.NewPodEvaluator(nil, clock.RealClock{})
	case "services":
		return evaluators.NewServiceEvaluator(nil)
	case "persistentvolumeclaims":
		return evaluators.NewPersistentVolumeClaimEvaluator(nil)
	case "configmaps", "secrets", "replicationcontrollers", "resourcequotas":
		alias = corev1.ResourceName(resource)
	}
	return generic.NewObjectCountEvaluator(k.GroupVersionResource().GroupResource(), nil, alias)
}
