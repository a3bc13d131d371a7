// Package admission runs the admission that depends on what a cluster holds: a mutating step before
// the registry validates a request, and a validating step after it.
package admission

import (
	"context"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Cluster is what bears on the requests to one namespace. It never changes.
type Cluster struct {
	objects []*ContextObject
	// namespace is nil if it is not at hand.
	namespace           *ContextObject
	limitRanges, quotas []*ContextObject
	validating          []boundPolicy[*admissionv1.ValidatingAdmissionPolicyBinding]
	mutating            []boundPolicy[*admissionv1.MutatingAdmissionPolicyBinding]
	plugins             *apiserver.Plugins
	hasClasses          bool
}

// NewCluster takes the objects of one namespace, its Namespace, and those of the whole cluster.
// A later object replaces an earlier one of the same name, as applying it would.
func NewCluster(objects []*ContextObject) *Cluster {
	c := &Cluster{objects: applyInOrder(objects)}
	var decoded []runtime.Object
	for _, o := range c.objects {
		decoded = append(decoded, o.Decoded)
		switch {
		case o.is("Namespace"):
			c.namespace = o
		case o.is("LimitRange"):
			c.limitRanges = append(c.limitRanges, o)
		case o.is("ResourceQuota"):
			c.quotas = append(c.quotas, o)
		case o.is("RuntimeClass"), o.is("PriorityClass"):
			c.hasClasses = true
		}
	}
	c.validating = bind(c, "ValidatingAdmissionPolicy", func(b *admissionv1.ValidatingAdmissionPolicyBinding) string { return b.Spec.PolicyName })
	c.mutating = bind(c, "MutatingAdmissionPolicy", func(b *admissionv1.MutatingAdmissionPolicyBinding) string { return b.Spec.PolicyName })
	c.plugins = apiserver.NewPlugins(decoded)
	return c
}

func applyInOrder(objects []*ContextObject) []*ContextObject {
	var applied []*ContextObject
	position := map[manifest.ID]int{}
	for _, o := range objects {
		if i, exists := position[o.ID]; exists {
			applied[i] = o.appliedOver(applied[i])
			continue
		}
		position[o.ID] = len(applied)
		applied = append(applied, o)
	}
	return applied
}

// Request is an object on its way through admission.
type Request struct {
	*apiserver.Request
	// PodSecurity is enforced beside the level that the namespace's labels name.
	PodSecurity string
	// Count is how many such objects would exist at once.
	Count int
	// Usage adds up what one manifest takes of each quota, with the objects that its controllers make.
	Usage *Usage
}

// IsPermissive reports whether admission would let any valid pod in unchanged.
func (c *Cluster) IsPermissive(podSecurity string) bool {
	hasRules := len(c.limitRanges)+len(c.quotas)+len(c.validating)+len(c.mutating) > 0 || c.hasClasses
	return !hasRules && isPrivileged(podSecurity) && c.podSecurityLabels() == defaultPolicy
}

// HasQuotas reports whether the namespace has any.
func (c *Cluster) HasQuotas() bool { return len(c.quotas) > 0 }

// Mutate is the mutating step. It changes the request's object.
func (c *Cluster) Mutate(ctx context.Context, r Request) []finding.Finding {
	if tooMany := c.tooManyRules(); tooMany != nil {
		return tooMany
	}
	r.Observed = r.Observed || len(c.validating)+len(c.mutating) > 0
	found := c.plugins.Mutate(ctx, r.Request)
	if len(c.mutating) == 0 || finding.HasErrors(found) {
		return found
	}
	return append(found, c.mutateByPolicies(ctx, r)...)
}

// Validate is the validating step, for a request that the registry has accepted. It reports every refusal.
func (c *Cluster) Validate(ctx context.Context, r Request) []finding.Finding {
	return slices.Concat(c.plugins.Validate(ctx, r.Request), c.checkLimits(r), c.checkPodSecurity(r), c.validateByPolicies(ctx, r), c.checkQuotas(r))
}

// mostPerNamespace keeps the work linear, since each object is put to each of these.
const mostPerNamespace = 100

func (c *Cluster) tooManyRules() []finding.Finding {
	for _, rules := range [][]*ContextObject{c.limitRanges, c.quotas} {
		if len(rules) > mostPerNamespace {
			return []finding.Finding{finding.Limit.New("metadata.name", "the namespace has %d %ss, and at most %d can be checked", len(rules), rules[0].Kind, mostPerNamespace).
				WithHint("Merge them.")}
		}
	}
	return nil
}

func (c *Cluster) checkLimits(r Request) []finding.Finding {
	// As in SupportsAttributes, a pod that exists is held to new bounds only when it is resized.
	isPodUpdate := r.Old != nil && r.Object.Kind.Is("Pod") && r.Subresource != apiserver.Resize
	if r.Subresource == apiserver.Status || isPodUpdate {
		return nil
	}
	var found []finding.Finding
	for _, limitRange := range c.limitRanges {
		for _, f := range r.Object.CheckLimits(limitRange.Decoded.(*corev1.LimitRange)) {
			f.Message = limitRange.String() + " refuses it: " + f.Message
			found = append(found, limitRange.relate(f))
		}
	}
	return found
}

// BlameDefaults names the LimitRange whose defaults may have caused an error on a pod's resources.
func (c *Cluster) BlameDefaults(f finding.Finding) (_ finding.Finding, clause string) {
	if len(c.limitRanges) == 0 || !slices.Contains(f.Field.Steps(), "resources") {
		return f, ""
	}
	return c.limitRanges[0].relate(f), " with the defaults of " + c.limitRanges[0].String()
}
