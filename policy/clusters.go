package policy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/admission"
	"github.com/kubevet/kubevet/policy/apply"
	"github.com/kubevet/kubevet/policy/cluster"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/judge"
	"github.com/kubevet/kubevet/policy/kinds"
	"github.com/kubevet/kubevet/policy/manifest"
)

// findClusters finds the objects that others are judged by, and which units each applies to.
func (r *run) findClusters() error {
	r.placeUnits()
	if err := inSequence(r.findJudges, r.findDefinitions); err != nil {
		return err
	}
	if err := r.readAll(func(d *document) bool { return d.MayHold(admission.Kinds...) }); err != nil {
		return err
	}
	if err := r.admitGoverning(slices.Collect(r.objects)); err != nil {
		return err
	}
	context := r.contextObjects()
	paramKinds := paramKindsOf(slices.Concat(r.context.objects, context, slices.Collect(r.objects)))
	if len(paramKinds) > 0 {
		if err := r.readAll(func(d *document) bool { return d.MayHold(paramKinds...) }); err != nil {
			return err
		}
	}
	context, own := governingAmong(context, paramKinds), governingAmong(slices.Collect(r.objects), paramKinds)
	for _, o := range own {
		o.shared, o.unit().governs = cmp.Or(o.shared, &sharing{}), true
		o.member().Mark()
	}
	if r.governing = r.context.governing; len(context)+len(own) > 0 {
		r.governing = newGoverning(slices.Concat(governingAmong(r.context.objects, paramKinds), context), own)
	}
	hasRivals := false
	for _, candidates := range r.definitions.byKind {
		hasRivals = hasRivals || len(candidates) > 1
	}
	if len(own) > 0 || hasRivals {
		return r.survey()
	}
	return nil
}

func (r *run) placeUnits() {
	r.layout = cluster.NewLayout()
	for _, u := range r.units {
		switch {
		case u.gitOpsCluster() != "":
			u.member = r.layout.AddNamed(u.gitOpsCluster())
		case u.rendered != nil:
			u.member = r.layout.AddUnit(u.path())
		default:
			u.member = r.layout.AddFile(u.path())
		}
	}
}

func (o *object) member() *cluster.Node { return o.unit().member }

// survey reads every document, to see which folders and units are alternatives. One unit has none.
func (r *run) survey() error {
	if r.isSurveyed || len(r.units) < 2 {
		return nil
	}
	r.isSurveyed = true
	if err := r.readEverything(); err != nil {
		return err
	}
	for o := range r.objects {
		if o.Kind != "" {
			r.layout.Define(o.member(), r.idOf(o))
		}
	}
	for _, u := range r.units {
		// A chart's values files are alternatives, even if they give every object another name.
		for _, variant := range u.variants(r) {
			r.layout.Define(u.member, manifest.ID{Kind: "chart", Name: variant.name()})
			r.layout.Define(variant.member, manifest.ID{Kind: "chart", Name: variant.name()})
		}
	}
	r.layout.Settle()
	return nil
}

// variants are the units of a chart's values files, for the unit of its defaults.
func (u *unit) variants(r *run) (units []*unit) {
	if u.rendered == nil || len(u.rendered.Variants) == 0 {
		return nil
	}
	for _, other := range r.units {
		if other.rendered != nil && slices.Contains(u.rendered.Variants, other.rendered) {
			units = append(units, other)
		}
	}
	return units
}

func (o *object) isOfAdmission() bool {
	return o.isSendable() && slices.Contains(admission.Kinds, o.Kind) && kinds.IsBuiltIn(&o.Content)
}

