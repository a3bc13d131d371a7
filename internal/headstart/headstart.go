// Package headstart starts a worker while the CLI's other packages are still being initialized, if the
// command is likely to need one. That takes as long in the worker, and the two then overlap.
// It imports little, so that it comes before Kubernetes' packages.
package headstart

import (
	"bytes"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/worker/child"
)

func init() {
	if runtime.NumCPU() > 1 && isLikelyToNeedWorker(os.Args[1:]) {
		child.StartAhead()
	}
}

// isLikelyToNeedWorker is a guess, since the flags are not parsed yet. A wrong one only costs time.
func isLikelyToNeedWorker(args []string) bool {
	const mostLookedAt = 16
	if len(args) == 0 || args[0] != "validate" || slices.ContainsFunc(args, isServerFlag) {
		return false
	}
	return slices.ContainsFunc(args[1:min(len(args), mostLookedAt)], func(arg string) bool {
		if _, value, isJoined := strings.Cut(arg, "="); isJoined {
			arg = value
		}
		return mayHoldPrograms(arg)
	})
}

func isServerFlag(arg string) bool { return arg == "--server" || strings.HasPrefix(arg, "--server=") }

// mayHoldPrograms holds for a folder, which may have charts, and for a file with a CRD, which may have CEL.
func mayHoldPrograms(path string) bool {
	const largest = 1 << 20
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return false
	case info.IsDir():
		return true
	case !info.Mode().IsRegular() || info.Size() > largest:
		// A pipe can be read only once.
		return false
	}
	text, _ := os.ReadFile(path) // the command reports a file that it cannot read
	return bytes.Contains(text, []byte("CustomResourceDefinition"))
}
