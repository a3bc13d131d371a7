package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/test/reference"
)

// A peer returns the files that it rejects, or nil if it gave no report.
type peer func(files []string) map[string]bool

// TestPeers gives both tools the schemas of the very server that they are held to.
func TestPeers(t *testing.T) {
	if *peerSample == 0 {
		t.Skip("pass -peers with the number of mutants")
	}
	c, dir := &comparison{cluster: startCluster(t, api.ApplyWayAny), t: t, checker: newChecker()}, t.TempDir()
	peers := map[string]peer{"kubeconform": c.kubeconform(t), "kubectl-validate": c.kubectlValidate(t)}
	files, refused, passed := make([]string, *peerSample), make([]bool, *peerSample), make([]bool, *peerSample)
	m := newMutator(c.seeds(t))
	c.each(*peerSample, func(n int) mutant { return m.mutant(n, false) }, func(n int, one *trial) {
		files[n], refused[n], passed[n] = filepath.Join(dir, fmt.Sprint(n, ".json")), !one.accepted() || one.child != nil, one.result.Status == api.StatusValid
		if err := os.WriteFile(files[n], one.json(), 0o600); err != nil {
			t.Error(err)
		}
	})
	report := func(name string, rejects func(n int) bool) {
		counts := map[[2]bool]int{}
		for n := range files {
			counts[[2]bool{refused[n], rejects(n)}]++
		}
		caught, missed := counts[[2]bool{true, true}], counts[[2]bool{true, false}]
		t.Logf("%-16s catches %d of the server's %d rejections (%.2f%%), and rejects %d of the %d that it accepts",
			name, caught, caught+missed, 100*float64(caught)/float64(caught+missed), counts[[2]bool{false, true}], len(files)-caught-missed)
	}
	report("kubevet", func(n int) bool { return !passed[n] })
	for name, run := range peers {
		rejected := map[string]bool{}
		for batch := range slices.Chunk(files, 2000) {
			run.collect(t, batch, rejected)
		}
		report(name, func(n int) bool { return rejected[files[n]] })
	}
}

// collect narrows a crash down to its file, and counts that as rejected.
func (p peer) collect(t *testing.T, files []string, rejected map[string]bool) {
	found := p(files)
	switch {
	case found != nil:
		for file := range found {
			rejected[file] = true
		}
	case len(files) == 1:
		t.Logf("no report on %s", must(os.ReadFile(files[0])))
		rejected[files[0]] = true
	default:
		p.collect(t, files[:len(files)/2], rejected)
		p.collect(t, files[len(files)/2:], rejected)
	}
}

// runForJSON ignores the exit status, which says only whether some file was rejected.
func runForJSON(report any, binary string, args ...string) bool {
	out, _ := exec.Command(binary, args...).Output()
	return json.Unmarshal(out, report) == nil
}

func (c *cluster) kubeconform(t *testing.T) peer {
	binary, schemas := reference.Tool(t, "kubeconform"), t.TempDir()
	c.WriteSchemas(schemas)
	flags := []string{"-strict", "-output", "json", "-schema-location", schemas + "/{{.ResourceKind}}{{.KindSuffix}}.json"}
	return func(files []string) map[string]bool {
		var report struct{ Resources []struct{ Filename string } }
		if !runForJSON(&report, binary, slices.Concat(flags, files)...) {
			return nil
		}
		rejected := map[string]bool{}
		for _, resource := range report.Resources {
			rejected[resource.Filename] = true
		}
		return rejected
	}
}

func (c *cluster) kubectlValidate(t *testing.T) peer {
	binary := reference.Tool(t, "kubectl-validate")
	// It ignores its --kube-* flags, and falls back in silence on built-in schemas of 1.30.
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	err := os.WriteFile(kubeconfig, fmt.Appendf(nil, `
current-context: a
contexts: [{name: a, context: {cluster: a, user: a}}]
clusters: [{name: a, cluster: {server: %q, insecure-skip-tls-verify: true}}]
users: [{name: a, user: {token: %q}}]
`, c.URL, c.Token), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("KUBECONFIG", kubeconfig)
	if out, _ := exec.Command(binary, "testdata/seeds/devices.yaml").CombinedOutput(); bytes.Contains(out, []byte("failed to locate OpenAPI spec")) {
		t.Fatalf("kubectl-validate does not use the server's schemas: %s", out)
	}
	flags := []string{"--output", "json"}
	return func(files []string) map[string]bool {
		var report map[string][]metav1.Status
		if !runForJSON(&report, binary, slices.Concat(flags, files)...) {
			return nil
		}
		rejected := map[string]bool{}
		for file, statuses := range report {
			if slices.ContainsFunc(statuses, func(s metav1.Status) bool { return s.Status != metav1.StatusSuccess }) {
				rejected[file] = true
			}
		}
		return rejected
	}
}
