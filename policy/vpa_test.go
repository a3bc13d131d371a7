package policy_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy"
)

// The rules that testdata/cases/vpa does not have.
func TestVPARules(t *testing.T) {
	const first = "spec.resourcePolicy.containerPolicies[0]"
	with := func(policies string) string { return vpaOf("a", "resourcePolicy: {containerPolicies: ["+policies+"]}") }
	target := func(ref string) string {
		return doc("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", "a", "spec: {targetRef: {"+ref+"}}")
	}
	expect(t, policy.Request{}, []example{
		{"a target needs kind and name", target(""), "crd-schema spec.targetRef.kind; crd-schema spec.targetRef.name; ?vpa-no-effect spec.targetRef.kind"},
		{"an empty name", target("kind: Deployment, name: ''"), "?vpa-no-effect spec.targetRef.name"},
		{"a bare Pod", target("kind: Pod, name: a"), "?vpa-no-effect spec.targetRef.kind"},
		{"Auto is deprecated", vpaOf("a", "updatePolicy: {updateMode: Auto}"), "?vpa-webhook spec.updatePolicy.updateMode"},
		{"a recommender needs a name", vpaOf("a", "recommenders: [{}]"), "crd-schema spec.recommenders[0].name"},
		{"an eviction requirement needs both fields", vpaOf("a", "updatePolicy: {updateMode: Recreate, evictionRequirements: [{changeRequirement: Up}]}"),
			"crd-schema spec.updatePolicy.evictionRequirements[0].resources; crd-schema spec.updatePolicy.evictionRequirements[0].changeRequirement"},
		{"modes that never evict", vpaOf("a", "updatePolicy: {updateMode: Initial, minReplicas: 2, evictionRequirements: "+
			"[{resources: [cpu], changeRequirement: TargetLowerThanRequests}]}"),
			"?vpa-no-effect spec.updatePolicy.minReplicas; ?vpa-no-effect spec.updatePolicy.evictionRequirements"},
		{"unknown controlled values", with("{containerName: a, controlledValues: Limits}"), "crd-schema " + first + ".controlledValues"},
		{"Off with RequestsOnly", with("{containerName: a, mode: 'Off', controlledValues: RequestsOnly}"), ""},
		{"a quoted fraction", with("{containerName: a, minAllowed: {cpu: '0.5'}}"), ""},
		{"bounds on a container that is Off", with("{containerName: a, mode: 'Off', minAllowed: {cpu: 1}}"), "?vpa-no-effect " + first + ".minAllowed"},
		{"a bound that is not controlled", with("{containerName: a, controlledResources: [cpu], maxAllowed: {memory: 1Gi}}"),
			"?vpa-no-effect " + first + ".maxAllowed[memory]"},
		{"nothing controlled", with("{containerName: a, controlledResources: []}"), "?vpa-no-effect " + first + ".controlledResources"},
		{"the last * wins", with("{containerName: '*'}, {containerName: '*'}"), "?vpa-no-effect " + first + ".containerName"},
		{"schema and webhook at once", with("{mode: 7, minAllowed: {cpu: 2}, maxAllowed: {cpu: 1}}"),
			"vpa-webhook " + first + ".containerName; crd-schema " + first + ".mode; crd-schema " + first + ".mode; vpa-webhook " + first + ".maxAllowed[cpu]"},
		{"a huge bound", with("{containerName: a, minAllowed: {cpu: '1e999999999'}}"), "limit"},
		{"the oldest version needs its selector", doc("poc.autoscaling.k8s.io/v1alpha1", "VerticalPodAutoscaler", "a", "spec: {}"),
			"api-version apiVersion; crd-schema spec.selector"},
	})
}

func TestVPARanges(t *testing.T) {
	text := strings.Replace(vpaOf("a", "resourcePolicy: {containerPolicies: [{containerName: '*', maxAllowed: {cpu: 2}}]}"), "spec:",
		"status: {recommendation: {containerRecommendations: [{containerName: web, target: {cpu: 350m}}]}}, spec:", 1)
	ranges := check(t, policy.Request{Job: policy.ValidateVPAs, Files: files(text)}).Results[0].VPA
	if len(ranges) != 2 || ranges[1].Container != "web" || ranges[1].Amounts["target"].Value != 0.35 || ranges[1].Amounts["maxAllowed"].Quantity != "2" {
		t.Errorf("got %+v", ranges)
	}
}
