package policy_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/test/sample"
)

func TestContainerResources(t *testing.T) {
	const at, podAt = "apiserver spec.containers[0].resources", "apiserver spec.resources"
	with := func(resources string) string { return podOf("resources: {"+resources+"}", "") }
	expect(t, policy.Request{}, []example{
		{"standard resources", with("limits: {cpu: 1, memory: 1Gi, ephemeral-storage: 1Gi}"), ""},
		{"a name must be qualified", with("requests: {'a.io/b c': 1}, limits: {'a.io/b c': 1}"),
			strings.Repeat(at+".requests[a.io/b c]; ", 2) + at + ".limits[a.io/b c]; " + at + ".limits[a.io/b c]"},
		{"a standard resource that is not for containers", with("requests: {storage: 1}"), at + ".requests[storage]"},
		{"an extended name may not start with requests.", with("limits: {requests.a.io/b: 1}"), at + ".limits[requests.a.io/b]; " + at + ".requests[requests.a.io/b]"},
		{"a negative amount", with("requests: {cpu: -1}"), at + ".requests[cpu]"},
		{"a fraction of an extended resource", with("limits: {a.io/gpu: 500m}"), at + ".requests[a.io/gpu]; " + at + ".limits[a.io/gpu]"},
		{"a request above its limit", with("requests: {cpu: 2}, limits: {cpu: 1}"), at + ".requests"},
		{"an extended request below its limit", with("requests: {a.io/gpu: 1}, limits: {a.io/gpu: 2}"), at + ".requests"},
		{"an extended request with no limit", with("requests: {a.io/gpu: 1}"), at + ".limits"},
		{"huge pages beside memory", with("limits: {hugepages-2Mi: 4Mi, memory: 1Gi}"), ""},
		{"huge pages alone", with("limits: {hugepages-2Mi: 4Mi}"), at},
		{"huge pages below their limit", with("requests: {hugepages-2Mi: 2Mi}, limits: {hugepages-2Mi: 4Mi, cpu: 1}"), at + ".requests"},
		{"part of a huge page", with("limits: {hugepages-2Mi: 3Mi, cpu: 1}"), at + ".limits[hugepages-2Mi]; " + at + ".requests[hugepages-2Mi]"},
		{"a claim that the pod lacks", with("claims: [{name: gpu}]"), at + ".claims[0]"},
		{"a pod takes only cpu, memory and huge pages", podOf("", "resources: {requests: {ephemeral-storage: 1Gi}}"), podAt + ".requests[ephemeral-storage]"},
		{"a pod takes no claims", podOf("", "resources: {claims: [{name: a}]}, resourceClaims: [{name: a, resourceClaimName: a}]"), podAt + ".claims"},
		{"no pod resources on Windows", podOf("", "os: {name: windows}, resources: {limits: {cpu: 1}}"), podAt},
		{"a pod's request covers its containers", podOf("resources: {requests: {cpu: 2}}", "resources: {requests: {cpu: 1}}"), podAt + ".requests[cpu]"},
		{"no container's limit is above the pod's", podOf("resources: {requests: {cpu: 1}, limits: {cpu: 3}}", "resources: {limits: {cpu: 2}}"),
			podAt + ".containers[0][cpu].limits"},
	})
}

