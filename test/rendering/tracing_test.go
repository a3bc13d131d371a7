package rendering

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed that chooses the faults")
	wanted = flag.Int("faults", 150, "how many faults are to reach an object, in each repository")
)

// A fault is found if an error stands in its file, within three lines. A line that was removed stands
// at its parent too. Each other error that it causes must stand at a line that has to do with that error.
func TestPlantedFaultsAreReportedWhereTheyAre(t *testing.T) {
	checker, err := policy.New(policy.Config{KubernetesVersion: defaultTarget().Version})
	if err != nil {
		t.Fatal(err)
	}
	forEachRepository(t, func(t *testing.T, r repository) {
		g := &garden{t: t, checker: checker, files: r.tree.FS, random: rand.New(rand.NewPCG(*seed, 0)), before: map[*render.Unit]map[string]bool{}}
		g.survey(r.units(t, defaultTarget()))
		var objects, builds score
		byRole, byKind := scores{}, scores{}
		// A small repository may run out of faults.
		for tries := 0; objects.all < *wanted && tries < 30**wanted; tries++ {
			p := g.plant()
			if p == nil {
				continue
			}
			found := g.errorsOf(p)
			if len(found) == 0 {
				continue
			}
			isFound := slices.ContainsFunc(found, func(e reported) bool { return p.isNear(e.Source, e.Line) })
			if !isFound {
				t.Logf("missed: %s\n\t%s", p, found[0])
			}
			if !slices.ContainsFunc(found, reported.isOfObject) {
				builds.add(isFound)
				continue
			}
			objects.add(isFound)
			byRole.add(p.role, isFound)
			byKind.add(p.fault, isFound)
			if i := slices.IndexFunc(found, func(e reported) bool { return e.isOfObject() && !p.explains(e) }); i >= 0 {
				t.Errorf("at an unrelated line: %s\n\t%s", p, found[i])
			}
		}
		t.Logf("faults that reach an object: %s\nby place: %s\nby kind: %s\nfaults that break the rendering: %s", objects, byRole, byKind, builds)
		if objects.all == 0 || objects.found*100 < objects.all*95 {
			t.Errorf("found %s, want 95%%", objects)
		}
	})
}

type score struct{ found, all int }

func (s *score) add(isFound bool) {
	s.all++
	if isFound {
		s.found++
	}
}

func (s score) String() string {
	return fmt.Sprintf("%d of %d (%.1f%%)", s.found, s.all, 100*float64(s.found)/float64(max(s.all, 1)))
}

type scores map[string]score

func (s scores) add(name string, isFound bool) {
	one := s[name]
	one.add(isFound)
	s[name] = one
}

func (s scores) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		parts = append(parts, fmt.Sprintf("%s %d/%d", name, s[name].found, s[name].all))
	}
	return strings.Join(parts, ", ")
}

// garden plants faults in one repository.
type garden struct {
	t       *testing.T
	checker *policy.Checker
	files   fs.FS
	random  *rand.Rand
	// sites has, for each role, the files of that role in each unit.
	sites map[string][]site
	drawn map[string]bool
	// before has the errors of each unit as it stands.
	before map[*render.Unit]map[string]bool
}

type site struct {
	unit  *render.Unit
	files []*tree.File
}

func (g *garden) survey(units []*render.Unit) {
	g.sites, g.drawn = map[string][]site{}, map[string]bool{}
	for _, unit := range units {
		if len(unit.Documents) == 0 || unit.Failed() {
			continue
		}
		byRole := map[string][]*tree.File{}
		for _, file := range unit.Inputs {
			if role := roleOf(file, unit); role != "" && !file.Tree.Foreign {
				byRole[role] = append(byRole[role], file)
			}
		}
		for role, files := range byRole {
			g.sites[role] = append(g.sites[role], site{unit, files})
		}
	}
}

// roleOf is "" for a file that the unit's objects owe nothing to.
func roleOf(file *tree.File, unit *render.Unit) string {
	name := path.Base(file.Path)
	isWritten := slices.ContainsFunc(unit.Documents, func(d *render.Document) bool { return d.WrittenAt().Source == file.Name })
	isTemplate := strings.Contains(file.Path, "templates/") && (unit.IsChart || bytes.Contains(file.Text, []byte("{{")))
	switch {
	case isTemplate && strings.HasPrefix(name, "_"):
		return "helper"
	case isTemplate && isWritten:
		return "template"
	case name == "values.yaml":
		return "default values"
	case file.Path == unit.Path, !unit.IsChart && strings.Contains(name, "values.y"):
		return "values file"
	case unit.IsChart, isTemplate, name == "Chart.yaml":
		return ""
	case kustomize.IsFileName(name) && bytes.Contains(file.Text, []byte("kind: Component")):
		return "component"
	case kustomize.IsFileName(name):
		return "kustomization"
	case path.Ext(name) == ".env":
		return "generator's file"
	case isWritten:
		return "base"
	case tree.MayBeManifest(name):
		return "patch"
	}
	return ""
}

