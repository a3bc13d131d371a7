package blackbox

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/sample"
)

func kubevet(t *testing.T, dir, stdin string, args ...string) product.Outcome {
	t.Helper()
	command := exec.Command(product.Binary(t), args...)
	command.Dir, command.Stdin = dir, strings.NewReader(stdin)
	return product.Run(t, command)
}

func expect(t *testing.T, dir, stdin string, exit int, says string, args ...string) {
	t.Helper()
	if got := kubevet(t, dir, stdin, args...); got.Exit != exit || !strings.Contains(got.Stdout+got.Stderr, says) {
		t.Errorf("%v: want exit %d and %q, got exit %d and\n%s%s", args, exit, says, got.Exit, got.Stdout, got.Stderr)
	}
}

func read(dir, name string) string { return string(must(os.ReadFile(filepath.Join(dir, name)))) }

func TestAPipelineNeverGoesGreenByAccident(t *testing.T) {
	dir := product.Folder(t, "good.yaml", goodPod, "docs/notes.txt", "", "values.yaml", "a: 1\n", "links/b.yaml", goodPod)
	if err := os.Symlink("nowhere", filepath.Join(dir, "links", "a.yaml")); err != nil {
		t.Fatal(err)
	}
	closed := httptest.NewServer(nil)
	closed.Close()
	login := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"passed": true}`) }))
	defer login.Close()

	expect(t, dir, "", 2, "holds no documents", "validate", "-")
	expect(t, dir, "---\n# Source: a\n", 2, "standard input", "validate", "good.yaml", "-")
	expect(t, dir, "", 0, "1 skipped", "validate", "--allow-empty", "-")
	expect(t, dir, "", 2, "name files or folders", "validate")
	expect(t, dir, "", 2, "cannot read *.yml", "validate", "good.yaml", "*.yml")
	expect(t, dir, "", 2, "docs holds no", "validate", "good.yaml", "docs")
	expect(t, dir, "", 2, "cannot read links/a.yaml", "validate", "links")
	expect(t, dir, "", 1, "nothing was checked", "validate", "values.yaml")
	expect(t, dir, "", 2, "cannot reach the server", "validate", "--server", closed.URL, "good.yaml")
	expect(t, dir, "", 2, "not with a kubevet report", "validate", "--server", login.URL, "good.yaml")
	expect(t, dir, "", 2, "write the report", "validate", "--report", "junit=missing/a.xml", "good.yaml")
	expect(t, dir, "", 2, `Did you mean "Namespace"?`, "validate", "--ignore-kind", "Namespaec", "good.yaml")
	expect(t, dir, "", 2, "--max-file-bytes", "validate", "--max-file-bytes", "10", "good.yaml")
}

func TestVersionsAndGates(t *testing.T) {
	newer := goodPod + "  volumes: [{name: v, emptyDir: {mode: 0700}}]\n"
	expect(t, "", newer, 1, "it needs Kubernetes 1.37", "validate", "--kubernetes-version", "v1.35.2", "-")
	expect(t, "", newer, 0, "the feature gate EmptyDirVolumeMode is off", "validate", "-")
	expect(t, "", newer, 0, "1 valid\n", "validate", "--feature-gates", "EmptyDirVolumeMode=true", "-")
	expect(t, "", "{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicy}", 1, "needs Kubernetes 1.36", "validate", "--kubernetes-version", "1.34", "-")
	expect(t, "", goodPod, 2, "is not supported: choose from", "validate", "--kubernetes-version", "1.20", "-")
	expect(t, "", goodPod, 2, `Did you mean "ImageVolume"?`, "validate", "--feature-gates", "ImageVolumes=true", "-")

	streams := []string{"validate", "--as", "log-options", "--feature-gates", "PodLogsQuerySplitStreams=true", "-"}
	expect(t, "", "{tailLines: 1}", 0, "1 valid", streams...)
	expect(t, "", "{stream: Stdout}", 0, "1 valid", streams...)
	expect(t, "", "{stream: Stdout, tailLines: 1}", 1, "tailLines", streams...)
	expect(t, "", "{stream: Both}", 1, "Unsupported value", streams...)

	gated := []string{"validate", "--as", "vpa", "--feature-gates", "InPlace=true,PerVPAConfig=true,CPUStartupBoost=true", "-"}
	for spec, refused := range map[string]string{
		"updatePolicy: {updateMode: InPlace, evictAfterOOMSeconds: 1}, startupBoost: {cpu: {type: Factor, factor: 2}}": "",
		"updatePolicy: {updateMode: Recreate, evictAfterOOMSeconds: 0}":                                                "evictAfterOOMSeconds",
		"resourcePolicy: {containerPolicies: [{containerName: a, oomBumpUpRatio: '0.5'}]}":                             "oomBumpUpRatio",
		"resourcePolicy: {containerPolicies: [{containerName: a, oomMinBumpUp: -1}]}":                                  "oomMinBumpUp",
		"resourcePolicy: {containerPolicies: [{containerName: a, memoryAggregationIntervalCount: 0}]}":                 "memoryAggregationIntervalCount",
		"startupBoost: {cpu: {factor: 2}}":                                                                             "cpu.type",
		"startupBoost: {cpu: {type: Factor, factor: 0}}":                                                               "cpu.factor",
		"startupBoost: {cpu: {type: Factor, factor: 2, quantity: 1}}":                                                  "quantity",
		"startupBoost: {cpu: {type: Quantity, quantity: 100u}}":                                                        "cpu.quantity",
	} {
		expect(t, "", "{metadata: {name: a}, spec: {targetRef: {kind: Deployment, name: a}, "+spec+"}}", min(len(refused), 1), refused, gated...)
	}
}

func TestSettings(t *testing.T) {
	dir := product.Folder(t, "a.yaml", goodPod+"a: 1\n", ".kubevet.yaml", "\ufeffkubernetes-version: 1.35\r\nignore-rule: [unknown-field]\r\nrequire: Burstable\r\n",
		"typo.yaml", "\nfail_on: warning\n", "remote.yaml", "server: http://127.0.0.1:1\n")
	expect(t, dir, "", 0, "Kubernetes 1.35: 1 valid, 1 finding ignored", "validate", "a.yaml")
	expect(t, dir, goodPod, 1, "Burstable is required", "qos", "-")
	expect(t, dir, "", 2, `typo.yaml:2: there is no setting "fail_on". Did you mean "fail-on"?`, "validate", "--config", "typo.yaml", "a.yaml")
	expect(t, dir, "", 2, "only be given as a flag", "validate", "--config", "remote.yaml", "a.yaml")
	expect(t, dir, "", 2, "Did you mean --fail-on?", "validate", "--failon", "warning", "a.yaml")
	write(t, dir, "old/.kubevet.yaml", "kubernetes-version: 1.34\n")
	write(t, dir, "old/a.yaml", badPod)
	expect(t, dir, "", 1, "on Kubernetes 1.34\n", "validate", "old")
	expect(t, dir, "", 1, "[apiserver]\n", "validate", "--config", ".kubevet.yaml", "old")
	t.Setenv("KUBEVET_KUBERNETES_VERSION", "1.36")
	t.Setenv("KUBEVET_SERVICE_PORT", "80")
	expect(t, dir, "", 0, "Kubernetes 1.36", "validate", "a.yaml")
	expect(t, dir, "", 0, "Kubernetes 1.34", "validate", "--kubernetes-version", "1.34", "a.yaml")
	t.Setenv("KUBEVET_FAILON", "warning")
	expect(t, dir, "", 2, "Did you mean KUBEVET_FAIL_ON?", "validate", "a.yaml")
}

func repository(t *testing.T) string {
	t.Helper()
	const partial = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec:\n  template:\n    spec:\n      containers: [{name: a, image: a}]\n"
	dir := product.Folder(t,
		"app/pod.YML", goodPod,
		"chart/Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n", "chart/values.yaml", "kind: Deployment\nmetadata: {}\n",
		"chart/templates/pod.yaml", "{{- if .Values.kind }}\n"+goodPod+"{{ end }}\n", "chart/crds/route.yaml", sample.RouteCRD,
		"base/kustomization.yaml", "resources: [partial.yaml]\n", "base/partial.yaml", partial,
		"overlay/kustomization.yaml", "resources: [../base]\ncommonLabels: {a: b}\npatches: [{path: patch.yaml}]\n",
		"overlay/patch.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec: {replicas: 2}\n",
		"ansible/pod.yaml", goodPod+"  hostname: {{ name }}-a\n",
		"tsconfig.json", "{ // a comment\n\t\"a\": 1 }", ".github/workflows/ci.yml", "on: push\n", "empty.yaml", "",
		"node_modules/a/bad.yaml", badPod, "legacy/\"odd\" näme.yaml", badPod)
	if err := os.Symlink("..", filepath.Join(dir, "app", "loop")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestWalkingARepository(t *testing.T) {
	dir := repository(t)
	expect(t, dir, "", 0, "2 units, 5 objects on Kubernetes 1.37: 4 valid, 1 skipped (template)", "validate", "--exclude", "legacy", ".")
	expect(t, dir, "", 1, "4 valid, 1 invalid, 1 skipped", "validate", ".")
	expect(t, dir, "", 1, "hint: Run kubevet validate chart instead.", "validate", "chart/templates/pod.yaml")
	expect(t, dir, "", 1, "spec.selector: Required", "validate", "--exclude", "legacy", ".", "base/partial.yaml")
	expect(t, dir, "---\n# Source: a/templates/pod.yaml\n"+badPod, 1, "template: a/templates/pod.yaml", "validate", "-")
}

func TestAServerGivesTheSameOutput(t *testing.T) {
	dir, server := repository(t), product.Serve(t)
	stdin := string(sample.Stream(1, 30, true, append(sample.Mixed, sample.Route, sample.VPA)...))
	for _, args := range [][]string{
		{"validate", "-o", "text", ".", "-"},
		{"validate", "-o", "json", "--pod-security", "baseline", "-n", "b", "--ignore-kind", "Role,Secret", "--ignore-path", "leg*/**", ".", "-"},
		{"validate", "-o", "sarif", "--context", "chart/crds", "--ignore-rule", "wrong-type", "-"},
		{"validate", "-o", "junit", "--fail-on", "skipped", "ansible", "chart", "--set", "kind=a", "--release", "b"},
		{"validate", "-o", "github", "--previous", "app/pod.YML", "legacy", "base"},
		{"validate", "-o", "gitlab", "--as", "vpa", "-"},
		{"validate", "-o", "markdown", "--kubernetes-version", "1.34,1.37", "--apply", "server", "--exclude", "app", "."},
		{"validate", "./base/partial.yaml", filepath.Join(dir, "overlay")},
		{"qos", "--node-memory", "8Gi", "--require", "Guaranteed", "-"},
	} {
		local := kubevet(t, dir, stdin, args...)
		if remote := kubevet(t, dir, stdin, append(args, "--server", server.URL)...); remote != local || local.Exit != 1 {
			t.Errorf("%v: here\n%+v\nand from the server\n%+v", args, local, remote)
		}
	}
	expect(t, dir, goodPod, 2, "--pull does not go with --server", "validate", "--server", server.URL, "--pull", "-")
	narrow := product.Serve(t, "--kubernetes-version", "1.36,1.35")
	expect(t, dir, goodPod, 0, "Kubernetes 1.36", "validate", "--server", narrow.URL, "-")
	expect(t, dir, goodPod, 2, "which are 1.35, 1.36", "validate", "--server", narrow.URL, "--kubernetes-version", "1.37", "-")
}

func TestCompletion(t *testing.T) {
	expect(t, "", "", 0, "sarif\n", "__complete", "validate", "-o", "")
	expect(t, "", "", 0, "duplicate-key\n", "__complete", "validate", "--ignore-rule", "")
}

func TestFoldersMayHaveAnyName(t *testing.T) {
	dir := product.Folder(t, "my app@2/kustomization.yaml", "resources: [../bäse]\nconfigMapGenerator:\n  - name: a\n    files: [key=a (1).txt]\n", "my app@2/a (1).txt", "a",
		"bäse/kustomization.yaml", "resources: [a.yaml]\n", "bäse/a.yaml", goodPod)
	expect(t, dir, "", 0, "1 unit, 2 objects on Kubernetes 1.37: 2 valid", "validate", ".")
}
