package cluster

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
)

// Request is a valid object on its way through admission.
type Request struct {
	Object *apiserver.Stored
	// Old is nil for a create.
	Old         *apiserver.Stored
	Subresource api.Subresource
	Namespace   string
	// Count is how many such objects would exist at once.
	Count int
	// PodSecurity is enforced beside the level that the namespace's labels name.
	PodSecurity api.PodSecurityLevel
}

// Admit runs the validating admission plugins that depend on the cluster's members.
func (c *Cluster) Admit(ctx context.Context, r Request) []finding.Finding {
	found := c.podSecurity(r)
	if c.Empty() {
		return found
	}
	return slices.Concat(found, c.limits(r), c.quotas(r), c.policies(ctx, r))
}

func (c *Cluster) limits(r Request) []finding.Finding {
	// As in SupportsAttributes, a pod that exists is held to new bounds only when it is resized.
	if r.Subresource == api.SubresourceStatus || r.Old != nil && r.Object.Kind.Kind == "Pod" && r.Subresource != api.SubresourceResize {
		return nil
	}
	var found []finding.Finding
	for _, m := range c.limitRanges(r.Namespace) {
		for _, f := range r.Object.CheckLimits(m.stored.(*corev1.LimitRange)) {
			f.Message = m.name() + " refuses it: " + f.Message
			found = append(found, f)
		}
	}
	return found
}