func pick[T any](random *rand.Rand, all []T) T { return all[random.IntN(len(all))] }

// plant returns nil if no kind of fault fits the file that it has drawn, or if it has drawn the same fault before.
func (g *garden) plant() *planted {
	role := pick(g.random, slices.Sorted(maps.Keys(g.sites)))
	where := pick(g.random, g.sites[role])
	file := pick(g.random, where.files)
	lines := strings.Split(string(file.Text), "\n")
	parsed := make([]line, len(lines))
	for i, text := range lines {
		parsed[i] = parseLine(text)
	}
	var kind fault
	var fitting []int
	for _, drawn := range g.random.Perm(len(faults)) {
		kind = faults[drawn]
		for i, l := range parsed {
			if !strings.HasPrefix(strings.TrimSpace(l.text), "#") && kind.fits(l) {
				fitting = append(fitting, i)
			}
		}
		if len(fitting) > 0 {
			break
		}
	}
	if len(fitting) == 0 {
		return nil
	}
	at := pick(g.random, fitting)
	p := &planted{FS: g.files, unit: where.unit, role: role, fault: kind.name, file: file.Path, was: parsed[at], lines: []int{at + 1}}
	p.now = kind.make(p.was)
	key := fmt.Sprint(p.file, at, p.now)
	if g.drawn[key] {
		return nil
	}
	g.drawn[key] = true
	if len(p.now) == 0 {
		parent := parentOf(lines, at)
		p.lines, p.parentKey = append(p.lines, parent+1), parsed[parent].key
	}
	p.text = []byte(strings.Join(slices.Replace(lines, at, at+1, p.now...), "\n"))
	return p
}

// parentOf finds the key, or the first line of the list's item, that a line lies under.
func parentOf(lines []string, at int) int {
	depth := len(parseLine(lines[at]).lead)
	for i := at - 1; i >= 0; i-- {
		if above := parseLine(lines[i]); above.key != "" && (len(above.lead) < depth || above.isItem() && len(above.lead) == depth) {
			return i
		}
	}
	return at
}

// errorsOf returns the errors that the unit does not have without the fault.
func (g *garden) errorsOf(p *planted) []reported {
	if g.before[p.unit] == nil {
		g.before[p.unit] = map[string]bool{}
		for _, e := range g.check(p.unit, g.files) {
			g.before[p.unit][e.key()] = true
		}
	}
	return slices.DeleteFunc(g.check(p.unit, p), func(e reported) bool { return g.before[p.unit][e.key()] })
}

func (g *garden) check(unit *render.Unit, files fs.FS) (all []reported) {
	folder, values := chartOf(unit)
	request := policy.Request{Tree: &tree.Tree{FS: files, Layout: tree.Layout{Paths: []string{folder}}}, Options: policy.Options{Rendered: true}}
	if unit.IsChart {
		// A chart with a release name is one unit, whatever values files it has.
		request.Release.Name = "release-name"
	}
	if values != "" {
		request.Release.Values = []manifest.Source{manifest.NewSource(values, []byte(g.read(files, values)))}
	}
	report, err := g.checker.Check(g.t.Context(), request)
	if err != nil {
		g.t.Fatalf("%s: %v", files, err)
	}
	for _, result := range report.Results {
		for _, f := range result.Errors {
			if result.Unit == folder {
				all = append(all, reported{f, &result, strings.Split(g.read(files, f.Source), "\n")})
			}
		}
	}
	return all
}

func (g *garden) read(files fs.FS, name string) string {
	text, err := fs.ReadFile(files, name)
	if err != nil {
		g.t.Fatal(err)
	}
	return string(text)
}

// reported is an error, with the lines of the file that it points into.
type reported struct {
	api.Finding
	result *api.Result
	lines  []string
}

func (e reported) key() string { return e.Rule + e.Field + e.Message }

func (e reported) isOfObject() bool {
	return e.result.Status == api.StatusInvalid && e.Rule != string(finding.Render)
}

func (e reported) String() string {
	return fmt.Sprintf("%s:%d %q: %s: %.150s", e.Source, e.Line, strings.TrimSpace(e.lines[e.Line-1]), e.Field, e.Message)
}