func TestHostPortsInOnePod(t *testing.T) {
	const second = "apiserver spec.containers[0].ports[1]"
	ports := func(first, next, spec string) string {
		return podOf("ports: [{containerPort: 1, "+first+"}, {containerPort: 2, "+next+"}]", spec)
	}
	expect(t, policy.Request{}, []example{
		{"port 0 is none", ports("hostPort: 0", "hostPort: 0", ""), ""},
		{"a repeat", ports("hostPort: 80", "hostPort: 80", ""), second + ".hostPort"},
		{"another protocol", ports("hostPort: 80", "hostPort: 80, protocol: UDP", ""), ""},
		{"addresses are compared as text", ports("hostPort: 80", "hostPort: 80, hostIP: 0.0.0.0", ""), ""},
		{"out of range", ports("", "hostPort: 65536", ""), second + ".hostPort"},
		{"an unknown protocol", ports("", "protocol: HTTP", ""), second + ".protocol"},
		{"the host network needs equal ports", ports("", "hostPort: 3", "hostNetwork: true"), second + ".hostPort"},
		{"the host network fills in host ports", podOf("ports: [{containerPort: 1}, {containerPort: 1}]", "hostNetwork: true"), second + ".hostPort"},
		{"an address with no port", ports("", "hostIP: 10.0.0.1", ""), "?apiserver-warning spec.containers[0].ports[1]"},
		{"a sidecar is checked alone", ports("hostPort: 80", "",
			"initContainers: [{name: b, image: b, restartPolicy: Always, ports: [{containerPort: 3, hostPort: 80}]}]"), ""},
		{"containers share one set", doc("v1", "Pod", "a", "spec: {containers: [{name: a, image: a, ports: [{containerPort: 1, hostPort: 80}]}, "+
			"{name: b, image: b, ports: [{containerPort: 2, hostPort: 80}]}]}"), "apiserver spec.containers[1].ports[0].hostPort"},
	})
}

func TestLogOptions(t *testing.T) {
	expect(t, policy.Request{Job: policy.ValidateLogOptions}, []example{
		{"the least values", "{tailLines: 0, limitBytes: 1, sinceSeconds: 1}", ""},
		{"below them", "{tailLines: -1, limitBytes: 0, sinceSeconds: 0}", "apiserver tailLines; apiserver limitBytes; apiserver sinceSeconds"},
		{"two starting points", "{sinceSeconds: 0, sinceTime: '2026-01-01T00:00:00Z'}", "apiserver"},
		{"a stream needs its gate", "{stream: All}", "apiserver stream"},
		{"an unknown field", "{tail: 1}", "unknown-field tail"},
		{"another kind", podOf("", ""), "type-meta kind"},
	})
}

