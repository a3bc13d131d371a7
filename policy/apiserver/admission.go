package apiserver

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/kubernetes/pkg/apis/certificates"
	"k8s.io/kubernetes/pkg/apis/core"
	schedulingv1 "k8s.io/kubernetes/pkg/apis/scheduling/v1"
	"k8s.io/kubernetes/plugin/pkg/admission/certificates/subjectrestriction"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
	"k8s.io/kubernetes/plugin/pkg/admission/runtimeclass"
	"k8s.io/kubernetes/plugin/pkg/admission/serviceaccount"

	"github.com/kubevet/kubevet/policy/finding"
)

// admitDefaults fills in what default admission does before validation, as far as validation can tell.
func admitDefaults(object runtime.Object, in Setting) {
	pod, ok := object.(*core.Pod)
	if !ok {
		return
	}
	if pod.Spec.ServiceAccountName == "" && !isMirror(pod) {
		pod.Spec.ServiceAccountName = serviceaccount.DefaultServiceAccountName
		pod.Spec.DeprecatedServiceAccount = serviceaccount.DefaultServiceAccountName //nolint:staticcheck // validation wants both
	}
	for _, limitRange := range in.LimitRanges {
		_ = limitranger.PodMutateLimitFunc(limitRange, pod) // it never fails
	}
}

func isMirror(pod *core.Pod) bool {
	_, ok := pod.Annotations[corev1.MirrorPodAnnotationKey]
	return ok
}

// admit runs the default admission plugins that need nothing from the cluster.
func admit(ctx context.Context, k *Kind, object runtime.Object) []finding.Finding {
	var plugin admission.ValidationInterface
	var path string
	switch object := object.(type) {
	case *core.Pod:
		if found := wrongPriority(object); found != nil {
			return found
		} else if isMirror(object) {
			plugin, path = serviceaccount.NewServiceAccount(), "metadata.annotations["+corev1.MirrorPodAnnotationKey+"]"
		} else if object.Spec.Overhead != nil && object.Spec.RuntimeClassName == nil {
			plugin, path = runtimeclass.NewRuntimeClass(), "spec.overhead"
		}
	case *certificates.CertificateSigningRequest:
		plugin, path = subjectrestriction.NewPlugin(), "spec.request"
	}
	if plugin == nil {
		return nil
	}
	if err := plugin.Validate(ctx, k.Attributes(object, nil, ""), nil); err != nil {
		f := finding.APIServer.New("", "%v", err)
		f.Type, f.At = field.ErrorTypeForbidden, path
		return []finding.Finding{f}
	}
	return nil
}

// wrongPriority is the Priority plugin's check, for the classes that every cluster has.
func wrongPriority(pod *core.Pod) []finding.Finding {
	if pod.Spec.Priority == nil {
		return nil
	}
	for _, class := range schedulingv1.SystemPriorityClasses() {
		if class.Name == pod.Spec.PriorityClassName && class.Value != *pod.Spec.Priority {
			f := finding.APIServer.New("spec.priority", "priority admission computes %d from the given PriorityClass name", class.Value)
			f.Type = field.ErrorTypeForbidden
			return []finding.Finding{f.WithHint("Remove priority.")}
		}
	}
	return nil
}

// Attributes describes a create to an admission plugin, or an update if there is an old object.
func (k *Kind) Attributes(object, old runtime.Object, subresource string) admission.Attributes {
	named := object.(metav1.Object)
	op, options := admission.Create, runtime.Object(&metav1.CreateOptions{})
	if old != nil {
		op, options = admission.Update, &metav1.UpdateOptions{}
	}
	return admission.NewAttributesRecord(object, old, k.GroupVersionKind, named.GetNamespace(), named.GetName(),
		k.GroupVersionResource(), subresource, op, options, false, nil)
}

// dedupOwners mirrors dedupOwnerReferencesAndAddWarning, which the server's handlers keep to themselves.
func dedupOwners(object metav1.Object, v *verdict) {
	owners := object.GetOwnerReferences()
	if len(owners) < 2 {
		return
	}
	var repeated []string
	seen := map[string]bool{}
	object.SetOwnerReferences(slices.DeleteFunc(owners, func(owner metav1.OwnerReference) bool {
		key := string(encode(owner))
		again := seen[key]
		if seen[key] = true; again {
			repeated = append(repeated, string(owner.UID))
		}
		return again
	}))
	if len(repeated) == 0 {
		return
	}
	when := ""
	if v.patch {
		when = " after mutating admission happens"
	}
	v.AddWarning("", fmt.Sprintf(".metadata.ownerReferences contains duplicate entries%s; API server dedups owner references in 1.20+, "+
		"and may reject such requests as early as 1.24; please fix your requests; duplicate UID(s) observed: %v", when, strings.Join(repeated, ", ")))
}
