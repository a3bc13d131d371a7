package controller

import (
	"reflect"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/podspec"
)

// IsPlain reports whether a valid workload has nothing that its children's validation treats otherwise
// than its own. Where no admission applies, they need not be made. A field that is not listed here makes it not plain.
func IsPlain(object runtime.Object) bool {
	template, isWorkload := podspec.Of(object)
	if !isWorkload || template.Path == "" {
		return false
	}
	switch owner := object.(type) {
	case *appsv1.StatefulSet:
		if !isPlainStatefulSet(owner) {
			return false
		}
	case *appsv1.Deployment:
		if len(owner.Spec.Selector.MatchExpressions) > 0 || len(owner.Name) > longestPlainName {
			return false
		}
	case *batchv1.Job:
		if isIndexed(&owner.Spec) {
			return false
		}
	case *batchv1.CronJob:
		job := &owner.Spec.JobTemplate
		if isIndexed(&job.Spec) || len(job.Labels)+len(job.Annotations) > 0 || hasJobLabel(template.Meta.Labels) {
			return false
		}
	}
	return isPlainPod(template)
}

// longestPlainName leaves room for what controllers add to a name, so that none of it is cut.
const longestPlainName = 200

func isPlainStatefulSet(set *appsv1.StatefulSet) bool {
	// The name goes into a label, with a hash after it.
	const longestName = validation.LabelValueMaxLength - len("-"+Hash)
	isLabel := func(name string) bool { return len(validation.IsDNS1123Label(name)) == 0 }
	if len(set.Name) > longestName || !isLabel(set.Spec.ServiceName) || set.Spec.Ordinals != nil {
		return false
	}
	return !slices.ContainsFunc(set.Spec.VolumeClaimTemplates, func(claim corev1.PersistentVolumeClaim) bool {
		name, spec := claim.Name, &claim.Spec
		claim.Name, spec.AccessModes, spec.Resources, spec.StorageClassName, spec.VolumeMode = "", nil, corev1.VolumeResourceRequirements{}, nil, nil
		return !isLabel(name) || !reflect.ValueOf(&claim.ObjectMeta).Elem().IsZero() || !reflect.ValueOf(spec).Elem().IsZero()
	})
}

func isIndexed(job *batchv1.JobSpec) bool {
	return ptr.Deref(job.CompletionMode, "") == batchv1.IndexedCompletion
}

func hasJobLabel(labels map[string]string) bool {
	for label := range labels {
		if strings.HasSuffix(label, "job-name") || strings.HasSuffix(label, "controller-uid") {
			return true
		}
	}
	return false
}

func isPlainPod(template podspec.Template) bool {
	if len(template.Meta.Finalizers) > 0 || ptr.Deref(template.Spec.TerminationGracePeriodSeconds, 0) < 0 {
		return false
	}
	// Only two such classes exist, and admission knows them.
	if strings.HasPrefix(template.Spec.PriorityClassName, "system-") {
		return false
	}
	for key := range template.Meta.Annotations {
		if strings.Contains(key, "kubernetes.io/") {
			return false
		}
	}
	for container := range podspec.Containers(template.Spec) {
		if container.Image == "" || container.Image != strings.TrimSpace(container.Image) {
			return false
		}
	}
	if slices.ContainsFunc(template.Spec.Volumes, func(v corev1.Volume) bool { return v.Image != nil || v.Ephemeral != nil }) {
		return false
	}
	rest := *template.Spec
	rest.Containers, rest.InitContainers, rest.Volumes = nil, nil, nil
	rest.ImagePullSecrets, rest.Tolerations, rest.NodeSelector = nil, nil, nil
	rest.SecurityContext, rest.TerminationGracePeriodSeconds = nil, nil
	rest.AutomountServiceAccountToken, rest.EnableServiceLinks = nil, nil
	rest.RestartPolicy, rest.DNSPolicy, rest.SchedulerName, rest.PriorityClassName = "", "", "", ""
	rest.ServiceAccountName, rest.DeprecatedServiceAccount = "", ""
	return reflect.ValueOf(&rest).Elem().IsZero()
}
