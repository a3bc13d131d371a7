package admission

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// boundPolicy is one binding of one policy, validating or mutating.
type boundPolicy[Binding any] struct {
	policy  *ContextObject
	binding Binding
	name    string
	params  params
}

// bind pairs each binding with its policy, in the order of their names.
func bind[Binding any](c *Cluster, kind string, policyName func(Binding) string) []boundPolicy[Binding] {
	policies := map[string]*ContextObject{}
	for _, o := range c.objects {
		if o.is(kind) {
			policies[o.Name] = o
		}
	}
	var bound []boundPolicy[Binding]
	for _, o := range c.objects {
		if binding, ok := o.Decoded.(Binding); ok && policies[policyName(binding)] != nil {
			policy := policies[policyName(binding)]
			bound = append(bound, boundPolicy[Binding]{policy, binding, fmt.Sprintf("%s with binding %q", policy, o.Name), c.paramsOf(policy)})
		}
	}
	slices.SortStableFunc(bound, func(a, b boundPolicy[Binding]) int { return cmp.Compare(a.name, b.name) })
	return bound
}

func (b *boundPolicy[Binding]) notEvaluated(why string) finding.Finding {
	return b.policy.relate(finding.NotEvaluated.New("", "%s was not evaluated: %s", b.name, why).WithHelp())
}

// isExempt holds for the kinds that the server keeps from its policies, so that no policy can lock itself in.
func isExempt(r Request) bool {
	return IsPolicy(manifest.ID{Group: r.Object.Kind.Group, Kind: r.Object.Kind.Kind})
}

// ParamKind returns the kind that a policy takes as its parameter, or nil.
func ParamKind(policy runtime.Object) *admissionv1.ParamKind {
	switch policy := policy.(type) {
	case *admissionv1.ValidatingAdmissionPolicy:
		return policy.Spec.ParamKind
	case *admissionv1.MutatingAdmissionPolicy:
		return policy.Spec.ParamKind
	}
	return nil
}

// params serves a policy's parameters to the dispatcher, as an informers.GenericInformer.
type params struct {
	kind  *admissionv1.ParamKind
	store *apiserver.Store
	scope meta.RESTScope
}

func (c *Cluster) paramsOf(policy *ContextObject) params {
	p := params{ParamKind(policy.Decoded), &apiserver.Store{}, meta.RESTScopeNamespace}
	if p.kind == nil {
		return p
	}
	if builtIn := apiserver.Lookup(p.kind.APIVersion, p.kind.Kind); builtIn != nil && !builtIn.Namespaced() {
		p.scope = meta.RESTScopeRoot
	}
	group := schema.FromAPIVersionAndKind(p.kind.APIVersion, p.kind.Kind).Group
	for _, o := range c.objects {
		if o.Group != group || o.Kind != p.kind.Kind {
			continue
		}
		p.store.Put(o.Decoded)
		if o.Namespace == "" {
			p.scope = meta.RESTScopeRoot
		}
	}
	return p
}

func (p params) Informer() cache.SharedIndexInformer { return p.store.Informer() }

func (p params) Lister() cache.GenericLister {
	return cache.NewGenericLister(p.store, schema.GroupResource{})
}

// areSecrets holds for a policy whose parameters are never given to it, since it could print them.
func (p params) areSecrets() bool { return p.kind != nil && p.kind.Kind == "Secret" }

// namespaces serves the request's Namespace. One that is not at hand has only the label that all have.
type namespaces struct {
	corelisters.NamespaceLister
	cluster *Cluster
}

func (n namespaces) Get(name string) (*corev1.Namespace, error) {
	if known := n.cluster.namespace; known != nil && known.Name == name {
		return known.Decoded.(*corev1.Namespace), nil
	}
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelMetadataName: name}}}, nil
}

func (c *Cluster) matcher() *matching.Matcher {
	return matching.NewMatcher(namespaces{cluster: c}, nil)
}

// noAuthorizer has no opinion, and notes that it was asked.
type noAuthorizer struct{ asked bool }

func (n *noAuthorizer) Authorize(context.Context, authorizer.Attributes) (authorizer.Decision, string, error) {
	n.asked = true
	return authorizer.DecisionNoOpinion, "", nil
}