func TestTypes(t *testing.T) {
	expect(t, policy.Request{}, []example{
		{"no kind", "apiVersion: v1\nmetadata: {name: a}\n", "type-meta kind"},
		{"a removed version", doc("extensions/v1beta1", "Ingress", "a", ""), "api-version apiVersion"},
		{"the wrong group", doc("v1", "Deployment", "a", ""), "api-version apiVersion"},
		{"a misspelt group", doc("rbac.authorisation.k8s.io/v1", "Role", "a", ""), "api-version apiVersion"},
		{"a group with a domain added", doc("apps.k8s.io/v1", "Deployment", "a", ""), "api-version apiVersion"},
		{"a List with misspelt items", "{apiVersion: v1, kind: List, Items: [{}]}", "syntax"},
		{"a document that kubectl would drop", podOf("", "") + "...\n{apiVersion: v1, kind: Namespace, metadata: {name: a}}", "syntax"},
		{"a Secret's bad key is named", doc("v1", "Secret", "a", "stringData: {a/b: c}"), "apiserver data[a/b]"},
		{"but not one that may be half of a value", doc("v1", "Secret", "a", "stringData: {a: b,c/d}"), "apiserver data[***]"},
		{"overhead with no runtime class", podOf("", "overhead: {cpu: 1}"), "apiserver"},
		{"a priority that is not its class's", podOf("", "priorityClassName: system-node-critical, priority: 5"), "apiserver spec.priority"},
		{"a kind that the group lacks", doc("apps/v1", "Deploymnet", "a", ""), "unknown-kind kind"},
		{"a group that no CRD could have", doc("widgets/v1", "Widget", "a", ""), "unknown-kind apiVersion"},
		{"a subresource's kind", doc("autoscaling/v1", "Scale", "a", ""), "unknown-kind kind"},
		{"a custom resource may share a built-in name", doc("serving.knative.dev/v1", "Service", "a", ""), "skipped"},
		{"a review", doc("authentication.k8s.io/v1", "TokenReview", "a", ""), "skipped"},
		{"a binding", doc("v1", "Binding", "a", "target: {}"), "apiserver target.name"},
		{"a broken document spares the others", "a: [\n" + podOf("", "") + podOf("tty: 1", ""), "syntax; wrong-type spec.containers[0].tty; ?duplicate-object metadata.name"},
		{"every fault at once", workloadOf("Deployment", "web", "replicas: -1, pasued: true", "env: [{name: A, value: 1}], stdin: 'true', imag: b"),
			"wrong-type spec.template.spec.containers[0].env[0].value; wrong-type spec.template.spec.containers[0].stdin; " +
				"unknown-field spec.template.spec.containers[0].imag; apiserver spec.replicas; unknown-field spec.pasued"},
		{"a wrong type has no echo", doc("v1", "Pod", "a", "spec: {containers: {name: a}}"), "wrong-type spec.containers"},
		{"a gated field", podOf("lifecycle: {stopSignal: SIGINT}", "os: {name: linux}"), "?feature-gate spec.containers[0].lifecycle.stopSignal"},
		{"a huge quantity", podOf("resources: {limits: {cpu: '1e999999999'}}", ""), "limit spec.containers[0].resources.limits[cpu]"},
		{"a volume with too many paths to compare", podOf("", "volumes: [{name: v, secret: {items: ["+strings.Repeat("{key: a, path: a},", 800)+"]}}]"), "limit spec.volumes"},
		{"too many topologies to compare", doc("storage.k8s.io/v1", "StorageClass", "a", "allowedTopologies: ["+strings.Repeat("{   },", 800)+"]"), "limit allowedTopologies"},
		{"too large to apply", doc("v1", "ConfigMap", "a", "data: {a: "+strings.Repeat("x", 300_000)+"}"), "?apply-size metadata.name"},
		{"a node port past any range", doc("v1", "Service", "a", "spec: {type: NodePort, ports: [{port: 80, nodePort: 70000}]}"), "apiserver spec.ports[0].nodePort"},
		{"a node port outside the default range", doc("v1", "Service", "a", "spec: {type: NodePort, ports: [{port: 80, nodePort: 80}]}"),
			"?node-port-range spec.ports[0].nodePort"},
		{"admission names the service account", podOf("", "volumes: [{name: t, projected: {sources: [{serviceAccountToken: {path: t}}]}}]"), ""},
	})
}

func TestHints(t *testing.T) {
	tests := []struct{ text, marked, hint, fix string }{
		{podOf("imagePullPolcy: Always", ""), "imagePullPolcy", `Did you mean "imagePullPolicy"?`, ""},
		{podOf("workingdir: /", ""), "workingdir", "case-sensitive", "Rename to workingDir"},
		{podOf("limits: {cpu: 1}", ""), "limits", `belongs under "resources"`, ""},
		{podOf("volumes: []", ""), "volumes", "belongs in spec. Indent it less", ""},
		{podOf("imagePullPolicy: always", ""), "always", `Did you mean "Always"?`, "Change to Always"},
		{podOf("env: [{name: A, value: no}]", ""), "no", "Quote it", "Quote the value"},
		{podOf("ports: [{containerPort: '80'}]", ""), "'80'", "Remove the quotes", ""},
		{podOf("resources: {requests: {memory: 512m}}", ""), "512m", "Did you mean 512Mi?", ""},
		{podOf("resources: {limits: {memory: 128m}}", ""), "128m", "Did you mean 128Mi?", ""},
		{podOf("resources: {requests: {memory: 512MB}}", ""), "512MB", "Did you mean 512Mi?", ""},
		{podOf("resources: {requests: {cpu: 2}, limits: {cpu: 1}}", ""), "2", "Lower the cpu request to 1, or raise the limit to 2.", ""},
		{podOf("volumeMounts: [{name: dta, mountPath: /d}]", "volumes: [{name: data}]"), "dta", `Did you mean "data"?`, ""},
		{strings.Replace(workloadOf("Deployment", "web", "", ""), "labels: {app: web}", "labels: {app: wbe}", 1), "wbe", "The selector asks for app: web", ""},
		{doc("apps/v1", "Deploymnt", "a", ""), "Deploymnt", `Did you mean "Deployment"?`, ""},
		{doc("batch/v1beta1", "CronJob", "a", ""), "batch/v1beta1", "Change apiVersion to batch/v1", "Change to batch/v1"},
		{doc("extensions/v1beta1", "Ingress", "a", ""), "extensions/v1beta1", "networking.k8s.io/v1 and check again", ""},
		{vpaOf("a", "updatePolicy: {updateMode: Off}"), "Off", "Quote it", "Quote the value"},
		{vpaOf("a", "updatePolicy: {updateMode: Initial, minReplcas: 1}"), "minReplcas", `Did you mean "minReplicas"?`, ""},
	}
	for _, tt := range tests {
		result := check(t, policy.Request{Files: files(tt.text)}).Results[0]
		f, fix := append(result.Errors, result.Warnings...)[0], ""
		if f.Fix != nil {
			fix = f.Fix.Description
		}
		if f.Excerpt.Marked != tt.marked || !strings.Contains(f.Hint, tt.hint) || fix != tt.fix {
			t.Errorf("%s: marked %q, with hint %q and fix %q", tt.text, f.Excerpt.Marked, f.Hint, fix)
		}
	}
}

