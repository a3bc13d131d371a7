package admission

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apiserver/pkg/admission/plugin/resourcequota"
	quota "k8s.io/apiserver/pkg/quota/v1"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
)

// Usage is what one manifest takes of each quota, as if nothing else were in the namespace. The zero value is none.
type Usage struct {
	used map[*ContextObject]corev1.ResourceList
	// Before is what the previous version took. An update is charged only for what it adds.
	Before *Usage
}

func (u *Usage) of(q *ContextObject) corev1.ResourceList {
	if u == nil {
		return nil
	}
	return u.used[q]
}

// checkQuotas puts the last of the request's objects to each quota, with the others counted as used.
func (c *Cluster) checkQuotas(r Request) []finding.Finding {
	if len(c.quotas) == 0 || r.Subresource == apiserver.Status || r.Count == 0 {
		return nil
	}
	evaluator := r.Object.Kind.QuotaEvaluator()
	one, err := evaluator.Usage(r.Object.Versioned())
	if err != nil {
		return []finding.Finding{finding.Internal.New("", "measure the object for its quota: %v", err)}
	}
	if r.Usage.used == nil {
		r.Usage.used = map[*ContextObject]corev1.ResourceList{}
	}
	asCreate := (&apiserver.Request{Object: r.Object}).Attributes()
	var found []finding.Finding
	for _, q := range c.quotas {
		current := *q.Decoded.(*corev1.ResourceQuota)
		names := quota.ResourceNames(current.Spec.Hard)
		current.Status = corev1.ResourceQuotaStatus{
			Hard: quota.Max(current.Spec.Hard, quota.Mask(r.Usage.Before.of(q), names)),
			Used: quota.Add(r.Usage.of(q), times(one, names, r.Count-1)),
		}
		if inScope, _ := evaluator.Matches(&current, r.Object.Versioned()); !inScope {
			continue
		}
		r.Usage.used[q] = quota.Add(r.Usage.of(q), times(one, names, r.Count))
		if _, err := resourcequota.CheckRequest([]corev1.ResourceQuota{current}, asCreate, evaluator, nil); err != nil {
			found = append(found, overQuota(r, q, evaluator.Constraints(evaluator.MatchingResources(names), r.Object.Versioned()) == nil, err))
		}
	}
	return found
}

// times has an amount for each of the names, as a quota's status must.
func times(one corev1.ResourceList, names []corev1.ResourceName, count int) corev1.ResourceList {
	all := corev1.ResourceList{}
	for _, name := range names {
		amount := one[name].DeepCopy()
		amount.Mul(int64(count))
		if amount.IsZero() {
			amount = resource.Quantity{}
		}
		all[name] = amount
	}
	return all
}

func overQuota(r Request, q *ContextObject, exceeded bool, err error) finding.Finding {
	f := finding.ResourceQuota.New("", "%s refuses it: %s", q, apiserver.Reason(err))
	if exceeded && r.Count > 1 {
		f.Message = fmt.Sprintf("%s has no room for all %d: %s", q, r.Count, apiserver.Reason(err))
	}
	switch {
	case r.Object.Kind.Is("Pod"):
		f.At = "spec.containers[0].resources"
	case r.Object.Kind.Is("PersistentVolumeClaim"):
		f.At = "spec.resources.requests[storage]"
	}
	return q.relate(f.WithHelp())
}
