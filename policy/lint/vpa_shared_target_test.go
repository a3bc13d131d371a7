package lint_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestVPASharedTarget(t *testing.T) {
	expectRule(t, finding.VPASharedTarget, policytest.Examples{
		"two that update":     policytest.VPA("a", "") + strings.Replace(policytest.VPA("b", ""), "targetRef:", "targetRef: # warning vpa-shared-target", 1),
		"one only recommends": policytest.VPA("a", onlyRecommends) + policytest.VPA("b", ""),
	})
}
