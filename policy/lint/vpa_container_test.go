package lint_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestVPAContainer(t *testing.T) {
	expectRule(t, finding.VPAContainer, policytest.Examples{
		"a container that the target lacks":  web + policytest.VPAWithPolicies(`- containerName: ap # warning vpa-container: Did you mean "app"?`),
		"one that it has, and all others":    web + policytest.VPAWithPolicies("- containerName: app\n- containerName: '*'"),
		"an injected sidecar that is spared": web + policytest.VPAWithPolicies("- containerName: istio-proxy\n  mode: 'Off'"),
		"a target that is absent":            policytest.VPAWithPolicies("- containerName: other"),
	})
}
