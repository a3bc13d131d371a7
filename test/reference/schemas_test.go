package reference_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/test/reference"
)

func TestKubeconformReadsTheSchemas(t *testing.T) {
	kubeconform, dir := reference.Tool(t, "kubeconform"), t.TempDir()
	reference.Start(t, reference.Tool(t, "kube-apiserver-1.34")).WriteSchemas(dir)

	cmd := exec.Command(kubeconform, "-strict", "-summary", "-schema-location", dir+"/{{.ResourceKind}}{{.KindSuffix}}.json")
	cmd.Stdin = strings.NewReader(`
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, resources: {limits: {cpu: 1}}}]}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {rule: []}}
`)
	out, _ := cmd.CombinedOutput()
	if want := "Valid: 1, Invalid: 1, Errors: 0"; !strings.Contains(string(out), want) {
		t.Errorf("kubeconform printed %s, want %q", out, want)
	}
}
