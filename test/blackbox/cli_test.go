package blackbox

import (
	"errors"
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
	expect(t, dir, "", 2, "--max-file-bytes", "validate", "--max-file-bytes", "10", "good.yaml")
}

func TestVersionsAndGates(t *testing.T) {
	newer := goodPod + "  volumes: [{name: v, emptyDir: {mode: 0700}}]\n"
	expect(t, "", newer, 1, "it needs Kubernetes 1.37", "validate", "--kubernetes-version", "v1.35.2", "-")
	expect(t, "", newer, 0, "the feature gate EmptyDirVolumeMode is off", "validate", "-")
	expect(t, "", newer, 0, "1 valid\n", "validate", "--feature-gates", "EmptyDirVolumeMode=true", "-")
	expect(t, "", "{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicy}", 1, "needs Kubernetes 1.36", "validate", "--kubernetes-version", "1.34", "-")
	expect(t, "", goodPod, 2, "choose from 1.34 to 1.37", "validate", "--kubernetes-version", "1.33", "-")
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
		"chart/Chart.yaml", "apiVersion: v2\nname: a\n", "chart/values.yaml", "kind: Deployment\nmetadata: {}\n",
		"chart/templates/pod.yaml", "{{- if .Values.a }}\n"+goodPod, "chart/crds/route.yaml", sample.RouteCRD,
		"base/kustomization.yaml", "resources: [partial.yaml]\n", "base/partial.yaml", partial,
		"overlay/kustomization.yaml", "resources: [../base]\ncommonLabels: {a: b}\npatches: [{path: patch.yaml}]\n",
		"overlay/patch.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec: {$patch: replace}\n",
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
	expect(t, dir, "", 0, "2 valid, 11 skipped\n", "validate", "--exclude", "legacy", ".")
	expect(t, dir, "", 1, "2 valid, 1 invalid, 11 skipped", "validate", ".")
	expect(t, dir, "", 1, "helm template CHART", "validate", "chart/templates")
	expect(t, dir, "", 1, "1 unreadable", "validate", "--exclude", "pod.yaml", "chart/templates/pod.yaml")
	expect(t, dir, "", 1, "spec.selector: Required", "validate", "--exclude", "legacy", ".", "base/partial.yaml")
	expect(t, dir, "---\n# Source: a/templates/pod.yaml\n"+badPod, 1, "template: a/templates/pod.yaml", "validate", "-")
}

func TestWhatAWalkExcuses(t *testing.T) {
	const quota = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {pods: 0}}}"
	noImage := strings.Replace(goodPod, ", image: a", "", 1)
	walk := func(exit int, says, settings, text string) {
		t.Helper()
		dir := product.Folder(t, "kustomization.yaml", "resources: [a.yaml, b.yaml]\n"+settings, "a.yaml", text, "b.yaml", quota)
		expect(t, dir, "", exit, says, "validate", "--exclude", filepath.Base(dir), dir)
	}
	walk(1, "resource-quota", "", goodPod)
	walk(0, "Kustomize may yet mend it", "namespace: b", goodPod)
	walk(1, "image: Required", "namespace: b", noImage)
	walk(0, "Kustomize may yet mend it", "patches: [{patch: a}]", noImage)
	walk(1, "spec.hostname", "patches: [{patch: a}]", badPod)
	walk(0, "a template", "", goodPod+"  hostname: ${HOST}\n")
	walk(1, "spec.hostname", "", goodPod+"  subdomain: {{ a }} b\n---\n"+badPod)
	walk(1, "1 unreadable", "", goodPod+"  subdomain: {{ $labels.a }} b\n")
}

