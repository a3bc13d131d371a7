package vpa_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestARecommendationStandsBesideTheBoundsThatApplyToIt(t *testing.T) {
	text := withPolicies(`
- containerName: "*"
  maxAllowed:
    cpu: 2
`) + recommending("target:\n  cpu: 350m")
	ranges := policytest.Check(t, policy.Request{Job: policy.ValidateVPAs, Files: policytest.Files(text)}).Results[0].VPA
	if len(ranges) != 2 || ranges[1].Container != "app" || ranges[1].Amounts["target"].Value != 0.35 || ranges[1].Amounts["maxAllowed"].Quantity != "2" {
		t.Errorf("got %+v", ranges)
	}
}
