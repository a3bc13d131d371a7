package lint

import (
	"cmp"
	"fmt"
	"slices"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/podspec"
	"github.com/kubevet/kubevet/policy/vpa"
)

// Object is the little that the rules keep of one object, so that a large input fits in memory.
type Object struct {
	manifest.ID
	Place finding.Place
	// IsWalked is set on a loose manifest that a walk has found. Nothing says what it is deployed with.
	IsWalked bool
	// Release tells the Helm releases apart. It is nil outside a chart.
	Release any
	Hook    Hook
	// LimitRanges are those that apply to the object's namespace.
	LimitRanges []*Object

	// facts is one of the types that Between names, or *keys or *limits, or nil.
	facts any
}

// Hook is when Helm creates an object.
type Hook struct {
	PreInstall bool
	Weight     int
}

// Learn keeps what the rules need of a decoded built-in object.
func (o *Object) Learn(object runtime.Object, replicasWritten bool) {
	switch object := object.(type) {
	case *corev1.Service:
		o.facts = newService(object)
	case *networkingv1.Ingress:
		o.facts = newIngress(object)
	case *corev1.ConfigMap:
		o.facts = configMapKeys(object)
	case *corev1.Secret:
		// A controller fills in the keys of a token.
		if object.Type != corev1.SecretTypeServiceAccountToken {
			o.facts = secretKeys(object)
		}
	case *corev1.LimitRange:
		o.facts = &limits{object.Spec.Limits}
	case *policyv1.PodDisruptionBudget:
		o.facts = new(budget(object.Spec))
	case *autoscalingv1.HorizontalPodAutoscaler:
		o.facts = horizontalV1(object)
	case *autoscalingv2.HorizontalPodAutoscaler:
		o.facts = horizontalV2(object)
	case *corev1.PodTemplate:
	default:
		if pod, ok := podspec.Of(object); ok {
			o.facts = newWorkload(pod, pod.Path == "" || replicasWritten)
		}
	}
}

// LearnCustom keeps what the rules need of the few custom resources that they know.
func (o *Object) LearnCustom(content *manifest.Content) {
	switch {
	case vpa.Is(content):
		if autoscaler, _ := vpa.Decode(*content); autoscaler.Spec.TargetRef != nil {
			ref := autoscaler.Spec.TargetRef
			o.facts = &vertical{autoscaler, target{ref.APIVersion, ref.Kind, ref.Name}}
		}
	case o.Group == "monitoring.coreos.com" && o.Kind == "ServiceMonitor":
		o.facts = specOf[monitor](content.JSON)
	case o.Group == "gateway.networking.k8s.io" && o.Kind == "HTTPRoute":
		o.facts = specOf[route](content.JSON)
	}
}

// Copy returns the same facts for the object as another unit has it.
func (o *Object) Copy() *Object { return new(*o) }

func (o *Object) String() string { return fmt.Sprintf("%s %q", o.Kind, o.Name) }

// relate points a finding at the object too.
func (o *Object) relate(f finding.Finding) finding.Finding {
	return f.WithRelated(finding.OtherObject, o.Place)
}

// sibling names another object in the same namespace.
func (o *Object) sibling(group, kind, name string) manifest.ID {
	return manifest.ID{Group: group, Kind: kind, Namespace: o.Namespace, Name: name}
}

// allLack reports whether there are objects, and each has facts of type T that fail the test.
func allLack[T any](objects []*Object, has func(T) bool) bool {
	return len(objects) > 0 && !slices.ContainsFunc(objects, func(o *Object) bool {
		facts, known := o.facts.(T)
		return !known || has(facts)
	})
}

func holds(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// suggesting replaces a finding's hint if one of the known names is close.
func suggesting(f finding.Finding, name string, known []string) finding.Finding {
	if len(known) <= mostCandidates {
		f.Hint = cmp.Or(suggest.DidYouMean(name, known), f.Hint)
	}
	return f
}
