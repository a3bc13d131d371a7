package blackbox

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/reference"
)

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          image: nginx:1.29
`

const overlay = "resources:\n  - ../../base\n"

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	command := exec.Command(reference.Tool(t, "git"), append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...)
	command.Dir = dir
	got := product.Run(t, command)
	if got.Exit != 0 {
		t.Fatalf("git %v: %s", args, got.Stderr)
	}
	return got.Stdout
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

// onABranch commits the files to main, and starts a branch there.
func onABranch(t *testing.T, files ...string) string {
	t.Helper()
	dir := product.Folder(t, files...)
	git(t, dir, "init", "--quiet", "--initial-branch", "main")
	git(t, dir, "add", ".")
	git(t, dir, "commit", "--quiet", "--message", "start")
	git(t, dir, "switch", "--quiet", "--create", "change")
	return dir
}

func withAnOldFault(t *testing.T) string {
	t.Helper()
	return onABranch(t, "base/kustomization.yaml", "resources:\n  - web.yaml\n", "base/web.yaml", deployment,
		"overlays/prod/kustomization.yaml", overlay, "overlays/dev/kustomization.yaml", overlay, "legacy/pod.yaml", badPod)
}

func TestAPullRequestIsJudgedAsAnUpdate(t *testing.T) {
	dir := withAnOldFault(t)
	onlyNew := []string{"validate", "--base", "main", "--only-new", "."}
	write(t, dir, "overlays/dev/kustomization.yaml", overlay+"replicas:\n  - name: web\n    count: 2\n")
	expect(t, dir, "", 1, "legacy/pod.yaml:7:13: error", "validate", "--base", "main", ".")
	expect(t, dir, "", 0, "1 old finding left out, 1 unchanged unit not rendered", onlyNew...)

	write(t, dir, "overlays/prod/kustomization.yaml", overlay+"labels:\n  - includeSelectors: true\n    pairs:\n      stage: prod\n")
	expect(t, dir, "", 1, "overlays/prod/kustomization.yaml:6:14: error: Deployment web: spec.selector: cannot be changed", onlyNew...)
	local := kubevet(t, dir, "", onlyNew...)
	if remote := kubevet(t, dir, "", append(onlyNew, "--server", product.Serve(t).URL)...); remote != local {
		t.Errorf("here\n%+v\nand from a server\n%+v", local, remote)
	}
	if status := git(t, dir, "status", "--porcelain"); strings.Count(status, "\n") != 2 {
		t.Errorf("the work tree has been touched:\n%s", status)
	}
}

func TestTheBaseIsWhereTheBranchBegan(t *testing.T) {
	dir := onABranch(t, "web.yaml", deployment)
	git(t, dir, "switch", "--quiet", "main")
	write(t, dir, "web.yaml", strings.ReplaceAll(deployment, "app: web", "app: later"))
	git(t, dir, "commit", "--quiet", "--all", "--message", "later")
	git(t, dir, "switch", "--quiet", "change")
	expect(t, dir, "", 0, "1 valid", "validate", "--base", "main", ".")
}

func TestWhatMovesKeepsItsPair(t *testing.T) {
	dir := onABranch(t, "a/web.yaml", deployment, "b/web.yaml", strings.ReplaceAll(deployment, "app: web", "app: other")+"# "+strings.Repeat("other ", 100)+"\n")
	git(t, dir, "mv", "a", "x")
	git(t, dir, "mv", "b", "y")
	expect(t, dir, "", 0, "2 valid\n", "validate", "--base", "main", ".")
	write(t, dir, "x/web.yaml", strings.ReplaceAll(deployment, "app: web", "app: other"))
	expect(t, dir, "", 1, "x/web.yaml:8:12: error", "validate", "--base", "main", ".")
	expect(t, dir, "", 1, "x/web.yaml:8:12: error", "validate", "--base", "main", "x")
	write(t, dir, "new/pod.yaml", goodPod)
	expect(t, dir, "", 0, "1 valid\n", "validate", "--base", "main", "--only-new", "new")
}

func TestAChangedSettingOrContextShowsInWhatItGoverns(t *testing.T) {
	const quota = "apiVersion: v1\nkind: ResourceQuota\nmetadata:\n  name: pods\nspec:\n  hard:\n    pods: 1\n"
	dir := onABranch(t, "app/kustomization.yaml", "resources:\n  - web.yaml\n", "app/web.yaml", deployment, ".kubevet.yaml", "pod-security: baseline\n",
		"live/quota.yaml", quota, "app/pod.yaml", goodPod)
	onlyNew := []string{"validate", "--base", "main", "--only-new", "--context", "live", "app"}
	expect(t, dir, "", 0, "1 unchanged unit", onlyNew...)
	write(t, dir, ".kubevet.yaml", "pod-security: restricted\n")
	expect(t, dir, "", 1, "app/web.yaml:15:11: error", onlyNew...)
	git(t, dir, "restore", ".")
	write(t, dir, "live/quota.yaml", strings.Replace(quota, "pods: 1", "pods: 2", 1))
	expect(t, dir, "", 0, "1 unit, ", onlyNew...)
}

func TestAnIgnoredDependencyServesTheBaseToo(t *testing.T) {
	dir := onABranch(t, ".gitignore", "charts/*\n", "Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n", "values.yaml", "{}\n",
		"charts/sub/Chart.yaml", "apiVersion: v2\nname: sub\nversion: 1.0.0\n", "charts/sub/templates/pod.yaml", badPod)
	write(t, dir, "values.yaml", "# changed\n{}\n")
	expect(t, dir, "", 0, "1 old finding left out", "validate", "--base", "main", "--only-new", ".")
}

func TestARefThatIsMissingSaysHowToFetchIt(t *testing.T) {
	origin, clone := withAnOldFault(t), t.TempDir()
	git(t, clone, "clone", "--quiet", "--depth", "1", "file://"+filepath.ToSlash(origin), ".")
	expect(t, clone, "", 2, "to fetch it, run: git fetch", "validate", "--base", "main", ".")
	expect(t, product.Folder(t, "a.yaml", goodPod), "", 2, "one git repository", "validate", "--base", "main", ".")
	expect(t, origin, "", 2, "--previous or --base", "validate", "--only-new", ".")
}

func TestCISystemsGetPathsFromTheTopOfTheRepository(t *testing.T) {
	dir := withAnOldFault(t)
	legacy := filepath.Join(dir, "legacy")
	expect(t, dir, "", 1, `"path": "legacy/pod.yaml"`, "validate", "-o", "gitlab", legacy)
	expect(t, legacy, "", 1, "::error file=legacy/pod.yaml,line=7,col=13,endColumn=23,title=kubevet apiserver::legacy/pod.yaml:7:13: Pod a", "validate", "-o", "github", ".")
	expect(t, legacy, "", 1, `"uri": "legacy/pod.yaml"`, "validate", "-o", "sarif", "pod.yaml")
}

func TestAnArchiveOfARepositoryGivesTheCLIsReport(t *testing.T) {
	dir := withAnOldFault(t)
	write(t, dir, ".kubevet.yaml", "kubernetes-version: 1.35\nignore-path: [overlays/dev]\n")
	git(t, dir, "add", ".")
	git(t, dir, "commit", "--quiet", "--message", "settings")
	server, want := product.Serve(t), kubevet(t, dir, "", "validate", "-o", "json", ".").Stdout
	for _, format := range []string{"tar", "tar.gz", "zip"} {
		if _, got := post(t, server.URL+"/validate?wording=cli", git(t, dir, "archive", "--format", format, "HEAD")); got != want {
			t.Errorf("%s gives\n%s\nand the CLI\n%s", format, got, want)
		}
	}
}
