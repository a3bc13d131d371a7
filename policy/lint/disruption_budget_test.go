package lint_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestDisruptionBudget(t *testing.T) {
	expectRule(t, finding.DisruptionBudget, policytest.Examples{
		"no pod may go":                    budget("maxUnavailable: 0 # warning disruption-budget"),
		"every pod must stay":              budget("minAvailable: 100% # warning disruption-budget"),
		"all replicas must stay":           twoReplicas + budget("minAvailable: 2 # warning disruption-budget"),
		"a percentage rounds up":           twoReplicas + budget("minAvailable: 60% # warning disruption-budget"),
		"one may go":                       twoReplicas + budget("minAvailable: 1"),
		"an autoscaler may add replicas":   twoReplicas + hpa("") + budget("minAvailable: 2"),
		"something else sets the replicas": web + budget("minAvailable: 2"),
	})
}

var twoReplicas = deployment(container(cpuRequest)) + "  replicas: 2\n"

func budget(amount string) string {
	return object("policy/v1", "PodDisruptionBudget", "web", `
spec:
  selector:
    matchLabels:
      app: web
  `+amount)
}
