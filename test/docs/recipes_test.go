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

// scripts returns the shell steps of a GitHub workflow or action, or of a GitLab job.
func scripts(t *testing.T, text string) []string {
	t.Helper()
	type step struct{ Run string }
	var pipeline struct {
		Jobs    map[string]struct{ Steps []step }
		Runs    struct{ Steps []step }
		Kubevet struct{ Script []string }
	}
	if err := yaml.Unmarshal([]byte(text), &pipeline); err != nil {
		t.Fatal(err)
	}
	found, steps := pipeline.Kubevet.Script, pipeline.Runs.Steps
	for _, job := range pipeline.Jobs {
		steps = append(steps, job.Steps...)
	}
	for _, step := range steps {
		if step.Run != "" {
			found = append(found, step.Run)
		}
	}
	return found
}

func (s *shell) pipeline(t *testing.T, text string) {
	t.Helper()
	for _, script := range scripts(t, text) {
		s.succeed(t, script)
	}
	if strings.HasPrefix(text, "# .kubevet.yaml") {
		s.write(t, "settings.yaml", text)
		s.succeed(t, "kubevet validate --config "+filepath.Join(s.tools, "settings.yaml")+" deploy")
	}
	if strings.Contains(text, "\njobs:") {
		t.Run("actionlint", func(t *testing.T) {
			lint := exec.Command(reference.Tool(t, "actionlint"), "-")
			lint.Dir, lint.Stdin = s.dir, strings.NewReader(text)
			if got := product.Run(t, lint); got.Exit != 0 {
				t.Error(got.Stdout, got.Stderr)
			}
		})
	}
}

func (s *shell) action(t *testing.T) {
	s.reset(t)
	for name, value := range map[string]string{
		"GITHUB_ACTION_PATH": product.Root(), "PATHS": "deploy\nexamples/broken.yaml\n", "VERSION": "1.36", "SARIF_FILE": "my report.sarif",
	} {
		t.Setenv(name, value)
	}
	var last product.Outcome
	for _, script := range scripts(t, read(t, filepath.Join(product.Root(), "action.yml"))) {
		last = s.run(t, script)
	}
	_, err := os.Stat(filepath.Join(s.dir, "my report.sarif"))
	if last.Exit != 1 || !strings.Contains(last.Stdout, "::error file=examples/broken.yaml,line=10") || !strings.Contains(last.Stdout, "Kubernetes 1.36") || err != nil {
		t.Errorf("got %+v, %v", last, err)
	}
}

func (s *shell) hook(t *testing.T) {
	s.reset(t)
	var hooks []struct {
		Entry string
		Args  []string
	}
	if err := yaml.Unmarshal([]byte(read(t, filepath.Join(product.Root(), ".pre-commit-hooks.yaml"))), &hooks); err != nil {
		t.Fatal(err)
	}
	if got := s.run(t, hooks[0].Entry+" "+strings.Join(hooks[0].Args, " ")); got.Exit != 1 || !strings.Contains(got.Stdout, "examples/broken.yaml:10") {
		t.Errorf("got %+v", got)
	}
}
