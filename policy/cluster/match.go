package cluster

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/generic"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	corelisters "k8s.io/client-go/listers/core/v1"

	"github.com/kubevet/kubevet/policy/apiserver"
)

// namespaces serves the cluster's Namespaces. One that is not at hand has only the label that all have.
type namespaces struct {
	corelisters.NamespaceLister
	cluster *Cluster
}

func (n namespaces) Get(name string) (*corev1.Namespace, error) {
	if m := n.cluster.byID[ID{Kind: "Namespace", Name: name}]; m != nil {
		return m.stored.(*corev1.Namespace), nil
	}
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelMetadataName: name}}}, nil
}

// versions tells the matcher under which names one resource is served.
type versions struct {
	admission.ObjectInterfaces
	kinds []*apiserver.Kind
}

func (v versions) GetEquivalentResourceMapper() runtime.EquivalentResourceMapper { return v }

func (v versions) EquivalentResourcesFor(schema.GroupVersionResource, string) []schema.GroupVersionResource {
	var resources []schema.GroupVersionResource
	for _, kind := range v.kinds {
		resources = append(resources, kind.GroupVersionResource())
	}
	return resources
}

func (v versions) KindFor(resource schema.GroupVersionResource, _ string) schema.GroupVersionKind {
	return resource.GroupVersion().WithKind(v.kinds[0].Kind)
}

// match returns the version in which a bound policy sees the object, or nil if it does not apply.
func (c *Cluster) match(a admission.Attributes, kind *apiserver.Kind, p *admissionv1.ValidatingAdmissionPolicy, b *admissionv1.ValidatingAdmissionPolicyBinding) *apiserver.Kind {
	matcher := generic.NewPolicyMatcher(matching.NewMatcher(namespaces{cluster: c}, nil))
	known := versions{kinds: kind.Versions()}
	// Errors come only from selectors that validation has refused.
	applies, _, gvk, _ := matcher.DefinitionMatches(a, known, validating.NewValidatingAdmissionPolicyAccessor(p))
	if !applies {
		return nil
	}
	if bound, _ := matcher.BindingMatches(a, known, validating.NewValidatingAdmissionPolicyBindingAccessor(b)); !bound {
		return nil
	}
	return known.kinds[slices.IndexFunc(known.kinds, func(k *apiserver.Kind) bool { return k.GroupVersionKind == gvk })]
}

// mightMatch reports whether the policy would apply if the namespace had the right labels.
func (c *Cluster) mightMatch(a admission.Attributes, kind *apiserver.Kind, p admissionv1.ValidatingAdmissionPolicy, b admissionv1.ValidatingAdmissionPolicyBinding) bool {
	p.Spec.MatchConstraints, b.Spec.MatchResources = byNameOnly(p.Spec.MatchConstraints), byNameOnly(b.Spec.MatchResources)
	return c.match(a, kind, &p, &b) != nil
}

func byNameOnly(resources *admissionv1.MatchResources) *admissionv1.MatchResources {
	if resources == nil {
		return nil
	}
	loose := *resources
	loose.NamespaceSelector = &metav1.LabelSelector{MatchExpressions: slices.DeleteFunc(slices.Clone(resources.NamespaceSelector.MatchExpressions),
		func(term metav1.LabelSelectorRequirement) bool { return term.Key != corev1.LabelMetadataName })}
	if name, ok := resources.NamespaceSelector.MatchLabels[corev1.LabelMetadataName]; ok {
		loose.NamespaceSelector.MatchLabels = map[string]string{corev1.LabelMetadataName: name}
	}
	return &loose
}
