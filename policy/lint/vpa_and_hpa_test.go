package lint_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestVPAAndHPA(t *testing.T) {
	expectRule(t, finding.VPAAndHPA, policytest.Examples{
		"both on cpu": hpa("") + strings.Replace(policytest.VPA("web", ""), "targetRef:", "targetRef: # warning vpa-and-hpa", 1),
		"the VPA on memory alone": deployment(container(cpuRequest)) + hpa("") + policytest.VPAWithPolicies(`
- containerName: app
  controlledResources: [memory]
`),
		"the VPA only recommends": hpa("") + policytest.VPA("web", onlyRecommends),
	})
}