// admitGoverning judges alone the objects that would apply to others. One that the server refuses never exists.
func (r *run) admitGoverning(objects []*object) error {
	objects = slices.DeleteFunc(slices.Clone(objects), func(o *object) bool { return !o.isOfAdmission() })
	const together = 16
	chunks := slices.Collect(slices.Chunk(objects, together))
	return parallel.Each(r.ctx, len(chunks), func(i int) error {
		var waiting batch
		inquiries := make([]*inquiry, len(chunks[i]))
		defer waiting.abandon()
		for n, o := range chunks[i] {
			request := judge.Request{Content: &o.Content, Options: judge.Options{Namespace: r.idOf(o).Namespace, Way: apply.Create}}
			// kubectl apply drops the nulls that a create would refuse.
			if o.way() == apply.Client {
				request.Way = apply.Client
			}
			inquiries[n] = r.inquire(request, o, nil, &waiting)
		}
		if err := waiting.send(r.ctx); err != nil {
			return err
		}
		for n, o := range chunks[i] {
			if err := inquiries[n].wait(r.ctx); err != nil {
				return err
			}
			if finding.HasErrors(inquiries[n].verdict.Findings) {
				o.refusal = inquiries[n]
			}
		}
		return nil
	})
}

// paramKindsOf lists what the policies and quotas among some objects read. The objects that they see
// have the pull secrets of their ServiceAccount, and the default classes.
func paramKindsOf(objects []*object) (names []string) {
	for _, o := range objects {
		switch {
		case !o.isOfAdmission() || o.refusal != nil:
		case admission.IsPolicy(manifest.ID{Group: o.Group(), Kind: o.Kind}):
			names = append(names, "ServiceAccount", "StorageClass", "IngressClass", cmp.Or(o.paramKind, "ServiceAccount"))
		case o.Kind == "ResourceQuota":
			names = append(names, "StorageClass")
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// governingAmong picks the objects that apply to others. A request's own policy could print a parameter, so no Secret is one.
func governingAmong(objects []*object, paramKinds []string) []*object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *object) bool {
		isParam := o.isSendable() && slices.Contains(paramKinds, o.Kind) && o.Kind != "Secret"
		return o.refusal != nil || o.template != manifest.AsWritten || !o.isOfAdmission() && !isParam
	})
}

// governing is the objects that bear on admission, by their names.
type governing struct {
	// byNamespace has, under "", those that bear on every namespace.
	byNamespace map[string][]*rivals
	hasInput    bool
	contexts    parallel.Memo[viewpoint, worker.Shared[judge.Context]]
}

// rivals are all objects of one name.
type rivals struct{ context, input []*object }

// viewpoint is the same for all objects that see the same context.
type viewpoint struct {
	namespace string
	folder    *folder
	node      *cluster.Node
	// unit is set on a rendered one that has such objects of its own.
	unit    *unit
	isLoose bool
}

func newGoverning(context, input []*object) *governing {
	g := &governing{byNamespace: map[string][]*rivals{}, hasInput: len(input) > 0}
	byID := map[manifest.ID]*rivals{}
	for i, o := range slices.Concat(context, input) {
		id := o.ID(kinds.Namespaced(&o.Content, nil), o.unit().namespace())
		if byID[id] == nil {
			byID[id] = &rivals{}
			g.byNamespace[o.governedNamespace(id)] = append(g.byNamespace[o.governedNamespace(id)], byID[id])
		}
		if i < len(context) {
			byID[id].context = append(byID[id].context, o)
		} else {
			byID[id].input = append(byID[id].input, o)
		}
	}
	return g
}

// governedNamespace is "" for an object that may bear on any namespace, as a policy's parameter does.
func (o *object) governedNamespace(id manifest.ID) string {
	switch {
	case !kinds.IsBuiltIn(&o.Content):
		return ""
	case o.Kind == "Namespace":
		return id.Name
	case o.Kind == "LimitRange", o.Kind == "ResourceQuota", o.Kind == "ServiceAccount":
		return id.Namespace
	}
	return ""
}

// reaches reports whether an object of the context applies to a unit: a subfolder's holds only below it.
func (o *object) reaches(viewer *unit) bool {
	owner := o.unit().folder.parent
	return owner.parent == nil || viewer.folder.isWithin(owner)
}

