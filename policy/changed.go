package policy

import (
	"bytes"
	"path"
	"reflect"
	"slices"
	"strconv"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source"
	"github.com/kubevet/kubevet/source/tree"
)

// checkChangedUnits renders only the charts and overlays whose files have changed, or whose CRDs have. It returns
// no report when the others could bear on which findings are new, so that everything must be rendered.
func (w *work) checkChangedUnits(minor int, current, previous *input) (*api.Report, error) {
	c := w.compareFiles(current, previous)
	for c != nil {
		now, err := w.render(current, minor, c.putsOff)
		if err != nil {
			return nil, err
		}
		before, err := w.render(previous, minor, c.putsOff)
		if err != nil {
			return nil, err
		}
		if len(now.Unrendered) == 0 && len(before.Unrendered) == 0 {
			return w.checkRendered(now, before, noAssumption)
		}
		if len(now.Unrendered) != len(before.Unrendered) {
			return nil, nil
		}
		if err := w.lend(now, before, c); err != nil {
			return nil, err
		}
		reach, err := w.reachOfChange(now, before)
		if err != nil || reach.isWide {
			return nil, err
		}
		if !c.addGroups(reach.groups) {
			return w.checkInEachLayout(now, before, reach.variants)
		}
	}
	return nil, nil
}

// checkInEachLayout returns no report unless all agree. Which unit's policy applies to which depends on
// objects that were not rendered, so each answer is tried.
func (w *work) checkInEachLayout(now, before *rendering, variants int) (*api.Report, error) {
	report, err := w.checkRendered(now, before, noAssumption)
	for variant := 0; err == nil && variants > 0 && variant <= variants; variant++ {
		var other *api.Report
		if other, err = w.checkRendered(now, before, assumption(variant+1)); err == nil && !sameFindings(report, other) {
			return nil, nil
		}
	}
	return report, err
}

// change is what differs between two trees.
type change struct {
	current, previous *source.Input
	// files are those that differ, and folders all that hold one.
	files, folders map[string]bool
	// groups are the API groups whose CRDs differ.
	groups []string
}

// compareFiles returns nil if the change bears on all units.
func (w *work) compareFiles(current, previous *input) *change {
	if current.found == nil || previous.found == nil || w.Base == nil || w.Base.Values != nil && !reflect.DeepEqual(w.Release.Values, w.Base.Values) {
		return nil
	}
	c := &change{current: current.found, previous: previous.found, files: map[string]bool{}, folders: map[string]bool{}}
	now, before := current.found.Files(), previous.found.Files()
	for _, sides := range [][2]map[string]*tree.File{{now, before}, {before, now}} {
		for name, file := range sides[0] {
			if other := sides[1][name]; other == nil || !bytes.Equal(file.Data, other.Data) {
				c.files[name] = true
			}
		}
	}
	for name := range c.files {
		if path.Base(name) == tree.SettingsFile {
			return nil
		}
		for folder := name; folder != "."; {
			folder = path.Dir(folder)
			c.folders[folder] = true
		}
	}
	if !bytes.Equal(settingsText(current.tree), settingsText(previous.tree)) {
		return nil
	}
	return c
}

// addGroups reports whether any is new.
func (c *change) addGroups(groups []string) bool {
	known := len(c.groups)
	c.groups = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.groups, groups))))
	return len(c.groups) > known
}

// reaches reports whether a file has changed, or may have an object whose CRD has.
func (c *change) reaches(file *tree.File) bool {
	return c.files[file.Path] || len(c.groups) > 0 && manifest.One("", file.Text).MayHold(c.groups...)
}

func (c *change) putsOff(d *source.Deferred) bool {
	// A file beside a kustomization may be a patch that it does not list, which only its objects can show.
	folder := d.Unit().Path
	return c.current.IsRoot(folder) && c.previous.IsRoot(folder) && !c.folders[folder] && !slices.ContainsFunc(d.Inputs(), c.reaches)
}

