package policy_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/test/sample"
)

func TestUpdates(t *testing.T) {
	deployment := workloadOf("Deployment", "web", "replicas: 1", "")
	job := doc("batch/v1", "Job", "a", "spec: {suspend: false, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}")
	claim := doc("v1", "PersistentVolumeClaim", "a", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}")
	set := workloadOf("StatefulSet", "db", "volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]", "")
	service := doc("v1", "Service", "a", "spec: {type: NodePort, ports: [{port: 80}]}")
	pod := podOf("resources: {requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 1, memory: 1Gi}}", "")
	route := doc("example.com/v1", "Route", "a", "spec: {host: a, retries: 1, rules: [{name: a, path: /}]}")
	oldResource := vpaOf("a", "resourcePolicy: {containerPolicies: [{containerName: a, controlledResources: [disk]}]}")
	tests := []struct {
		name, before, from, to string
		subresource            api.Subresource
		want                   string
	}{
		{"scaling", deployment, "replicas: 1", "replicas: 2", "", ""},
		{"a selector", deployment, "app: web", "app: new", "", "apiserver spec.selector"},
		{"a new name is a create", deployment, "web", "new", "", ""},
		{"mending what could never be created", strings.Replace(deployment, "{app: web}", "{app: b}", 1), "{app: b}", "{app: web}", "", ""},
		{"a Job's generated selector is no change", job, "suspend: false", "suspend: true", "", ""},
		{"a Job's template", job, "image: a", "image: b", "", "apiserver spec.template"},
		{"a claim grows", claim, "2Gi", "3Gi", "", ""},
		{"a claim shrinks", claim, "2Gi", "1Gi", "", "apiserver spec.resources.requests.storage"},
		{"a StatefulSet's claims", set, "2Gi", "3Gi", "", "apiserver spec.volumeClaimTemplates"},
		{"allocated addresses and ports are no change", service, "port: 80", "port: 80, targetPort: 81", "", ""},
		{"a Service becomes headless", service, "type: NodePort", "clusterIP: None", "", "apiserver spec.clusterIPs[0]"},
		{"what a cluster added stays", doc("v1", "Service", "a, uid: u, resourceVersion: '7'", "spec: {clusterIP: 10.1.1.1, ports: [{port: 80}]}"),
			", uid: u, resourceVersion: '7'}, spec: {clusterIP: 10.1.1.1,", "}, spec: {", "", ""},
		{"a uid", doc("v1", "ConfigMap", "a, uid: u", ""), "uid: u", "uid: v", "", "apiserver metadata.uid"},
		{"an immutable ConfigMap loses a key", doc("v1", "ConfigMap", "a", "immutable: true, data: {a: b, c: d}"), ", c: d", "", "", "apiserver data"},
		{"a pod's resources", pod, "cpu: 1", "cpu: 2", "", "apiserver spec"},
		{"a resize", pod, "cpu: 1", "cpu: 2", "resize", ""},
		{"a resize that changes the class", pod, "limits: {cpu: 1", "limits: {cpu: 2", "resize", "apiserver spec"},
		{"a pod's status", pod, "spec:", "status: {podIPs: [{ip: none}]}, spec:", "status", "apiserver status.podIPs[0]"},
		{"a kind with no such subresource", deployment, "replicas: 1", "replicas: 2", "resize", "skipped"},
		{"a transition rule", route, "host: a", "host: b", "", "crd-schema spec.host"},
		{"an old fault is ratcheted", strings.Replace(route, "retries: 1", "retries: -1", 1), "path: /", "path: /b", "", ""},
		{"a new fault is not", route, "retries: 1", "retries: -1", "", "crd-schema spec.retries"},
		{"a VPA's spec is mutable", vpaOf("a", ""), "name: web", "name: new", "", ""},
		{"a VPA keeps a resource that it had", oldResource, "name: web", "name: new", "", "?vpa-webhook spec.resourcePolicy.containerPolicies[0].controlledResources[0]"},
		{"a VPA keeps a gated mode", vpaOf("a", "updatePolicy: {updateMode: InPlace}"), "name: web", "name: new", "", ""},
		{"a VPA's status", vpaOf("a", ""), "spec:", "status: {observedGeneration: -1, conditions: [{type: a}]}, spec:", "status",
			"crd-schema status.observedGeneration; crd-schema status.conditions[0].status"},
	}
	for _, tt := range tests {
		request := policy.Request{Previous: files(tt.before), Context: files(sample.RouteCRD), Options: policy.Options{Subresource: tt.subresource}}
		expect(t, request, []example{{tt.name, strings.ReplaceAll(tt.before, tt.from, tt.to), tt.want}})
	}
}

func TestAnUnchangedObjectIsAValidUpdate(t *testing.T) {
	makers := append([]sample.Maker{sample.Pod, sample.VPA, sample.Route, sample.Exported}, sample.Mixed...)
	rapid.Check(t, func(r *rapid.T) {
		text := files(string(sample.Stream(rapid.Uint64Max(999).Draw(r, "seed"), 1, false, rapid.SampledFrom(makers).Draw(r, "maker"))))
		if report := check(t, policy.Request{Files: text, Previous: text, Context: files(sample.RouteCRD)}); !report.Valid {
			r.Fatalf("%s\n%+v", text[0].Text, report.Results)
		}
	})
}
