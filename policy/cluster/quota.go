package cluster

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apiserver/pkg/admission/plugin/resourcequota"

	"github.com/kubevet/kubevet/policy/finding"
)

// quotas puts the last of the request's objects to each quota, as if only the others were in the namespace.
func (c *Cluster) quotas(r Request) []finding.Finding {
	members := c.byNamespace[ID{Kind: "ResourceQuota", Namespace: r.Namespace}]
	if len(members) == 0 || r.Subresource == "status" {
		return nil
	}
	kind, object := r.Object.Kind, r.Object.Object()
	evaluator := kind.QuotaEvaluator()
	usage, err := evaluator.Usage(object)
	if err != nil {
		return []finding.Finding{finding.Internal.New("", "measure the object for its quota: %v", err)}
	}
	var found []finding.Finding
	for _, m := range members {
		quota := *m.stored.(*corev1.ResourceQuota)
		quota.Status = corev1.ResourceQuotaStatus{Hard: quota.Spec.Hard.DeepCopy(), Used: corev1.ResourceList{}}
		for name := range quota.Spec.Hard {
			used := usage[name].DeepCopy()
			if used.Mul(int64(max(r.Count-1, 0))); used.IsZero() {
				used = resource.Quantity{}
			}
			quota.Status.Used[name] = used
		}
		if _, err = resourcequota.CheckRequest([]corev1.ResourceQuota{quota}, kind.Attributes(object, nil, ""), evaluator, nil); err == nil {
			continue
		}
		_, cause, _ := strings.Cut(err.Error(), "forbidden: ")
		f := finding.ResourceQuota.New("", "%s refuses it: %s", m.name(), cause)
		if kind.Kind == "Pod" {
			f.At = "spec.containers[0].resources"
		}
		if strings.HasPrefix(cause, "exceeded") && r.Count > 1 {
			f.Message = fmt.Sprintf("%s has no room for all %d: %s", m.name(), r.Count, cause)
		}
		found = append(found, f.WithHint("%s", finding.ResourceQuota.Help))
	}
	return found
}
