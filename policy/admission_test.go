package policy_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/test/sample"
)

const firstContainer = "spec.template.spec.containers[0]"

func routeOf(spec string) string {
	return doc("example.com/v1", "Route", "a", "spec: {host: a, "+spec+"}")
}

func namespaceOf(labels string) string {
	return doc("v1", "Namespace", "default, labels: {"+labels+"}", "")
}

// policyOf binds a policy on Deployments, with the given fields in each spec.
func policyOf(spec, binding string) string {
	const group = "admissionregistration.k8s.io/v1"
	return doc(group, "ValidatingAdmissionPolicy", "p",
		"spec: {matchConstraints: {resourceRules: [{apiGroups: ['*'], apiVersions: [v1], operations: [CREATE], resources: [deployments, secrets]}]}, "+spec+"}") +
		doc(group, "ValidatingAdmissionPolicyBinding", "b", "spec: {policyName: p, "+binding+"}")
}

func TestCustomResources(t *testing.T) {
	with := func(from, to, spec string) string {
		return routeOf(spec) + "---\n" + strings.Replace(sample.RouteCRD, from, to, 1)
	}
	expect(t, policy.Request{}, []example{
		{"defaults satisfy the rules, and the CRD may come last", with("", "", "rules: [{name: a, path: /}]"), ""},
		{"a rule sees the defaults", with("", "", "rules: [{name: a, path: a}]"), "crd-schema spec.rules[0]"},
		{"an unknown field and a repeated key", with("", "", "rules: [{name: a, path: /, mtch: b}, {name: a, path: /}]"), "unknown-field spec.rules[0].mtch; crd-schema spec.rules[1]"},
		{"a version that is not served", with("served: true", "served: false", "rules: []"), "api-version apiVersion"},
		{"a deprecated version", with("served: true", "served: true\n      deprecated: true", "rules: []"), "?apiserver-warning apiVersion"},
		{"an embedded object", with("timeout: {", "pod: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}\n                timeout: {",
			"rules: [], pod: {kind: Pod}"), "crd-schema spec.pod.apiVersion"},
		{"no CRD", routeOf("rules: []"), "skipped"},
	})
}

func TestThePodThatAWorkloadWouldCreate(t *testing.T) {
	limits := func(item string) string { return doc("v1", "LimitRange", "l", "spec: {limits: [{"+item+"}]}") }
	quota := func(spec string) string { return doc("v1", "ResourceQuota", "q", "spec: {"+spec+"}") }
	plain, three := workloadOf("Deployment", "web", "", ""), workloadOf("Deployment", "web", "replicas: 3", guaranteed)
	claims := workloadOf("StatefulSet", "db", "replicas: 2, volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]", "")
	privileged := workloadOf("Deployment", "web", "", "securityContext: {privileged: true}")
	expect(t, policy.Request{}, []example{
		{"spaces around an image", strings.Replace(plain, "image: a", "image: 'a '", 1), "pod-template " + firstContainer + ".image"},
		{"a name too long for the controller's label", workloadOf("StatefulSet", strings.Repeat("a", 56), "", ""), "pod-template spec.template.metadata.labels"},
		{"above a LimitRange's maximum", three + limits("type: Container, max: {cpu: 500m}"), "limit-range " + firstContainer + ".resources"},
		{"a request above the default limit", workloadOf("Deployment", "web", "", "resources: {requests: {cpu: 2}}") + limits("type: Container, default: {cpu: 1}"),
			"pod-template " + firstContainer + ".resources.requests"},
		{"a LimitRange of another namespace", three + strings.Replace(limits("type: Container, max: {cpu: 500m}"), "name: l", "name: l, namespace: b", 1), ""},
		{"a claim too large", claims + limits("type: PersistentVolumeClaim, max: {storage: 1Gi}"), "limit-range spec.volumeClaimTemplates[0].spec.resources.requests"},
		{"an enforced level", privileged + namespaceOf("pod-security.kubernetes.io/enforce: baseline"), "pod-security " + firstContainer + ".securityContext.privileged"},
		{"a level that warns", privileged + namespaceOf("pod-security.kubernetes.io/warn: baseline"), "?pod-security " + firstContainer + ".securityContext.privileged"},
		{"a misspelt level", namespaceOf("pod-security.kubernetes.io/enforce: strict"), "apiserver metadata.labels[pod-security.kubernetes.io/enforce]"},
		{"a request that a quota demands", plain + quota("hard: {requests.cpu: 1}"), "resource-quota spec.template"},
		{"a LimitRange supplies it", plain + quota("hard: {requests.cpu: 1}") + limits("type: Container, default: {cpu: 1}"), ""},
		{"replicas that just fit", three + quota("hard: {limits.memory: 3Gi}"), ""},
		{"replicas that do not", three + quota("hard: {limits.memory: 2Gi}"), "resource-quota spec.template"},
		{"a quota of another scope", three + quota("hard: {pods: 1}, scopes: [BestEffort]"), ""},
		{"claims that do not fit", claims + quota("hard: {requests.storage: 3Gi}"), "resource-quota spec.volumeClaimTemplates[0]"},
	})
}

