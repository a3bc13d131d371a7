package rendering

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/test/reference"
)

func TestChartsRenderAsHelmDoes(t *testing.T) {
	helm, x, target := reference.Tool(t, "helm"), newTools(t), defaultTarget()
	flags := []string{"--include-crds", "--kube-version", target.Version + ".0", "--api-versions", strings.Join(target.BuiltIn, ",")}
	target.BuiltIn = append(x.helmsOwnAPIs(helm), target.BuiltIn...)
	forEachRepository(t, func(t *testing.T, r repository) {
		var all comparisons
		for _, unit := range r.units(t, target) {
			if !unit.IsChart {
				continue
			}
			folder, values := chartOf(unit)
			command := append([]string{helm, "template", "./" + folder}, flags...)
			if values != "" {
				command = append(command, "--values", values)
			}
			all.add(t, unit.Name, unit.Output, func() ([]byte, error) { return x.run(r.folder, command...) })
		}
		all.log(t)
	})
}

// Bases count too, though only the overlays on top of them are units.
func TestKustomizationsBuildAsKustomizeDoes(t *testing.T) {
	command, x := kustomizeCommand(t), newTools(t)
	forEachRepository(t, func(t *testing.T, r repository) {
		var all comparisons
		err := fs.WalkDir(r.tree.FS, ".", func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !kustomize.IsFileName(name) {
				return err
			}
			folder := path.Dir(name)
			if plan := kustomize.NewPlan(t.Context(), r.session, r.tree.View(), folder, kustomize.Edits{}); !plan.IsComponent() {
				all.add(t, folder, plan.Build(t.Context(), defaultTarget()), func() ([]byte, error) { return x.run(r.folder, append(command, "./"+folder)...) })
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		all.log(t)
	})
}

type comparisons struct{ same, objects, bothRefuse, notAtHand int }

func (c *comparisons) log(t *testing.T) {
	t.Logf("%d units with %d objects are the same, both refuse %d, and %d need what is not at hand", c.same, c.objects, c.bothRefuse, c.notAtHand)
}

func (c *comparisons) add(t *testing.T, name string, ours render.Output, tool func() ([]byte, error)) {
	t.Helper()
	if !isOffline(ours) {
		c.notAtHand++
		return
	}
	var got []fields
	isRefused := ours.Failed()
	for _, document := range ours.Documents {
		got = append(got, objectsIn(document.Document)...)
		isRefused = isRefused || document.Tree().Root == nil
	}
	output, err := tool()
	switch {
	case err != nil && strings.Contains(err.Error(), "missing in charts/"):
		// Helm takes a file:// dependency only once it has been packaged.
		c.notAtHand++
		return
	case err != nil && isRefused:
		c.bothRefuse++
		return
	case err != nil:
		t.Errorf("%s renders here, and the tool refuses it: %v", name, err)
		return
	case ours.Failed():
		t.Errorf("%s renders with the tool, and not here: %+v", name, ours.Problems)
		return
	}
	differences := compare(got, objectsOf(output), nil)
	// What differs between two runs of the tool is random, or from the clock.
	for try := 0; try < 2 && len(differences) > 0; try++ {
		again, _ := tool() // with no output, no field is excused
		differences = compare(got, objectsOf(output), objectsOf(again))
	}
	if len(differences) > 0 {
		t.Errorf("%s differs:\n%s", name, strings.Join(differences[:min(len(differences), 10)], "\n"))
		return
	}
	c.same, c.objects = c.same+1, c.objects+len(got)
}

// fields are an object's scalars and empty collections as JSON, by their paths.
type fields map[string]string

func (f fields) String() string { return f[".kind"] + " " + f[".metadata.name"] }

func (f fields) add(path string, n *manifest.Node) {
	if n.Len() == 0 {
		f[path] = string(n.JSON())
	}
	for name, inner := range n.All() {
		f.add(path+"."+name, inner)
	}
}

func objectsIn(document *manifest.Document) (objects []fields) {
	for _, object := range document.Parse(manifest.NoLimits).Objects {
		if object.Root != nil && !object.Root.Is(manifest.Null) {
			objects = append(objects, fields{})
			objects[len(objects)-1].add("", object.Root)
		}
	}
	return objects
}

func objectsOf(output []byte) (objects []fields) {
	for document := range manifest.Split("", output, manifest.NoLimits) {
		objects = append(objects, objectsIn(document)...)
	}
	return objects
}

// compare pairs each wanted object with the most similar one. It excuses the fields that differ in again.
func compare(got, want, again []fields) (differences []string) {
	got = slices.Clone(got)
	for i, wanted := range want {
		nearest, fewest := -1, []string{fmt.Sprint(wanted, " is missing")}
		for j, candidate := range got {
			if candidate[".kind"] != wanted[".kind"] || again == nil && candidate.String() != wanted.String() {
				continue
			}
			var found []string
			both := maps.Clone(wanted)
			maps.Copy(both, candidate)
			for _, path := range slices.Sorted(maps.Keys(both)) {
				isRandom := len(again) == len(want) && again[i][path] != wanted[path]
				if candidate[path] != wanted[path] && !isRandom {
					found = append(found, fmt.Sprintf("%s: %s is %.200s, want %.200s", wanted, path, candidate[path], wanted[path]))
				}
			}
			if nearest < 0 || len(found) < len(fewest) {
				nearest, fewest = j, found
			}
		}
		differences = append(differences, fewest...)
		if nearest >= 0 {
			got = slices.Delete(got, nearest, nearest+1)
		}
	}
	for _, extra := range got {
		differences = append(differences, fmt.Sprint(extra, " is not in the tool's output"))
	}
	return differences
}
