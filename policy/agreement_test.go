package policy_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy"
)

// Each example here is a disagreement that test/conformance has found with a real server.

const eventBody = `eventTime: "2026-01-01T00:00:00.000000Z", regarding: {namespace: default}, reportingController: example.com/a,
  reportingInstance: a, action: Start, reason: Started, type: Normal`

func TestCreatesAgreeWithTheServer(t *testing.T) {
	const owner = "{apiVersion: v1, kind: Pod, name: %, uid: one}"
	a, b := strings.Replace(owner, "%", "a", 1), strings.Replace(owner, "%", "b", 1)
	expect(t, policy.Request{}, []example{
		{"an Event of the events group", doc("events.k8s.io/v1", "Event", "a", eventBody), ""},
		{"a label key that a pod's create merges into its selector", doc("apps/v1", "Deployment", "a", `spec: {selector: {matchLabels: {a: a}},
  template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
    [{topologyKey: a, labelSelector: {}, matchLabelKeys: [a, a]}]}}}}}`),
			"pod-template spec.template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0][1]"},
		{"a deprecated kind", doc("v1", "Endpoints", "a", "subsets: []"), "?apiserver-warning apiVersion"},
		{"a Binding's other metadata is not checked", doc("v1", "Binding", "a, ownerReferences: [{}]", "target: {name: a}"), ""},
		{"a Binding's name is", doc("v1", "Binding", "Web", "target: {name: a}"), "apiserver metadata.name"},
		{"and is never generated", doc("v1", "Binding", `"", generateName: a`, "target: {name: a}"), "apiserver"},
		{"an owner that repeats one of two with its UID", doc("v1", "ConfigMap", "a, ownerReferences: ["+a+", "+b+", "+b+"]", "data: {}"),
			"?apiserver-warning metadata.ownerReferences; ?server-side-apply metadata.ownerReferences"},
	})
}

func TestUpdatesAgreeWithTheServer(t *testing.T) {
	definition := func(scope, properties string) string {
		return doc("apiextensions.k8s.io/v1", "CustomResourceDefinition", "as.example.com", "spec: {group: example.com, scope: "+scope+
			", names: {plural: as, kind: A}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: "+properties+"}}}]}")
	}
	budget := func(name string) string {
		return doc("policy/v1", "PodDisruptionBudget", name, "spec: {minAvailable: 1}")
	}
	revision := doc("apps/v1", "ControllerRevision", "a", "revision: 1, data: {b: 1.0, a: <}")
	claim := doc("resource.k8s.io/v1", "ResourceClaim", "a", "spec: {devices: {config: [{opaque: {driver: example.com, parameters: {b: 1, a: 2}}}]}}")
	previous := files(definition("Cluster", "{}") + budget("a") + doc("v1", "ConfigMap", "a", "data: {}") + revision + claim)
	expect(t, policy.Request{Previous: previous}, []example{
		{"a CRD's scope is fixed", definition("Namespaced", "{}"), "apiserver spec.scope"},
		{"a null in a CRD's schema reaches the server", definition("Cluster", "{spec: null}"), "apiserver spec.validation.openAPIV3Schema.properties[spec].type"},
		{"an empty resourceVersion", budget(`a, resourceVersion: ""`), "apiserver metadata.resourceVersion"},
		{"on a kind that needs none", doc("v1", "ConfigMap", `a, resourceVersion: ""`, "data: {}"), ""},
		{"raw JSON with unsorted keys is unchanged", revision + claim, ""},
		{"raw JSON that changes", strings.Replace(claim, "b: 1", "b: 3", 1), "apiserver spec"},
	})
}

func TestAnExportedMirrorPodStaysValid(t *testing.T) {
	pod := doc("v1", "Pod", "a, uid: one, annotations: {kubernetes.io/config.mirror: a}", "spec: {nodeName: a, containers: [{name: a, image: a}]}")
	expect(t, policy.Request{}, []example{{"sanitized", sanitized(t, pod).Manifest, ""}})
}

func TestInternalPathsLeadToWhatWasWritten(t *testing.T) {
	tests := []struct{ name, text string }{
		{"a Node's taint", doc("v1", "Node", "a", "spec: {taints: [{key: a,\n effect: }]}")},
		{"a Secret's plain text", doc("v1", "Secret", "a", "data: {a: YQ==},\n stringData: {b/c: text}")},
		{"a Service's source range", doc("v1", "Service", "a", "spec: {type: LoadBalancer, ports: [{port: 80}],\n loadBalancerSourceRanges: [wide]}")},
		{"an Event's count", doc("events.k8s.io/v1", "Event", "a", eventBody+",\n deprecatedCount: 1")},
		{"an autoscaler's target", doc("autoscaling/v1", "HorizontalPodAutoscaler", "a",
			"spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 1, minReplicas: 1,\n targetCPUUtilizationPercentage: 0}")},
		{"a StatefulSet's volume, after one that a claim replaces", doc("apps/v1", "StatefulSet", "a", `spec: {selector: {matchLabels: {a: a}},
  volumeClaimTemplates: [{metadata: {name: a}, spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}, {metadata: {name: b}, spec: *claim}],
  template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}], volumes: [{name: a},
    {name: c, configMap: {}}]}}}`)},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			errs := check(t, policy.Request{Files: files(tt.text)}).Results[0].Errors
			if last := strings.Count(tt.text, "\n"); len(errs) != 1 || errs[0].Line != last {
				t.Errorf("got %+v, want one error on line %d", errs, last)
			}
		})
	}
}
