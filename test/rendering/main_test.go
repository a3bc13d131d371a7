// Package rendering holds charts and overlays to two standards: they render as helm and kustomize
// render them, and a fault in their sources is reported where it was made.
//
// The tests run on testdata/shop, or on the repositories that -repositories names.
package rendering

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/source"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

var repositories = flag.String("repositories", "testdata/shop", "the folders to test on, with commas between")

// repository is a folder of charts and overlays.
type repository struct {
	folder  string
	tree    *tree.Tree
	session *render.Session
}

var pool = worker.NewPool(policy.DefaultLimits.WorkerMemory, 0)

func forEachRepository(t *testing.T, test func(*testing.T, repository)) {
	for folder := range strings.SplitSeq(*repositories, ",") {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			limits := policy.DefaultLimits
			session := &render.Session{Limits: limits.Limits, Pool: pool, ChartTime: limits.RenderTime, BuildTime: limits.BuildTime}
			test(t, repository{folder, &tree.Tree{FS: os.DirFS(folder)}, session})
		})
	}
}

// units are the charts and kustomizations that no deployer changes.
func (r repository) units(t *testing.T, target render.Target) []*render.Unit {
	t.Helper()
	keepAll := func(string) (bool, error) { return false, nil }
	input, err := source.Find(t.Context(), r.session, r.tree, source.Options{Excludes: keepAll})
	if err != nil {
		t.Fatal(err)
	}
	rendered, err := input.Render(t.Context(), func(string) render.Target { return target }, nil)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(rendered.Units, func(u *render.Unit) bool { return u.Deployer != render.NoDeployer })
}

func defaultTarget() render.Target {
	target := render.Target{Version: "1.34", Namespace: "default"}
	for _, kind := range apiserver.Served(34) {
		target.BuiltIn = append(target.BuiltIn, kind.APIVersion(), kind.APIVersion()+"/"+kind.Kind)
	}
	return target
}

// chartOf returns a chart unit's folder, and its values file or "".
func chartOf(unit *render.Unit) (folder, valuesFile string) {
	if folder, _, hasValues := strings.Cut(unit.Name, " with "); hasValues {
		return folder, unit.Path
	}
	return unit.Path, ""
}