func TestWhatPasses(t *testing.T) {
	good, warned, unknown := podOf("", ""), podOf("resources: {requests: {memory: 1m}}", ""), doc("a.io/v1", "Widget", "a", "")
	silenced := func(text, rules string) string {
		return strings.Replace(text, "name: web}", "name: web, annotations: {"+policy.IgnoreAnnotation+": '"+rules+"'}}", 1)
	}
	strict := policy.Options{FailOn: []api.FailOn{api.FailOnWarning, api.FailOnSkipped}}
	tests := []struct {
		name, text string
		options    policy.Options
		passed     bool
		ignored    int
	}{
		{"a warning and a skip", warned + unknown, policy.Options{}, true, 0},
		{"fail on a warning", warned, strict, false, 0},
		{"fail on a skip", good + unknown, strict, false, 0},
		{"an ignored kind is no skip", good + unknown, policy.Options{FailOn: strict.FailOn, IgnoreKinds: []string{"a.io/v1/Widget"}}, true, 0},
		{"nothing checked", unknown, policy.Options{}, false, 0},
		{"nothing checked, and allowed", unknown, policy.Options{AllowEmpty: true}, true, 0},
		{"an ignored rule", podOf("foo: 1", ""), policy.Options{IgnoreRules: []string{"unknown-field"}}, true, 1},
		{"ignoring what stopped the check does not make it valid", doc("v1", "Pdo", "a", ""), policy.Options{IgnoreRules: []string{"unknown-kind"}}, false, 1},
		{"nor does ignoring what kept it from admission", podOf("", "hostname: A_"), policy.Options{IgnoreRules: []string{"apiserver"}}, false, 1},
		{"an ignored path", podOf("foo: 1", ""), policy.Options{IgnorePaths: []string{"a.*"}, AllowEmpty: true}, true, 0},
		{"an annotation silences a warning", silenced(warned, "apiserver-warning"), strict, true, 1},
		{"an annotation never silences an error", silenced(podOf("foo: 1", ""), "*, unknown-field"), policy.Options{}, false, 0},
	}
	for _, tt := range tests {
		if report := check(t, policy.Request{Files: files(tt.text), Options: tt.options}); report.Passed != tt.passed || report.Summary.Ignored != tt.ignored {
			t.Errorf("%s: passed is %v, with %+v", tt.name, report.Passed, report.Summary)
		}
	}
}

