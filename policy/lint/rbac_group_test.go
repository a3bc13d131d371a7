package lint_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestRBACGroup(t *testing.T) {
	expectRule(t, finding.RBACGroup, policytest.Examples{
		"resources outside the core group": rules("Role", `
- apiGroups: [""]
  verbs: [get]
  resources:
  - pods
  - deployments/scale # warning rbac-group: "apps"
  - cronjobs # warning rbac-group: "batch"
`),
		"a core resource in a named group": rules("ClusterRole", `
- apiGroups: [apps, v1]
  verbs: [get]
  resources:
  - secrets # warning rbac-group
`),
		"a group that has lost the resource": rules("ClusterRole", `
- apiGroups: [extensions]
  verbs: [get]
  resources:
  - ingresses # warning rbac-group: "networking.k8s.io"
`),
		"another rule has it in the right group": rules("ClusterRole", `
- apiGroups: [extensions]
  verbs: [get]
  resources: [ingresses]
- apiGroups: [networking.k8s.io]
  verbs: [get]
  resources: [ingresses]
`),
		"groups that may serve it": rules("ClusterRole", `
- apiGroups: ["*"]
  verbs: [get]
  resources: [deployments]
- apiGroups: [serving.knative.dev]
  verbs: [get]
  resources: [services]
- apiGroups: [metrics.k8s.io]
  verbs: [get]
  resources: [pods, nodes]
- apiGroups: [events.k8s.io]
  verbs: [get]
  resources: [events]
`),
	})
}

func rules(kind, list string) string {
	return object("rbac.authorization.k8s.io/v1", kind, "reader", "rules:"+list)
}
