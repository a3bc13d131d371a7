package policy

import (
	"bytes"
	"cmp"
	"path"
	"reflect"
	"slices"
	"strconv"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/policy/admission"
	"github.com/kubevet/kubevet/policy/kinds"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// checkChangedUnits renders only the charts and overlays whose files have changed. It returns no report
// when the others could bear on which findings are new, so that everything must be rendered.
func (w *work) checkChangedUnits(minor int, current, previous *input) (*api.Report, error) {
	putOff := w.unchangedUnits(current, previous)
	if putOff == nil {
		return nil, nil
	}
	now, err := w.render(current, minor, putOff)
	if err != nil {
		return nil, err
	}
	before, err := w.render(previous, minor, putOff)
	if err != nil {
		return nil, err
	}
	if len(now.Unrendered) == 0 && len(before.Unrendered) == 0 {
		return w.checkRendered(now, before, noAssumption)
	}
	if len(now.Unrendered) != len(before.Unrendered) {
		return nil, nil
	}
	if err := w.lend(now, before, putOff); err != nil {
		return nil, err
	}
	variants, isLocal, err := w.reachOfChange(now, before)
	if err != nil || !isLocal {
		return nil, err
	}
	report, err := w.checkRendered(now, before, noAssumption)
	// Which unit's policy applies to which depends on objects that were not rendered. So each answer is tried.
	for variant := 0; err == nil && variants > 0 && variant <= variants; variant++ {
		var other *api.Report
		if other, err = w.checkRendered(now, before, assumption(variant+1)); err == nil && !sameFindings(report, other) {
			return nil, nil
		}
	}
	return report, err
}

// unchangedUnits picks the units that read the same files on both sides. It is nil if a change bears on all.
func (w *work) unchangedUnits(current, previous *input) func(*source.Deferred) bool {
	if current.found == nil || previous.found == nil || w.Base == nil || w.Base.Values != nil && !reflect.DeepEqual(w.Release.Values, w.Base.Values) {
		return nil
	}
	now, before := current.found.Files(), previous.found.Files()
	changed := map[string]bool{}
	for _, sides := range [][2]map[string]*tree.File{{now, before}, {before, now}} {
		for name, file := range sides[0] {
			if other := sides[1][name]; other == nil || !bytes.Equal(file.Data, other.Data) {
				changed[name] = true
			}
		}
	}
	hasChanged := map[string]bool{}
	for name := range changed {
		if path.Base(name) == tree.SettingsFile {
			return nil
		}
		for folder := name; folder != "."; {
			folder = path.Dir(folder)
			hasChanged[folder] = true
		}
	}
	if !bytes.Equal(settingsText(current.tree), settingsText(previous.tree)) {
		return nil
	}
	return func(d *source.Deferred) bool {
		// A file beside a kustomization may be a patch that it does not list, which only its objects can show.
		folder := d.Unit().Path
		return current.found.IsRoot(folder) && previous.found.IsRoot(folder) && !hasChanged[folder] &&
			!slices.ContainsFunc(d.Inputs(), func(file *tree.File) bool { return changed[file.Path] })
	}
}

// lend renders, of the units that were put off, the objects that may apply to the others.
func (w *work) lend(now, before *rendering, putOff func(*source.Deferred) bool) error {
	words := slices.Clone(admission.Kinds)
	groups := map[string]bool{}
	for _, side := range []*rendering{now, before} {
		r := &run{work: w, rendering: side}
		if err := inSequence(r.listUnits, r.readEverything); err != nil {
			return err
		}
		words = append(words, paramKindsOf(slices.Concat(w.context.objects, r.contextObjects(), slices.Collect(r.objects)))...)
		for o := range r.objects {
			groups[o.Group()] = groups[o.Group()] || o.isSendable() && !kinds.IsBuiltIn(&o.Content)
		}
	}
	isNeeded := func(group string) bool { return groups[group] || now.asksFor(group) || before.asksFor(group) }
	for {
		keep := func(d *render.Document) bool { return mayApply(d, words, isNeeded) }
		lent := make([][]*render.Unit, len(now.Unrendered))
		err := parallel.Wide(w.ctx, render.Width, len(lent), func(i int) error {
			lent[i] = now.Unrendered[i].RenderOnly(w.ctx, append(slices.Clip(words), "CustomResourceDefinition"), keep)
			return nil
		})
		if err != nil {
			return err
		}
		now.lent = slices.Concat(lent...)
		before.lent = now.lent
		r := &run{work: w, rendering: now}
		if err := inSequence(r.listUnits, r.readEverything); err != nil {
			return err
		}
		// A policy that was lent needs its parameters too.
		missing := slices.DeleteFunc(paramKindsOf(slices.Collect(r.objects)), func(kind string) bool { return slices.Contains(words, kind) })
		if len(missing) == 0 {
			return cmp.Or(w.renderAgainForCRDs(now, putOff), w.renderAgainForCRDs(before, putOff))
		}
		words = append(words, missing...)
	}
}

// mayApply reports whether a document has an object of one of the kinds, or a CRD of a group that is needed.
func mayApply(d *render.Document, wanted []string, isNeeded func(group string) bool) bool {
	if group, isCRD := d.DefinedGroup(); isCRD {
		return isNeeded(group)
	}
	for object := range d.Objects(wanted...) {
		if slices.Contains(wanted, object.Object.Kind) {
			return true
		}
	}
	return false
}

// reachOfChange reports whether the change leaves all that applies to other units as it was. variants is the most
// different objects of one name among those.
func (w *work) reachOfChange(now, before *rendering) (variants int, isLocal bool, _ error) {
	type named struct {
		location string
		id       manifest.ID
	}
	var applying [2]map[named]*object
	var defined [2]map[named]bool
	rivals := map[manifest.ID][]*object{}
	for i, side := range []*rendering{now, before} {
		r := &run{work: w, rendering: side, isBase: true}
		if err := inSequence(r.listUnits, r.readEverything, r.findClusters); err != nil {
			return 0, false, err
		}
		applying[i], defined[i] = map[named]*object{}, map[named]bool{}
		for o := range r.objects {
			key := named{o.unit().location, r.idOf(o)}
			defined[i][key] = true
			if o.shared != nil {
				applying[i][key], rivals[key.id] = o, append(rivals[key.id], o)
			}
		}
		for n, o := range r.contextObjects() {
			applying[i][named{"context " + strconv.Itoa(n), r.idOf(o)}] = o
		}
	}
	for key, o := range applying[0] {
		if other := applying[1][key]; other == nil || !bytes.Equal(o.JSON, other.JSON) {
			return 0, false, nil
		}
	}
	for _, objects := range rivals {
		if count := len(distinct(objects)); objects[0].definition == nil || count > 1 {
			variants = max(variants, count)
		}
	}
	// Two units that no longer share an object may have become one cluster.
	for key := range defined[1] {
		if !defined[0][key] && variants > 0 {
			return 0, false, nil
		}
	}
	return variants, len(applying[0]) == len(applying[1]), nil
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
