package vpa_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/vpa"
	"github.com/kubevet/kubevet/test/policytest"
)

var withPolicies = policytest.VPAWithPolicies

func withSpec(spec string) string { return policytest.VPA("web", spec) }

func withOnly(spec string) string {
	return policytest.Object(vpa.APIVersion, vpa.Kind, "web", "spec:\n"+policytest.Indent(spec, 2))
}

func TestTheSchemaAndTheWebhook(t *testing.T) {
	policytest.Expect(t, policy.Request{}, policytest.Examples{
		"a target needs kind and name": withOnly(`
targetRef: {} # error crd-schema: targetRef.kind # error crd-schema: targetRef.name # warning vpa-no-effect: targetRef.kind
`),
		"Auto is deprecated": withSpec(`
updatePolicy:
  updateMode: Auto # warning vpa-webhook
`),
		"a recommender needs a name": withSpec(`
recommenders:
- {} # error crd-schema: recommenders[0].name
`),
		"an eviction requirement needs both fields": withSpec(`
updatePolicy:
  updateMode: Recreate
  evictionRequirements:
  - changeRequirement: Up # error crd-schema: [0].resources # error crd-schema: [0].changeRequirement
`),
		"unknown controlled values": withPolicies(`
- containerName: app
  controlledValues: Limits # error crd-schema
`),
		"Off with RequestsOnly": withPolicies(`
- containerName: app
  mode: "Off"
  controlledValues: RequestsOnly
`),
		"a quoted fraction": withPolicies(`
- containerName: app
  minAllowed:
    cpu: "0.5"
`),
		"schema and webhook at once": withPolicies(`
- mode: 7 # error vpa-webhook: containerName # error crd-schema: mode
  minAllowed:
    cpu: 2
  maxAllowed:
    cpu: 1 # error vpa-webhook
`),
		"a huge bound": withPolicies(`
- containerName: app
  minAllowed:
    cpu: "1e999999999" # error limit
`),
	})
}

func TestVersionsThatAreNotServed(t *testing.T) {
	policytest.Expect(t, policy.Request{}, policytest.Examples{
		"the last beta has the same fields": `
apiVersion: autoscaling.k8s.io/v1beta2 # error api-version: The fields are the same
kind: VerticalPodAutoscaler
`,
		"the oldest needs its selector": `
apiVersion: poc.autoscaling.k8s.io/v1alpha1 # error api-version
kind: VerticalPodAutoscaler
metadata:
  name: web
spec: {} # error crd-schema: spec.selector
`,
	})
}

func TestSplitGates(t *testing.T) {
	own, others := vpa.SplitGates(map[string]bool{"InPlace": true, "PodLevelResources": false})
	if _, isOther := others["PodLevelResources"]; len(own) != 1 || !own["InPlace"] || len(others) != 1 || !isOther {
		t.Errorf("got %v and %v", own, others)
	}
}
