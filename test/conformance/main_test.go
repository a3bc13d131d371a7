package conformance

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/test/reference"
)

var (
	version       = flag.String("version", fmt.Sprint("1.", apiserver.NewestMinor), "the Kubernetes version to compare with; needs the tool kube-apiserver-VERSION")
	mutantCount   = flag.Int("mutants", 2000, "how many mutants each of the large comparisons takes")
	workloadCount = flag.Int("workloads", 0, "how many mutants real controllers get; needs the tool kube-controller-manager-VERSION")
	randomSeed    = flag.Uint64("seed", 1, "chooses the mutants")
	kindFilter    = flag.String("kinds", "", "mutate only the built-in kinds that this regular expression matches")
	peerSample    = flag.Int("peers", 0, "put this many create mutants to kubeconform and kubectl-validate too")
	manifestDir   = flag.String("manifests", "", "a folder of further objects to export and sanitize")
)

// TestOlderRelease repeats a run that names no version on an older one, with controllers, since a process has only one target.
func TestOlderRelease(t *testing.T) {
	const older = "1.34"
	isChosen := false
	flag.Visit(func(f *flag.Flag) { isChosen = isChosen || f.Name == "version" })
	if isChosen {
		t.Skip("this run is of one version")
	}
	for _, tool := range []string{"kube-apiserver-" + older, "kube-controller-manager-" + older, "etcd"} {
		reference.Tool(t, tool)
	}
	out, err := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-version", older, "-workloads", "500").CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Error(err)
	}
}

// minor is the compared version's.
func minor() int { return must(apiserver.ParseVersion(*version)) }

// inEachWay runs a comparison for the default verdict, and for server-side apply.
func inEachWay(t *testing.T, compare func(*testing.T, api.ApplyWay)) {
	t.Parallel()
	for _, way := range []api.ApplyWay{api.ApplyWayAny, api.ApplyWayServer} {
		t.Run(string(way), func(t *testing.T) { compare(t, way) })
	}
}

// smallCount is how many creates, and updates, the comparisons with few seeds take.
func smallCount() int { return min(*mutantCount/10, 2500) }

// newChecker returns a checker of a cluster that holds the context.
func newChecker(context ...manifest.Source) *policy.Checker {
	return must(policy.New(policy.Config{KubernetesVersion: *version, Context: context}))
}

// must is for errors that only a fault in these tests can cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
