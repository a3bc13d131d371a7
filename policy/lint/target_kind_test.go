package lint_test

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/restmapper"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestTargetKind(t *testing.T) {
	expectRule(t, finding.TargetKind, policytest.Examples{
		"a VPA's kind in lower case":             strings.Replace(policytest.VPA("web", ""), "kind: Deployment", `kind: deployment # warning target-kind: Did you mean "Deployment"?`, 1),
		"an HPA's kind in mixed case":            strings.Replace(hpa(""), "kind: Deployment", `kind: Statefulset # warning target-kind: Did you mean "StatefulSet"?`, 1),
		"an HPA's kind in lower case works":      strings.Replace(hpa(""), "kind: Deployment", "kind: deployment", 1),
		"a custom kind may be spelt as it likes": strings.NewReplacer("apps/v1", "example.com/v1", "Deployment", "Statefulset").Replace(hpa("")),
		"the right kind":                         policytest.VPA("web", ""),
	})
}

// The HPA's controller resolves its target with this mapper.
func TestDiscoveryKnowsAKindInLowerCaseAndInNoOther(t *testing.T) {
	mapper := restmapper.NewDiscoveryRESTMapper([]*restmapper.APIGroupResources{{
		Group:              metav1.APIGroup{Name: "apps", Versions: []metav1.GroupVersionForDiscovery{{Version: "v1"}}},
		VersionedResources: map[string][]metav1.APIResource{"v1": {{Name: "statefulsets", Kind: "StatefulSet"}}},
	}})
	for kind, isKnown := range map[string]bool{"StatefulSet": true, "statefulset": true, "Statefulset": false} {
		if _, err := mapper.RESTMappings(schema.GroupKind{Group: "apps", Kind: kind}); (err == nil) != isKnown {
			t.Errorf("%s: got %v", kind, err)
		}
	}
}
