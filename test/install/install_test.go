// Package install tests the ways in which kubevet leaves its checkout.
package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/reference"
)

const (
	module = "github.com/kubevet/kubevet"
	pod    = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a}]}}"
)

const podTemplate = `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: {{ .Values.image }}
      resources:
        limits:
          memory: {{ .Values.memory }}
`

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir = dir
	got := product.Run(t, command)
	if got.Exit != 0 {
		t.Fatalf("%s %v: %s%s", program, args, got.Stdout, got.Stderr)
	}
	return strings.TrimSpace(got.Stdout)
}

// validates checks a chart, which takes the workers too.
func validates(t *testing.T, binary string) {
	t.Helper()
	command := exec.Command(binary, "validate", ".")
	command.Dir = product.Folder(t,
		"Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n",
		"values.yaml", "image: nginx\nmemory: 512MB\n",
		"templates/pod.yaml", podTemplate)
	if got := product.Run(t, command); got.Exit != 1 || !strings.Contains(got.Stdout, "values.yaml:2:9: error: Pod web") {
		t.Errorf("got %+v", got)
	}
}

func TestReleaseArchive(t *testing.T) {
	dir, platform := t.TempDir(), runtime.GOOS+"_"+runtime.GOARCH
	run(t, product.Root(), "make", "dist", "PLATFORMS="+platform, "VERSION=v0.0.1", "DIST="+dir)
	run(t, dir, "tar", "xzf", "kubevet_v0.0.1_"+platform+".tar.gz")
	binary := filepath.Join(dir, "kubevet_v0.0.1_"+platform, "kubevet")
	if validates(t, binary); !strings.HasPrefix(run(t, dir, binary, "version"), "kubevet v0.0.1,") {
		t.Error("the binary does not know its version")
	}
}

// fromGit makes go fetch the module from the checkout's last commit, and returns that.
func fromGit(t *testing.T) string {
	t.Helper()
	if _, err := os.Stat(filepath.Join(product.Root(), ".git")); err != nil || testing.Short() {
		t.Skip("not run: it needs a git checkout, and the module proxy")
	}
	reference.Tool(t, "git")
	repository := t.TempDir()
	run(t, repository, "git", "init", "--quiet", "--bare", "--initial-branch", "main")
	run(t, repository, "git", "fetch", "--quiet", "--update-shallow", product.Root(), "HEAD:refs/heads/main")
	for name, value := range map[string]string{
		"GOPRIVATE": module, "GIT_ALLOW_PROTOCOL": "file", "GIT_CONFIG_COUNT": "1",
		"GIT_CONFIG_KEY_0": "url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0": "https://" + module,
	} {
		t.Setenv(name, value)
	}
	return run(t, repository, "git", "rev-parse", "main")
}

func TestGoInstall(t *testing.T) {
	commit, dir := fromGit(t), t.TempDir()
	t.Setenv("GOBIN", dir)
	run(t, dir, "go", "install", "-ldflags", "-s -w", module+"/cmd/kubevet@"+commit)
	validates(t, filepath.Join(dir, "kubevet"))
}

func TestAnotherModuleImportsThePolicy(t *testing.T) {
	commit := fromGit(t)
	example, err := os.ReadFile(filepath.Join(product.Root(), "examples", "library", "main.go"))
	if err != nil {
		t.Fatal(err)
	}
	dir := product.Folder(t, "go.mod", "module example.com/gate\n", "main.go", string(example), "pod.yaml", pod)
	run(t, dir, "go", "get", module+"/policy@"+commit)
	if got := run(t, dir, "go", "run", ".", "pod.yaml"); got != "pod.yaml:1: spec.containers[0].image: Required value" {
		t.Errorf("got %q", got)
	}
}
