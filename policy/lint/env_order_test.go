package lint_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestEnvOrder(t *testing.T) {
	expectRule(t, finding.EnvOrder, policytest.Examples{
		"a use above a value from the pod": deployment(container(`
env:
- name: ADDRESS
  value: http://$(POD_IP):80 # warning env-order: POD_IP is defined further down
- name: POD_IP
  valueFrom:
    fieldRef:
      fieldPath: status.podIP
`)),
		"a use below, an escape and a command of the shell": pod(container(`
env:
- name: ESCAPED
  value: $$(HOST) $(date)
- name: HOST
  value: db
- name: URL
  value: $(HOST)
`)),
		"envFrom may define it first": pod(container(`
envFrom:
- configMapRef:
    name: settings
env:
- name: URL
  value: $(HOST)
- name: HOST
  value: db
`)),
		"a Service may define it first": pod(container(`
env:
- name: URL
  value: $(KUBERNETES_SERVICE_HOST)
- name: KUBERNETES_SERVICE_HOST
  value: localhost
`)),
	})
}