// sparesLooseFiles reports whether both sides have the same ones.
func (c *change) sparesLooseFiles(now, before *rendering) bool {
	return slices.EqualFunc(now.Loose, before.Loose, func(a, b *source.File) bool { return a.File.Path == b.File.Path && !c.reaches(a.File) })
}

// reach is what a change does to the objects that apply to other units.
type reach struct {
	// groups are those whose CRDs differ. isWide is set when anything else does.
	groups []string
	isWide bool
	// variants is the most different objects of one name, among those that bear on what is checked.
	variants int
}

type located struct {
	location string
	id       manifest.ID
}

func (w *work) reachOfChange(now, before *rendering) (found reach, _ error) {
	var applying [2]map[located]*object
	var defined [2]map[located]bool
	rivals, namespaces := map[manifest.ID][]*object{}, map[string]bool{"": true}
	for i, side := range []*rendering{now, before} {
		r := &run{work: w, rendering: side, isBase: true}
		if err := inSequence(r.listUnits, r.readEverything, r.findClusters); err != nil {
			return found, err
		}
		applying[i], defined[i] = map[located]*object{}, map[located]bool{}
		for o := range r.objects {
			key := located{o.unit().location, r.idOf(o)}
			defined[i][key] = true
			namespaces[key.id.Namespace] = namespaces[key.id.Namespace] || !o.unit().isLent
			if o.shared != nil {
				applying[i][key], rivals[key.id] = o, append(rivals[key.id], o)
			}
		}
		for n, o := range r.contextObjects() {
			applying[i][located{"context " + strconv.Itoa(n), r.idOf(o)}] = o
		}
	}
	for i, side := range applying {
		for key, o := range side {
			switch other := applying[1-i][key]; {
			case other != nil && (bytes.Equal(o.JSON, other.JSON) || !now.needs.readsMetadataOf(o) && o.agreesWith(other)):
			case o.definition != nil:
				found.groups = append(found.groups, o.definition.Group)
			default:
				found.isWide = true
			}
		}
	}
	for id, objects := range rivals {
		switch first := objects[0]; {
		case first.definition == nil && namespaces[first.governedNamespace(id)]:
			found.variants = max(found.variants, len(distinct(objects)))
		case first.definition != nil && now.needs.hasDefinition(first):
			if count := len(distinct(objects)); count > 1 {
				found.variants = max(found.variants, count)
			}
		}
	}
	// Two units that no longer share an object may have become one cluster.
	for key := range defined[1] {
		if !defined[0][key] && !hasGeneratedName(key.id) && (found.variants > 0 || now.needs.mayBeMet) {
			found.isWide = true
		}
	}
	return found, nil
}

var generatedSuffix = lazy.Regexp(`-[2456789bcdfghkmt]{10}$`)

// hasGeneratedName holds for what a Kustomize generator renames whenever its content changes.
func hasGeneratedName(id manifest.ID) bool {
	return (id.Kind == "ConfigMap" || id.Kind == "Secret") && generatedSuffix().MatchString(id.Name)
}

func distinct(objects []*object) (different []*object) {
	for _, o := range objects {
		if !slices.ContainsFunc(different, o.agreesWith) {
			different = append(different, o)
		}
	}
	return different
}

// assumption stands in for the layout of clusters: 1 has no other unit's objects apply, 2 the first of each name, and so on.
type assumption int

const noAssumption assumption = 0

func (a assumption) among(candidates []*object) []*object {
	different := distinct(candidates)
	if a == 1 {
		return nil
	}
	i := min(int(a)-2, len(different)-1)
	return different[i : i+1]
}

// definitionAmong returns nil if the usual choice holds. Some CRD applies in any layout.
func (a assumption) definitionAmong(viewer *unit, candidates []*object) *object {
	if a <= 1 || slices.ContainsFunc(candidates, func(o *object) bool { return o.unit() == viewer }) {
		return nil
	}
	return a.among(candidates)[0]
}

func sameFindings(a, b *api.Report) bool {
	return slices.EqualFunc(a.Results, b.Results, func(x, y api.Result) bool {
		return reflect.DeepEqual(x.Errors, y.Errors) && reflect.DeepEqual(x.Warnings, y.Warnings)
	})
}
