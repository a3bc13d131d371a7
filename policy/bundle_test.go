package policy_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy"
)

func TestHostPortsBetweenPods(t *testing.T) {
	const clash = "?host-port-conflict " + firstContainer + ".ports[0]"
	on := func(name, port string) string {
		return workloadOf("DaemonSet", name, "", "ports: [{containerPort: 1, hostPort: 80, "+port+"}]")
	}
	inInit := func(policy string) string {
		return podOf("", "initContainers: [{name: b, image: b, ports: [{containerPort: 1, hostPort: 80}], "+policy+"}]")
	}
	expect(t, policy.Request{}, []example{
		{"one port, whatever the namespace", on("a", "") + strings.Replace(on("b", ""), "name: b", "name: b, namespace: b", 1), clash + ".hostPort"},
		{"another protocol", on("a", "") + on("b", "protocol: UDP"), ""},
		{"two addresses", on("a", "hostIP: 10.0.0.1") + on("b", "hostIP: 10.0.0.2"), ""},
		{"an address and the wildcard", on("a", "hostIP: 10.0.0.1") + on("b", ""), clash + ".hostPort"},
		{":: is no wildcard", on("a", "hostIP: 10.0.0.1") + on("b", "hostIP: '::'"), ""},
		{"the host network in a template", on("a", "") + strings.Replace(workloadOf("DaemonSet", "b", "", "ports: [{containerPort: 80}]"), "containers:", "hostNetwork: true, containers:", 1),
			clash + ".containerPort"},
		{"a sidecar counts", inInit("restartPolicy: Always") + on("b", ""), clash + ".hostPort"},
		{"an init container does not", inInit("") + on("b", ""), ""},
	})
	warning := check(t, policy.Request{Files: files(on("a", ""), on("b", ""))}).Results[1].Warnings[0]
	if !strings.Contains(warning.Message, `DaemonSet "a" (a.yaml:2)`) {
		t.Errorf("the other place is not named: %s", warning.Message)
	}
}

func TestBetweenObjects(t *testing.T) {
	web := workloadOf("Deployment", "web", "replicas: 2", "ports: [{name: http, containerPort: 80}]")
	hpa := doc("autoscaling/v2", "HorizontalPodAutoscaler", "h", "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 9}")
	policies := func(policy string) string { return vpaOf("v", "resourcePolicy: {containerPolicies: [{"+policy+"}]}") }
	service := func(target string) string {
		return doc("v1", "Service", "web", "spec: {selector: {app: web}, ports: [{name: web, port: 80, targetPort: "+target+"}]}")
	}
	ingress := func(port string) string {
		return doc("networking.k8s.io/v1", "Ingress", "i", "spec: {defaultBackend: {service: {name: web, port: {"+port+"}}}}")
	}
	needs := func(ref string) string { return podOf("env: [{name: A, valueFrom: {"+ref+"}}]", "") }
	sources := doc("v1", "ConfigMap", "c", "data: {a: b}") + doc("v1", "Secret", "c", "stringData: {s: b}")
	budget := func(spec string) string {
		return doc("policy/v1", "PodDisruptionBudget", "b", "spec: {selector: {matchLabels: {app: web}}, "+spec+"}")
	}
	const firstPolicy = "spec.resourcePolicy.containerPolicies[0]"
	expect(t, policy.Request{}, []example{
		{"defined twice", web + web, "?duplicate-object metadata.name"},
		{"one name in two namespaces", web + strings.Replace(web, "name: web", "name: web, namespace: b", 1), ""},
		{"both autoscalers on cpu", hpa + vpaOf("v", ""), "?vpa-and-hpa spec.targetRef"},
		{"the VPA on memory alone", web + hpa + policies("containerName: a, controlledResources: [memory]"), ""},
		{"the VPA only recommends", hpa + vpaOf("v", "updatePolicy: {updateMode: 'Off'}"), ""},
		{"two VPAs", vpaOf("v", "") + vpaOf("w", ""), "?vpa-shared-target spec.targetRef"},
		{"a container that the target lacks", web + policies("containerName: b"), "?vpa-container " + firstPolicy + ".containerName"},
		{"a target that is absent", policies("containerName: b"), ""},
		{"bounds that the LimitRange forbids", policies("containerName: a, minAllowed: {cpu: 2}") + doc("v1", "LimitRange", "l", "spec: {limits: [{type: Container, max: {cpu: 1}}]}"),
			"?vpa-limit-range " + firstPolicy + ".minAllowed[cpu]"},
		{"ports that fit", web + service("http") + ingress("name: web"), ""},
		{"a target port that the pods lack", web + service("htpp"), "?service-target-port spec.ports[0].targetPort"},
		{"pods that are absent", service("htpp"), ""},
		{"a port that the Service lacks", service("81") + ingress("number: 81"), "?ingress-port spec.defaultBackend.service.port"},
		{"a key that is there", sources + needs("secretKeyRef: {name: c, key: s}"), ""},
		{"a key that is not", sources + needs("configMapKeyRef: {name: c, key: s}"), "?missing-key spec.containers[0].env[0].valueFrom.configMapKeyRef.key"},
		{"an optional key", sources + needs("configMapKeyRef: {name: c, key: s, optional: true}"), ""},
		{"a volume's key", sources + podOf("", "volumes: [{name: v, secret: {secretName: c, items: [{key: a, path: a}]}}]"), "?missing-key spec.volumes[0].secret.items[0].key"},
		{"no pod may go", budget("maxUnavailable: 0"), "?disruption-budget spec.maxUnavailable"},
		{"all replicas must stay", web + budget("minAvailable: 2"), "?disruption-budget spec.minAvailable"},
		{"a percentage rounds up", web + budget("minAvailable: 60%"), "?disruption-budget spec.minAvailable"},
		{"one may go", web + budget("minAvailable: 1"), ""},
		{"an autoscaler may add replicas", web + hpa + budget("minAvailable: 2"), ""},
	})
	expect(t, policy.Request{Context: files(web)}, []example{
		{"the context proves it", service("htpp"), "?service-target-port spec.ports[0].targetPort"},
		{"the input replaces the context", service("htpp") + strings.Replace(web, "name: http", "name: htpp", 1), ""},
	})
}
