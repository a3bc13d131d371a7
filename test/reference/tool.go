package reference

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Tool returns the path of a program in the folder $TOOLS_DIR, or else on PATH. If there is none it
// skips the test, or fails it when CI_REQUIRE_TOOLS is set. WITHOUT_TOOLS hides every program.
//
// The tests use kube-apiserver-VERSION, kube-controller-manager-VERSION, etcd, kubectl, kubeconform and kubectl-validate.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	if os.Getenv("WITHOUT_TOOLS") != "" {
		tb.Skipf("this test needs %s, and WITHOUT_TOOLS is set", name)
	}
	if dir := os.Getenv("TOOLS_DIR"); dir != "" {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		stop := tb.Skipf
		if os.Getenv("CI_REQUIRE_TOOLS") != "" {
			stop = tb.Fatalf
		}
		stop("this test needs %s: put it on PATH, or in the folder that TOOLS_DIR names", name)
	}
	return path
}
