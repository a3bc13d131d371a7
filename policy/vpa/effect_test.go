package vpa_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestSettingsWithNoEffect(t *testing.T) {
	policytest.Expect(t, policy.Request{}, policytest.Examples{
		"an empty name": withOnly(`
targetRef:
  kind: Deployment
  name: "" # warning vpa-no-effect
`),
		"a bare Pod": withOnly(`
targetRef:
  kind: Pod # warning vpa-no-effect
  name: web
`),
		"modes that never evict": withSpec(`
updatePolicy:
  updateMode: Initial
  minReplicas: 2 # warning vpa-no-effect
  evictionRequirements: # warning vpa-no-effect
  - resources: [cpu]
    changeRequirement: TargetLowerThanRequests
`),
		"bounds on a container that is Off": withPolicies(`
- containerName: app
  mode: "Off"
  minAllowed: # warning vpa-no-effect
    cpu: 1
`),
		"a bound that is not controlled": withPolicies(`
- containerName: app
  controlledResources: [cpu]
  maxAllowed:
    memory: 1Gi # warning vpa-no-effect
`),
		"a bound on another resource": withPolicies(`
- containerName: app
  maxAllowed:
    nvidia.com/gpu: 1 # warning vpa-no-effect: only cpu and memory
`),
		"nothing controlled": withPolicies(`
- containerName: app
  controlledResources: [] # warning vpa-no-effect
`),
		"the last * wins": withPolicies(`
- containerName: "*" # warning vpa-no-effect
- containerName: "*"
`),
		"the first name wins": withPolicies(`
- containerName: app
- containerName: app # warning vpa-no-effect
`),
		"a target outside its own bounds": withSpec("") + recommending(`
lowerBound:
  cpu: 1
target:
  cpu: 500m # warning vpa-no-effect: below the lowerBound
`),
	})
}

// recommending is the status of a VPA that has amounts for the container app.
func recommending(amounts string) string {
	return `status:
  recommendation:
    containerRecommendations:
    - containerName: app
` + policytest.Indent(amounts, 6)
}
