// Package bundle finds faults between objects. It warns only where the objects at hand prove the
// fault: one that is merely absent is no finding.
package bundle

import (
	"fmt"
	"maps"
	"slices"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/cluster"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/vpa"
)

// Object is the little that the checks keep of one object, so that a large input fits in memory.
type Object struct {
	cluster.ID
	// Place is its file and line.
	Place string
	// facts is a *workload, *service, *ingress, *keys, *budget, *horizontal or *vertical, or nil.
	facts any
}

// Learn keeps what the checks need of a decoded object.
func (o *Object) Learn(written *manifest.Object, kind *apiserver.Kind, object runtime.Object) {
	switch object := object.(type) {
	case *corev1.Service:
		o.facts = &service{object.Spec.Selector, object.Spec.Ports, object.Spec.Type == corev1.ServiceTypeExternalName}
	case *networkingv1.Ingress:
		o.facts = newIngress(object)
	case *corev1.ConfigMap:
		o.facts = newKeys(maps.Keys(object.Data), maps.Keys(object.BinaryData))
	case *corev1.Secret:
		// A controller fills in the keys of a token.
		if object.Type != corev1.SecretTypeServiceAccountToken {
			o.facts = newKeys(maps.Keys(object.Data), maps.Keys(object.StringData))
		}
	case *policyv1.PodDisruptionBudget:
		spec := object.Spec
		o.facts = (*budget)(&spec)
	case *autoscalingv1.HorizontalPodAutoscaler:
		o.facts = horizontalV1(object)
	case *autoscalingv2.HorizontalPodAutoscaler:
		o.facts = horizontalV2(object)
	default:
		if pod := apiserver.PodOf(kind, object); pod != nil && kind.Kind != "PodTemplate" {
			o.facts = newWorkload(pod, kind.Kind == "Pod" || written.Has("spec", "replicas"))
		}
	}
}

// LearnVPA keeps a VerticalPodAutoscaler's spec.
func (o *Object) LearnVPA(object *vpa.Object) {
	if object.Spec.TargetRef != nil {
		o.facts = &vertical{object.Spec}
	}
}

func (o *Object) String() string { return fmt.Sprintf("%s %q (%s)", o.Kind, o.Name, o.Place) }

// sibling names another object in the same namespace.
func (o *Object) sibling(group, kind, name string) cluster.ID {
	return cluster.ID{Group: group, Kind: kind, Namespace: o.Namespace, Name: name}
}

// allLack reports whether there are objects, and each has facts of type T that fail the test.
func allLack[T any](objects []*Object, has func(T) bool) bool {
	return len(objects) > 0 && !slices.ContainsFunc(objects, func(o *Object) bool {
		facts, known := o.facts.(T)
		return !known || has(facts)
	})
}