func TestAdmissionPolicies(t *testing.T) {
	const few, deny = "validations: [{expression: 'object.spec.replicas < 3'}]", "validationActions: [Deny]"
	const byParam = "paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: 'object.spec.replicas <= int(params.data.most)'}]"
	three := workloadOf("Deployment", "web", "replicas: 3", "")
	param := func(action string) string {
		return deny + ", paramRef: {name: c, parameterNotFoundAction: " + action + "}"
	}
	inProduction := deny + ", matchResources: {namespaceSelector: {matchLabels: {env: prod}}}"
	expect(t, policy.Request{}, []example{
		{"Deny", three + policyOf(few, deny), "admission-policy spec.replicas"},
		{"Warn and Audit", three + policyOf(few, "validationActions: [Warn, Audit]"), "?admission-policy spec.replicas"},
		{"a match condition", three + policyOf(few+", matchConditions: [{name: m, expression: \"object.metadata.name != 'web'\"}]", deny), ""},
		{"a parameter that allows it", three + policyOf(byParam, param("Deny")) + doc("v1", "ConfigMap", "c", "data: {most: '3'}"), ""},
		{"a parameter that does not", three + policyOf(byParam, param("Deny")) + doc("v1", "ConfigMap", "c", "data: {most: '2'}"), "admission-policy spec.replicas"},
		{"no parameter, and Deny", three + policyOf(byParam, param("Deny")), "admission-policy"},
		{"no parameter, and Allow", three + policyOf(byParam, param("Allow")), "?not-evaluated"},
		{"the namespace is selected", three + policyOf(few, inProduction) + namespaceOf("env: prod"), "admission-policy spec.replicas"},
		{"the namespace is not", three + policyOf(few, inProduction) + namespaceOf("env: dev"), ""},
		{"the namespace is not at hand", three + policyOf(few, inProduction), "?not-evaluated"},
		{"the user", three + policyOf("validations: [{expression: \"request.userInfo.username == 'a'\"}]", deny), "?not-evaluated"},
		{"the authorizer", three + policyOf("validations: [{expression: \"authorizer.path('/').check('get').allowed()\"}]", deny), "?not-evaluated"},
	})
}

func TestExamplePolicies(t *testing.T) {
	const listed = "registry.example.com/web"
	image := func(name string) string {
		return strings.Replace(workloadOf("Deployment", "web", "", ""), "image: a", "image: '"+name+"'", 1)
	}
	for file, inputs := range map[string]struct{ allowed, denied []string }{
		"require-limits.yaml":     {[]string{podOf(guaranteed, "")}, []string{podOf("resources: {limits: {cpu: 1}}", ""), podOf(guaranteed, "initContainers: [{name: b, image: b}]")}},
		"allowed-registries.yaml": {[]string{image(listed + ":1")}, []string{image("nginx:1"), image("registry.example.com.evil.test/web:1")}},
		"no-latest-tag.yaml":      {[]string{image(listed + ":1"), image(listed + "@sha256:" + strings.Repeat("a", 64))}, []string{image(listed), image(listed + ":latest"), image("host:5000/web")}},
	} {
		text, err := os.ReadFile(filepath.Join("..", "examples", "policies", file))
		if err != nil {
			t.Fatal(err)
		}
		for i, input := range append(inputs.allowed, inputs.denied...) {
			got := verdictOf(check(t, policy.Request{Files: files(input, string(text))}))
			if denied := i >= len(inputs.allowed); denied != strings.HasPrefix(got, "admission-policy") || !denied && got != "" {
				t.Errorf("%s gives %q for %s", file, got, input)
			}
		}
	}
}

func TestARequestNeverLoosensTheCheckersContext(t *testing.T) {
	own := sample.RouteCRD + namespaceOf("pod-security.kubernetes.io/enforce: baseline") + policyOf("validations: [{expression: 'object.spec.replicas < 3'}]", "validationActions: [Deny]")
	strict, err := policy.New(policy.Config{Context: files(own)})
	if err != nil {
		t.Fatal(err)
	}
	for rule, text := range map[string]string{
		"crd-schema":       routeOf("rules: [], retries: -1") + "---\n" + strings.Replace(sample.RouteCRD, "minimum: 0, default: 2", "default: 2", 1),
		"pod-security":     podOf("", "hostPID: true") + namespaceOf("pod-security.kubernetes.io/enforce: privileged"),
		"admission-policy": workloadOf("Deployment", "web", "replicas: 3", "") + policyOf("validations: [{expression: 'true'}]", "validationActions: [Warn]"),
	} {
		report, err := strict.Check(t.Context(), policy.Request{Files: files(text)})
		if err != nil || !strings.HasPrefix(verdictOf(report), rule) {
			t.Errorf("want %s, got %+v, %v", rule, report, err)
		}
		// Where both come with the request, the input is the newer.
		if got := verdictOf(check(t, policy.Request{Files: files(text), Context: files(own)})); got != "" {
			t.Errorf("the input did not replace its context: %s", got)
		}
	}
	if report := check(t, policy.Request{Files: files(routeOf("rules: []"))}); report.Results[0].Status != api.StatusSkipped {
		t.Error("an earlier request's CRD is still known")
	}
}

func TestANamespaceKeepsLabelsThatItWasNeverGiven(t *testing.T) {
	const label = "pod-security.kubernetes.io/enforce"
	live, input := namespaceOf(label+": baseline"), namespaceOf("")+podOf("", "hostPID: true")
	expect(t, policy.Request{Context: files(live)}, []example{{"set by someone else", input, "pod-security spec.hostPID"}})
	applied := `annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"metadata": {"labels": {"` + label + `": "baseline"}}}'}, labels:`
	expect(t, policy.Request{Context: files(strings.Replace(live, "labels:", applied, 1))}, []example{{"applied before", input, ""}})
}
