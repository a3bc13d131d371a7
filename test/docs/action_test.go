package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/reference"
)

// runner stands in for GitHub's. It runs the action's shell steps by their names.
type runner struct {
	*testing.T
	workspace, temp string
	scripts         map[string]string
}

func newRunner(t *testing.T, workspace string) *runner {
	t.Helper()
	reference.Tool(t, "git")
	var action struct {
		Runs struct{ Steps []struct{ Name, Run string } }
	}
	if err := yaml.Unmarshal([]byte(read(t, filepath.Join(product.Root(), "action.yml"))), &action); err != nil {
		t.Fatal(err)
	}
	r := &runner{t, workspace, t.TempDir(), map[string]string{}}
	for _, step := range action.Runs.Steps {
		r.scripts[step.Name] = step.Run
	}
	r.shell("mkdir -p $RUNNER_TEMP/kubevet/bin && ln -s " + product.Binary(t) + " $RUNNER_TEMP/kubevet/bin/")
	return r
}

func (r *runner) shell(script string, variables ...string) product.Outcome {
	r.Helper()
	command := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", "exec 2>&1\n"+script)
	command.Dir = r.workspace
	command.Env = append(os.Environ(), "RUNNER_TEMP="+r.temp, "GITHUB_OUTPUT="+filepath.Join(r.temp, "output"), "GITHUB_STEP_SUMMARY="+filepath.Join(r.temp, "summary"),
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com", "PATHS=.")
	command.Env = append(command.Env, variables...)
	return product.Run(r, command)
}

// output runs a step that must succeed, and returns the one value that it sets.
func (r *runner) output(step string, variables ...string) string {
	r.Helper()
	got := r.shell(": >$GITHUB_OUTPUT\n"+r.scripts[step], variables...)
	_, value, _ := strings.Cut(read(r.T, filepath.Join(r.temp, "output")), "=")
	if got.Exit != 0 || value == "" {
		r.Fatalf("%s: %+v", step, got)
	}
	return strings.TrimSpace(value)
}

const hostPod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  hostPID: true\n  containers:\n    - name: a\n      image: a\n"

func TestTheActionJudgesAPullRequestByTheBasesRules(t *testing.T) {
	origin := product.Folder(t, ".kubevet.yaml", "pod-security: baseline\n", "old/pod.yaml", strings.Replace(hostPod, "name: a", "name: Old", 1))
	r := newRunner(t, t.TempDir())
	got := r.shell(`cd "$ORIGIN"; git init -q -b main; git add .; git commit -qm start; git switch -qc change
mkdir app; printf %s "$POD" >app/pod.yaml; echo 'ignore-rule: [pod-security]' | tee .kubevet.yaml >app/.kubevet.yaml; git add .; echo pod.yaml >app/.gitignore; git add .
git commit -qm change; cd -; git clone -q --depth 1 "file://$ORIGIN" .`, "ORIGIN="+origin, "POD="+hostPod)
	if got.Exit != 0 {
		t.Fatal(got.Stdout)
	}
	base := r.output("Find where the pull request began", "GITHUB_BASE_REF=main")
	got = r.shell(r.scripts["Check"], "BASE="+base, "ONLY_NEW=true", "VERSION=1.36", "SARIF_FILE="+filepath.Join(r.temp, "my report.sarif"))
	if got.Exit != 1 || !strings.Contains(got.Stdout, "::error file=app/pod.yaml,line=6") || !strings.Contains(got.Stdout, "1 old finding left out") {
		t.Errorf("got %+v", got)
	}
	if !strings.Contains(read(t, filepath.Join(r.temp, "summary")), "Kubernetes 1.36") || !strings.Contains(read(t, filepath.Join(r.temp, "my report.sarif")), "app/pod.yaml") {
		t.Error("the summary or the SARIF report is wrong")
	}
	if status := r.shell("git status --porcelain").Stdout; status != "" {
		t.Errorf("the work tree is left changed:\n%s", status)
	}
}

func TestTheActionPullsOnlyWhenAskedAndNeverForAFork(t *testing.T) {
	// No host is allowed but one that nothing here names, so an attempt to pull fails before it connects.
	r := newRunner(t, product.Folder(t, "pod.yaml", hostPod, "app/kustomization.yaml", "resources: [https://git.example/a//b]\n"))
	for variables, pulls := range map[string]bool{"PULL=false": false, "PULL=true": true, "PULL=true IS_FORK=true": false, "KUBEVET_PULL=true IS_FORK=true": false} {
		got := r.shell(r.scripts["Check"], append(strings.Fields(variables), "PULL_HOST=other.example")...)
		if strings.Contains(got.Stdout, "is not allowed") != pulls || (got.Exit == 2) != pulls {
			t.Errorf("%s gives %+v", variables, got)
		}
	}
}

func TestTheActionsCacheKeyFollowsItsSource(t *testing.T) {
	r := newRunner(t, t.TempDir())
	key := func(text string) string {
		return r.output("Name this version of kubevet", "GITHUB_ACTION_PATH="+product.Folder(t, "cmd/main.go", text))
	}
	if first := key("a"); first != key("a") || first == key("b") {
		t.Error("the key does not follow the files")
	}
}

func TestTheHookTakesFlagsOrPaths(t *testing.T) {
	var hooks []struct{ Entry string }
	if err := yaml.Unmarshal([]byte(read(t, filepath.Join(product.Root(), ".pre-commit-hooks.yaml"))), &hooks); err != nil {
		t.Fatal(err)
	}
	r := newRunner(t, product.Folder(t, "a/pod.yaml", hostPod, "b/pod.yaml", strings.Replace(hostPod, "true", "false", 1)))
	for args, exit := range map[string]int{"": 0, "--pod-security baseline": 1, "--pod-security baseline b": 0} {
		if got := r.shell(product.Root() + "/" + hooks[0].Entry + " " + args); got.Exit != exit {
			t.Errorf("%q gives %+v", args, got)
		}
	}
}

func TestTheActionTakesOnlyTheRulesFromTheBase(t *testing.T) {
	const strict = "pod-security: baseline\n"
	tests := []struct {
		name, change, config string
		files                []string
		exit                 int
	}{
		{"a config file is a rule", `echo 'ignore-rule: [pod-security]' >>ci.yaml; printf %s "$POD" >pod.yaml`, "ci.yaml", []string{"ci.yaml", strict}, 1},
		{"a renamed folder keeps its settings", "git mv team crew", "",
			[]string{".kubevet.yaml", strict, "team/.kubevet.yaml", "ignore-rule: [pod-security]\n", "team/pod.yaml", hostPod}, 0},
		{"settings that move alone do not", `mkdir away; git mv .kubevet.yaml away; printf %s "$POD" >pod.yaml`, "", []string{".kubevet.yaml", strict}, 1},
		{"broken settings can be mended", "echo 'fail-on: error' >.kubevet.yaml", "", []string{".kubevet.yaml", "fial-on: error\n", "pod.yaml", hostPod}, 0},
	}
	for _, tt := range tests {
		r := newRunner(t, product.Folder(t, tt.files...))
		if got := r.shell("git init -q -b main; git add .; git commit -qm start; git switch -qc change; "+tt.change+"; git add .; git commit -qm change", "POD="+hostPod); got.Exit != 0 {
			t.Fatal(got.Stdout)
		}
		if got := r.shell(r.scripts["Check"], "BASE=main", "ONLY_NEW=true", "CONFIG="+tt.config); got.Exit != tt.exit {
			t.Errorf("%s: got %+v", tt.name, got)
		}
	}
}
