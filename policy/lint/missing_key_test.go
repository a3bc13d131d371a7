package lint_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestMissingKey(t *testing.T) {
	expectRule(t, finding.MissingKey, policytest.Examples{
		"a key that is there":                         sources + fromKey("secretKeyRef", "password"),
		"a key of the Secret, asked of the ConfigMap": sources + fromKey("configMapKeyRef", "password # warning missing-key"),
		"an optional key":                             sources + fromKey("configMapKeyRef", "password\noptional: true"),
		"a volume's key": sources + pod(container("")+`
volumes:
- name: files
  secret:
    secretName: settings
    items:
    - key: pasword # warning missing-key: Did you mean "password"?
      path: password
`),
		"a projected volume's key": sources + pod(container("")+`
volumes:
- name: files
  projected:
    sources:
    - configMap:
        name: settings
        items:
        - key: other # warning missing-key
          path: other
`),
		"an empty Secret is for a controller to fill": secret("") + fromKey("secretKeyRef", "password"),
	})
}
