package lint

import (
	"slices"
	"strings"
	"sync"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
)

// groupsOf gives the API groups that serve each built-in resource.
var groupsOf = sync.OnceValue(func() map[string][]string {
	groups := map[string][]string{}
	for _, kind := range apiserver.BuiltIns() {
		groups[kind.Resource] = append(groups[kind.Resource], kind.Group)
	}
	return groups
})

// rbacGroup reports a resource that no rule of the role has in a group that serves it.
func rbacGroup(rules []rbacv1.PolicyRule) []finding.Finding {
	granted := map[string]bool{}
	for _, rule := range rules {
		for _, resource := range rule.Resources {
			granted[resource] = granted[resource] || mayServe(rule.APIGroups, resource)
		}
	}
	var found []finding.Finding
	for i, rule := range rules {
		for j, resource := range rule.Resources {
			if !granted[resource] {
				right := groupsOf()[withoutSubresource(resource)][0]
				f := finding.RBACGroup.New(finding.Path("rules").Index(i).Child("resources").Index(j), "%s is in the API group %q, which this rule does not name", resource, right)
				found = append(found, f.WithHint("Put it in a rule whose apiGroups has %q.", right).WithOtherField(finding.Path("rules").Index(i).Child("apiGroups")))
			}
		}
	}
	return found
}

// mayServe holds for any group that is not built in, since its CRDs may reuse a name.
func mayServe(groups []string, resource string) bool {
	right := groupsOf()[withoutSubresource(resource)]
	return right == nil || len(groups) == 0 || slices.ContainsFunc(groups, func(group string) bool {
		return group == rbacv1.APIGroupAll || slices.Contains(right, group) || strings.Contains(group, ".") && !apiserver.IsBuiltInGroup(group)
	})
}

func withoutSubresource(resource string) string {
	name, _, _ := strings.Cut(resource, "/")
	return name
}