func TestAServerGivesTheSameOutput(t *testing.T) {
	dir, server := repository(t), product.Serve(t)
	stdin := string(sample.Stream(1, 30, true, append(sample.Mixed, sample.Route, sample.VPA)...))
	for _, args := range [][]string{
		{"validate", "-o", "text", ".", "-"},
		{"validate", "-o", "json", "--pod-security", "baseline", "-n", "b", "--ignore-kind", "Role,Secret", "--ignore-path", "leg*/**", ".", "-"},
		{"validate", "-o", "sarif", "--context", "chart/crds", "--ignore-rule", "wrong-type", "-"},
		{"validate", "-o", "junit", "--fail-on", "skipped", "chart"},
		{"validate", "-o", "github", "--previous", "app/pod.YML", "legacy", "base"},
		{"validate", "-o", "gitlab", "--as", "vpa", "-"},
		{"qos", "--node-memory", "8Gi", "--require", "Guaranteed", "-"},
	} {
		local := kubevet(t, dir, stdin, args...)
		if remote := kubevet(t, dir, stdin, append(args, "--server", server.URL)...); remote != local || local.Exit != 1 {
			t.Errorf("%v: here\n%+v\nand from the server\n%+v", args, local, remote)
		}
	}
	expect(t, dir, goodPod, 2, "judges by Kubernetes 1.37", "validate", "--server", server.URL, "--kubernetes-version", "1.34", "-")
}

func TestFix(t *testing.T) {
	const broken = "# keep\r\napiVersion: rbac.authorization.k8s.io/v1beta1 # old\r\nkind: Role\r\nmetadata:\r\n  Name: a\r\n  labels: {é: 1.10, b: no}\r\n"
	dir := product.Folder(t, "a.yaml", "\ufeff"+strings.Replace(broken, "é", "e", 1), "half.yaml", broken+"---\na: [\n")
	before := read(dir, "a.yaml")
	expect(t, dir, "", 1, `+  labels: {e: "1.10", b: "no"}`, "validate", "--diff", "a.yaml")
	if read(dir, "a.yaml") != before {
		t.Error("--diff wrote to the file")
	}
	expect(t, dir, "", 0, "fixed 4 in a.yaml", "validate", "--fix", "a.yaml")
	if want := strings.NewReplacer("v1beta1", "v1", "Name", "name", "1.10", `"1.10"`, "no}", `"no"}`).Replace(before); read(dir, "a.yaml") != want {
		t.Errorf("got %q", read(dir, "a.yaml"))
	}
	if expect(t, dir, "", 1, "1 unreadable", "validate", "--fix", "half.yaml"); !strings.HasPrefix(read(dir, "half.yaml"), broken) {
		t.Error("a file that could not be read whole was changed")
	}
}

func TestSanitizeFiles(t *testing.T) {
	const dirty, latin1 = goodPod + "status: {}\n", "# caf\xe9\n"
	dir := product.Folder(t, "a.yaml", dirty, "half.yaml", dirty+"---\na: [\n", "latin1.yaml", latin1+dirty, "clean.yaml", latin1+goodPod)
	if err := errors.Join(os.Chmod(filepath.Join(dir, "a.yaml"), 0o600), os.Symlink("a.yaml", filepath.Join(dir, "link"))); err != nil {
		t.Fatal(err)
	}
	if got := kubevet(t, dir, "", "sanitize", "a.yaml"); got.Stdout != goodPod || !strings.HasPrefix(got.Stderr, "a.yaml:7: Pod a: remove status") {
		t.Errorf("got %+v", got)
	}
	if got := kubevet(t, dir, "", "sanitize", "clean.yaml"); got.Stdout != latin1+goodPod {
		t.Errorf("a file with nothing to change came back as %q", got.Stdout)
	}
	expect(t, dir, "", 1, "could not be read whole", "sanitize", "--write", "half.yaml", "link")
	expect(t, dir, "", 2, "would lose characters", "sanitize", "--write", "latin1.yaml")
	if read(dir, "a.yaml") != goodPod || must(os.Stat(filepath.Join(dir, "a.yaml"))).Mode() != 0o600 ||
		!strings.HasPrefix(read(dir, "half.yaml"), dirty) || read(dir, "latin1.yaml") != latin1+dirty {
		t.Error("the files are not as they should be")
	}
}

func TestTextAndAReportFileInOneRun(t *testing.T) {
	dir := t.TempDir()
	if expect(t, dir, badPod, 1, "stdin:7:13: error", "validate", "--report", "junit=a.xml", "-"); !strings.Contains(read(dir, "a.xml"), "<failure") {
		t.Error("the report file has no failure")
	}
}

func TestCompletion(t *testing.T) {
	expect(t, "", "", 0, "sarif\n", "__complete", "validate", "-o", "")
	expect(t, "", "", 0, "duplicate-key\n", "__complete", "validate", "--ignore-rule", "")
}
