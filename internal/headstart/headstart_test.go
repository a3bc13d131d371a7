package headstart

import (
	"os"
	"strings"
	"testing"
)

func TestOnlyFoldersAndCRDsGetAWorkerAhead(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"crd.yaml": "kind: CustomResourceDefinition", "web.yaml": "kind: Deployment"} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for command, want := range map[string]bool{
		"validate .":                           true,
		"validate crd.yaml":                    true,
		"validate web.yaml --context crd.yaml": true,
		"validate web.yaml --context=crd.yaml": true,
		"validate web.yaml":                    false,
		"validate missing.yaml -":              false,
		"validate . --server http://kubevet":   false,
		"validate --server=http://kubevet .":   false,
		"sanitize .":                           false,
		"kubevet-worker":                       false,
		"":                                     false,
	} {
		if got := isLikelyToNeedWorker(strings.Fields(command)); got != want {
			t.Errorf("kubevet %s: got %v", command, got)
		}
	}
}