// contextFor returns what a cluster holds that bears on one namespace, for a unit. g may be nil.
func (r *run) contextFor(g *governing, viewer *unit, namespace string) (none worker.Shared[judge.Context], _ error) {
	if g == nil {
		return none, nil
	}
	var key viewpoint
	if g.byNamespace[namespace] != nil {
		key.namespace = namespace
	}
	// The checker's own outlives the request.
	if g != r.context.governing {
		key.folder = viewer.folder.withContext()
	}
	if g.hasInput {
		key.node, key.isLoose = viewer.member.Viewpoint(), viewer.file != nil
		if viewer.governs {
			key.unit = viewer
		}
	}
	return g.contexts.Get(key, func() (worker.Shared[judge.Context], error) {
		var shared []worker.Shared[judge.ContextObject]
		trusted := true
		for _, o := range r.applicable(g, viewer, key.namespace) {
			one, err := r.share(o)
			if err != nil {
				return none, err
			}
			shared = append(shared, one)
			trusted = trusted && (!admission.IsPolicy(one.Get().ID) || o.isCheckersOwn)
		}
		return judge.NewContext(shared, trusted), nil
	})
}

func (r *run) share(o *object) (worker.Shared[judge.ContextObject], error) {
	var definition worker.Shared[kinds.Definition]
	var err error
	// A request's CRD must not give the checker's own parameters their defaults.
	if o.isCheckersOwn {
		definition = r.ownDefinitionFor(o, definition)
	} else if definition, err = r.definitionFor(o); err != nil {
		return worker.Shared[judge.ContextObject]{}, err
	}
	o.shared.once.Do(func() {
		id := o.ID(kinds.Namespaced(&o.Content, definition.Get()), o.unit().namespace())
		o.shared.context = (&judge.ContextObject{ID: id, Place: o.place(), Content: o.Content, Definition: definition}).Share()
	})
	return o.shared.context, nil
}

// applicable lists the objects that apply to a unit, each before those that replace it.
func (r *run) applicable(g *governing, viewer *unit, namespace string) (objects []*object) {
	all := g.byNamespace[""]
	if namespace != "" {
		all = slices.Concat(all, g.byNamespace[namespace])
	}
	for _, named := range all {
		for _, o := range named.context {
			if o.reaches(viewer) {
				objects = append(objects, o)
			}
		}
		objects = append(objects, r.chooseAmong(viewer, named.input)...)
	}
	return objects
}

// chooseAmong picks among the input's objects of one name. A unit's own wins. Where others disagree, none applies.
func (r *run) chooseAmong(viewer *unit, candidates []*object) []*object {
	own := slices.DeleteFunc(slices.Clone(candidates), func(o *object) bool { return o.unit() != viewer })
	switch {
	case len(own) > 0 || len(candidates) == 0:
		return own
	case r.assumed != noAssumption:
		return r.assumed.among(candidates)
	}
	visible := cluster.Visible(viewer.member, candidates, (*object).member)
	if viewer.file != nil && len(visible) > 1 {
		// The loose files of one folder are applied together, in order.
		nearness := func(o *object) int { return viewer.member.Nearness(o.member()) }
		nearest := nearness(slices.MaxFunc(visible, func(a, b *object) int { return nearness(a) - nearness(b) }))
		visible = slices.DeleteFunc(visible, func(o *object) bool { return nearness(o) < nearest })
		isElsewhere := func(o *object) bool {
			return o.unit().file == nil || o.member().Folder() != visible[0].member().Folder()
		}
		if !slices.ContainsFunc(visible, isElsewhere) {
			return visible
		}
	}
	if len(visible) == 0 || slices.ContainsFunc(visible[1:], func(o *object) bool { return !o.agreesWith(visible[0]) }) {
		return nil
	}
	return visible[:1]
}

// agreesWith reports whether two objects of one name would have the same effect on others.
func (o *object) agreesWith(other *object) bool {
	return bytes.Equal(o.JSON, other.JSON) || o.effect() == other.effect()
}

// effect stands for the object less its metadata, or for a Namespace's labels.
func (s *subject) effect() worker.Key {
	s.findEffect.Do(func() {
		var fields map[string]any
		_ = json.Unmarshal(s.JSON, &fields) // the reader has written it
		metadata, _ := fields["metadata"].(map[string]any)
		if delete(fields, "metadata"); s.Kind == "Namespace" {
			fields = map[string]any{"labels": metadata["labels"]}
		}
		sorted, _ := json.Marshal(fields)
		s.effectKey = worker.KeyOf(sorted)
	})
	return s.effectKey
}
