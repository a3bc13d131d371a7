package lint_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestTemplateHash(t *testing.T) {
	expectRule(t, finding.TemplateHash, policytest.Examples{
		"a Deployment that was copied from its ReplicaSet": withTemplateHash("Deployment", "# warning template-hash"),
		"a ReplicaSet":         withTemplateHash("ReplicaSet", ""),
		"only in the template": strings.Replace(withTemplateHash("Deployment", ""), "pod-template-hash: abc", "", 1),
	})
}

func withTemplateHash(kind, mark string) string {
	return object("apps/v1", kind, "web", `
spec:
  selector:
    matchLabels:
      app: web
      pod-template-hash: abc `+mark+`
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: abc
    spec:
`+policytest.Indent(container(""), 6))
}
