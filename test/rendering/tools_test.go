package rendering

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/test/reference"
)

// tools runs the real programs. They get no git, and a proxy that fails the test.
type tools struct {
	t   *testing.T
	env []string
}

func newTools(t *testing.T) tools {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("a tool has asked for %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	return tools{t, []string{"HOME=" + t.TempDir(), "PATH=", "HTTP_PROXY=" + proxy.URL, "HTTPS_PROXY=" + proxy.URL}}
}

func (x tools) run(folder string, command ...string) ([]byte, error) {
	var stderr bytes.Buffer
	process := exec.CommandContext(x.t.Context(), command[0], command[1:]...)
	process.Dir, process.Env, process.Stderr = folder, x.env, &stderr
	output, err := process.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, stderr.Bytes())
	}
	return output, nil
}

// helmsOwnAPIs are those that helm template lists in Capabilities, whatever it is told.
func (x tools) helmsOwnAPIs(helm string) []string {
	x.t.Helper()
	chart := x.t.TempDir()
	for name, text := range map[string]string{
		"Chart.yaml":       "apiVersion: v2\nname: apis\nversion: 1.0.0\n",
		"templates/a.yaml": `apis: {{ join " " .Capabilities.APIVersions }}`,
	} {
		name = filepath.Join(chart, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			x.t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			x.t.Fatal(err)
		}
	}
	output, err := x.run(chart, helm, "template", ".")
	if err != nil {
		x.t.Fatal(err)
	}
	_, list, _ := strings.Cut(string(output), "apis: ")
	return strings.Fields(list)
}

func kustomizeCommand(t *testing.T) []string {
	return []string{
		reference.Tool(t, "kustomize"), "build", "--load-restrictor", "LoadRestrictionsNone",
		"--enable-helm", "--helm-command", reference.Tool(t, "helm"),
	}
}

var (
	remoteInKustomization = regexp.MustCompile(`(?m)^\s*(- |(- )?(path|repo): )\s*["']?(\w+://|git@|github\.com)`)
	remoteDependency      = regexp.MustCompile(`(?m)^[^#\n]*repository:\s*["']?(https?|oci)://`)
	remoteSchema          = regexp.MustCompile(`"\$ref"\s*:\s*"https?://`)
)

// isOffline reports whether all that a unit names is at hand, so that the real tool has nothing to fetch.
func isOffline(out render.Output) bool {
	for _, file := range out.Inputs {
		name := path.Base(file.Path)
		if kustomize.IsFileName(name) && remoteInKustomization.Match(file.Text) ||
			(name == "Chart.yaml" || name == "requirements.yaml") && remoteDependency.Match(file.Text) ||
			name == "values.schema.json" && remoteSchema.Match(file.Text) {
			return false
		}
	}
	return !slices.ContainsFunc(out.Problems, func(p render.Problem) bool { return p.Skip.IsSet() })
}