func TestJobsForOneKind(t *testing.T) {
	expect(t, policy.Request{Job: policy.ValidatePods}, []example{
		{"no type is a Pod", "{metadata: {name: a}, spec: {containers: [{name: a}]}}", "apiserver spec.containers[0].image"},
		{"another kind", doc("v1", "Service", "a", ""), "skipped"},
		{"a misspelt kind", doc("v1", "Pdo", "a", ""), "unknown-kind kind"},
	})
	expect(t, policy.Request{Job: policy.ValidateVPAs}, []example{
		{"no type is a VPA", "{metadata: {name: a}, spec: {}}", "crd-schema spec.targetRef"},
		{"other kinds are context", workloadOf("Deployment", "web", "", "") + vpaOf("a", "resourcePolicy: {containerPolicies: [{containerName: b}]}"),
			"skipped; ?vpa-container spec.resourcePolicy.containerPolicies[0].containerName"},
	})
}

func TestResultsKeepTheInputsOrder(t *testing.T) {
	report := check(t, policy.Request{Files: files(string(sample.Stream(1, 1500, false, sample.Mixed...)))})
	for i, result := range report.Results {
		if !strings.HasSuffix(result.Name, fmt.Sprint("-", i)) || result.Status != api.StatusValid {
			t.Fatalf("result %d is %+v", i, result)
		}
	}
	if len(report.Results) != 1500 {
		t.Errorf("got %d results", len(report.Results))
	}
}

func TestManyFindingsAreCutWithACount(t *testing.T) {
	report := check(t, policy.Request{Files: files(podOf("env: ["+strings.Repeat("{value: a},", 500)+"]", ""))})
	if result := report.Results[0]; len(result.Errors) != 100 || result.Omitted != 400 || report.Summary.Errors != 500 {
		t.Errorf("listed %d, omitted %d, counted %d", len(result.Errors), result.Omitted, report.Summary.Errors)
	}
}

func TestRequestsThatCannotBeChecked(t *testing.T) {
	good := files(podOf("", ""))
	for says, request := range map[string]policy.Request{
		"holds no documents":                     {Files: files("# nothing\n", "")},
		`Did you mean "apply-size"?`:             {Files: good, Options: policy.Options{IgnoreRules: []string{"aply-size"}}},
		"more than 100000 objects":               {Files: files("[" + strings.Repeat("{},", 100_000) + "{}]")},
		"a.yaml:1:4: cannot use this as context": {Files: good, Context: files("a: 'open\n")},
		`unknown field "spec.limit"`:             {Files: good, Context: files(doc("v1", "LimitRange", "a", "spec: {limit: []}"))},
		"the context a.yaml is empty":            {Files: good, Context: files("")},
		"context holds no Kubernetes objects":    {Files: good, Context: files("error: You must be logged in")},
		"as context: apiVersion":                 {Files: good, Context: files(doc("admissionregistration.k8s.io/v1beta1", "ValidatingAdmissionPolicy", "a", ""))},
		"as context: kind":                       {Files: good, Context: files(doc("v1", "NameSpace", "a", ""))},
		"previous input holds no objects":        {Files: good, Previous: files("")},
	} {
		_, err := checker.Check(t.Context(), request)
		if _, isInput := errors.AsType[*policy.InputError](err); !isInput || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want an InputError that says %q", err, says)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := checker.Check(ended, policy.Request{Files: good}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after the context ended", err)
	}
}

func TestARefusedKeyIsMarkedAndKeepsNoSecret(t *testing.T) {
	for kind, tt := range map[string]struct{ entries, field string }{
		"ConfigMap": {"data:\n  bad key: text", "data[bad key]"},
		"Secret":    {"stringData:\n  bad s3cr3t-word: s3cr3t-word", "data[bad ***]"},
	} {
		report := check(t, policy.Request{Files: files("apiVersion: v1\nkind: " + kind + "\nmetadata: {name: a}\n" + tt.entries)})
		if errs := report.Results[0].Errors; len(errs) != 1 || errs[0].Field != tt.field || errs[0].Line != 5 || errs[0].Column != 3 {
			t.Errorf("%s: got %+v, want %s at 5:3", kind, errs, tt.field)
		}
	}
}
