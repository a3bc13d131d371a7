package lint_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestVPALimitRange(t *testing.T) {
	expectRule(t, finding.VPALimitRange, policytest.Examples{
		"bounds that the LimitRange forbids": containerLimits + policytest.VPAWithPolicies(`
- containerName: app
  minAllowed:
    cpu: 2 # warning vpa-limit-range: at most 1
  maxAllowed:
    memory: 32Mi # warning vpa-limit-range: at least 64Mi
`),
		"ranges that overlap": containerLimits + policytest.VPAWithPolicies(`
- containerName: app
  minAllowed:
    cpu: 1
  maxAllowed:
    cpu: 4
`),
	})
}

var containerLimits = object("v1", "LimitRange", "bounds", `
spec:
  limits:
  - type: Container
    min:
      memory: 64Mi
    max:
      cpu: 1
`)
