package gitops

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/test/hosts"
	"github.com/kubevet/kubevet/test/product"
)

// workspace is a user with an empty home, an empty cache and one repository.
type workspace struct {
	t                        *testing.T
	binary, home, dir, cache string
}

func newWorkspace(t *testing.T) *workspace {
	t.Helper()
	// Go's own caches lie in the real home.
	binary := product.Binary(t)
	return &workspace{t: t, binary: binary, home: hosts.Home(t), dir: t.TempDir(), cache: t.TempDir()}
}

func (w *workspace) write(name string, documents ...string) {
	w.t.Helper()
	hosts.WriteFiles(w.t, w.dir, map[string]string{name: strings.Join(documents, "---\n")})
}

func (w *workspace) command(flags ...string) *exec.Cmd {
	command := exec.Command(w.binary, append([]string{"validate", ".", "--cache-dir", w.cache, "--allow-empty", "--output", "json"}, flags...)...)
	command.Dir = w.dir
	return command
}

func (w *workspace) offline(flags ...string) outcome {
	w.t.Helper()
	return outcome{product.Run(w.t, w.command(flags...)), w.t}
}

// pull allows only the given hosts, so that no test ever asks the default catalog's.
func (w *workspace) pull(allowed string, flags ...string) outcome {
	w.t.Helper()
	if allowed == "" {
		w.t.Fatal("with no host, all would be allowed")
	}
	return w.offline(append([]string{"--pull", "--pull-host", allowed}, flags...)...)
}

type outcome struct {
	product.Outcome
	t *testing.T
}

func (o outcome) report() (report api.Report) {
	o.t.Helper()
	if err := json.Unmarshal([]byte(o.Stdout), &report); err != nil {
		o.t.Fatalf("exit %d with no report: %s%s", o.Exit, o.Stdout, o.Stderr)
	}
	return report
}

// verdict lists each error's line, each valid object, and each skip but those of objects with no schema.
func (o outcome) verdict() string {
	o.t.Helper()
	var parts []string
	for _, result := range o.report().Results {
		for _, f := range result.Errors {
			parts = append(parts, fmt.Sprintf("%s:%d", f.Source, f.Line))
		}
		if result.Status == api.StatusValid {
			parts = append(parts, result.Kind+"/"+result.Name)
		} else if result.Status == api.StatusSkipped && result.Skip != "no-schema" {
			parts = append(parts, string(result.Skip))
		}
	}
	return strings.Join(parts, " ")
}

func (o outcome) expect(exit int, verdict string) outcome {
	o.t.Helper()
	if got := o.verdict(); o.Exit != exit || got != verdict {
		o.t.Errorf("got exit %d with %q, want %d with %q\n%s%s", o.Exit, got, exit, verdict, o.Stdout, o.Stderr)
	}
	return o
}

// failsWith expects the exit code 2, and a last line that has each text.
func (o outcome) failsWith(texts ...string) outcome {
	o.t.Helper()
	lines := strings.Split(strings.TrimSpace(o.Stderr), "\n")
	for _, text := range texts {
		if o.Exit != 2 || !strings.Contains(lines[len(lines)-1], text) {
			o.t.Errorf("want exit 2 and %q, got %d:\n%s", text, o.Exit, o.Stderr)
		}
	}
	return o
}

func (o outcome) hides(secrets ...string) {
	o.t.Helper()
	for _, secret := range secrets {
		if strings.Contains(o.Stdout+o.Stderr, secret) {
			o.t.Errorf("the output has %s:\n%s%s", secret, o.Stdout, o.Stderr)
		}
	}
}
