package admission

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Kinds are the built-in kinds that other objects are admitted by.
var Kinds = []string{
	"Namespace", "LimitRange", "ResourceQuota", "PriorityClass", "RuntimeClass",
	"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding",
}

// IsPolicy reports whether a built-in kind is an admission policy, or a binding of one.
func IsPolicy(id manifest.ID) bool {
	return id.Group == "admissionregistration.k8s.io" && slices.Contains(Kinds, id.Kind)
}

// ContextObject is an object that exists in the cluster: one of Kinds, a ServiceAccount, a default class, or a policy's parameter.
type ContextObject struct {
	manifest.ID
	Place finding.Place
	// Decoded has its defaults. It is unstructured for a custom resource.
	Decoded runtime.Object

	// A policy is compiled on first use, for all the clusters that have it.
	compile sync.Once
	program *program
}

func (o *ContextObject) is(kind string) bool {
	return o.Kind == kind && apiserver.IsBuiltInGroup(o.Group)
}

// String is how a finding names the object.
func (o *ContextObject) String() string { return fmt.Sprintf("%s %q", o.Kind, o.Name) }

func (o *ContextObject) relate(f finding.Finding) finding.Finding {
	return f.WithRelated(finding.OtherObject, o.Place)
}

// appliedOver returns the object as it is once applied over another. A Namespace keeps the labels that it was not given before.
func (o *ContextObject) appliedOver(old *ContextObject) *ContextObject {
	namespace, isNamespace := o.Decoded.(*corev1.Namespace)
	if !isNamespace {
		return o
	}
	before := old.Decoded.(*corev1.Namespace)
	var applied corev1.Namespace
	_ = json.Unmarshal([]byte(before.Annotations[corev1.LastAppliedConfigAnnotation]), &applied) // without it, kubectl removes nothing
	namespace = namespace.DeepCopy()
	for label, value := range before.Labels {
		_, written := namespace.Labels[label]
		_, removed := applied.Labels[label]
		if !written && !removed {
			namespace.Labels[label] = value
		}
	}
	return &ContextObject{ID: o.ID, Place: o.Place, Decoded: namespace}
}
