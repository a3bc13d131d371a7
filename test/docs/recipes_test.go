package docs

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/reference"
)

// scripts returns the shell steps of a GitHub workflow, or of a GitLab job.
func scripts(t *testing.T, text string) []string {
	t.Helper()
	type step struct{ Run string }
	var pipeline struct {
		Jobs    map[string]struct{ Steps []step }
		Kubevet struct{ Script []string }
	}
	if err := yaml.Unmarshal([]byte(text), &pipeline); err != nil {
		t.Fatal(err)
	}
	var steps []step
	found := pipeline.Kubevet.Script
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
