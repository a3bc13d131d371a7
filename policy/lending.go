package policy

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/policy/admission"
	"github.com/kubevet/kubevet/policy/kinds"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// needs are what the units that are checked may take from those that were put off.
type needs struct {
	// kinds are those of admission, and of the policies' parameters.
	kinds []string
	// definitions are the custom kinds that the checked units have no CRD of their own for.
	definitions map[manifest.ID]bool
	// asksForAPIs is set when a chart looks at the cluster's APIs.
	asksForAPIs bool
	// mayBeMet is set when some unit that was put off may have an object of admission.
	mayBeMet bool
}

// lend renders, of the units that were put off, the objects that may apply to the others.
func (w *work) lend(now, before *rendering, c *change) (err error) {
	// Loose files that have not changed would only add to what must be rendered.
	mayLend := func(d *source.Deferred) bool {
		return mayHold(d, kindsFrom(d, admission.Kinds)...) || mayHold(d, "CustomResourceDefinition")
	}
	if c.sparesLooseFiles(now, before) && slices.ContainsFunc(now.Unrendered, mayLend) {
		now.lendsLoose, before.lendsLoose = true, true
	}
	if now.needs, err = w.needsOf(now, before); err != nil {
		return err
	}
	before.needs = now.needs
	for n := now.needs; ; {
		lent := make([][]*render.Unit, len(now.Unrendered))
		err := parallel.Wide(w.ctx, render.Width, len(lent), func(i int) error {
			if d := now.Unrendered[i]; n.mayBeMetBy(d) {
				wanted := kindsFrom(d, n.kinds)
				lent[i] = d.RenderOnly(w.ctx, func(document *render.Document) bool { return n.isMetBy(document, wanted) })
			}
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
		if !n.addParams(slices.Collect(r.objects)) {
			n.mayBeMet = slices.ContainsFunc(now.Unrendered, func(d *source.Deferred) bool { return mayHold(d, kindsFrom(d, n.kinds)...) })
			return cmp.Or(w.renderAgainForCRDs(now, c.putsOff), w.renderAgainForCRDs(before, c.putsOff))
		}
	}
}

func (w *work) needsOf(now, before *rendering) (*needs, error) {
	n := &needs{kinds: slices.Clone(admission.Kinds), definitions: map[manifest.ID]bool{}}
	for _, side := range []*rendering{now, before} {
		r := &run{work: w, rendering: side}
		if err := inSequence(r.listUnits, r.readEverything, r.findDefinitions); err != nil {
			return nil, err
		}
		n.addParams(slices.Concat(w.context.objects, r.contextObjects(), slices.Collect(r.objects)))
		for o := range r.objects {
			isOwn := func(d *object) bool { return d.unit() == o.unit() && !d.document.CreatedOnly }
			isCustom := o.isSendable() && !kinds.IsBuiltIn(&o.Content)
			if isCustom && !o.unit().isLent && !slices.ContainsFunc(r.definitions.byKind[kindNameOf(o.Group(), o.Kind)], isOwn) {
				n.definitions[manifest.ID{Group: o.Group(), Kind: o.Kind}] = true
			}
		}
		if slices.ContainsFunc(side.Units, func(u *render.Unit) bool { return len(u.AsksFor) > 0 }) {
			n.asksForAPIs = true
		}
	}
	return n, nil
}

// addParams reports whether the policies and quotas among some objects need any further kind.
func (n *needs) addParams(objects []*object) (isMore bool) {
	for _, kind := range paramKindsOf(objects) {
		if !slices.Contains(n.kinds, kind) {
			n.kinds, isMore = append(n.kinds, kind), true
		}
	}
	return isMore
}

// hasPolicies reports whether some needed kinds are those of a policy, since nothing else needs ServiceAccounts.
func hasPolicies(needed []string) bool { return slices.Contains(needed, "ServiceAccount") }

// readsMetadataOf holds where more than an object's effect may matter, since a policy or a plugin looks at its labels or annotations.
func (n *needs) readsMetadataOf(o *object) bool {
	return o.definition == nil && (hasPolicies(n.kinds) || !o.isOfAdmission())
}

func mayHold(d *source.Deferred, words ...string) bool {
	return slices.ContainsFunc(d.Inputs(), func(file *tree.File) bool { return manifest.One("", file.Text).MayHold(words...) })
}

// kindsFrom leaves out a unit's Namespaces where they would do no more than none. Only policies and Pod Security look at one.
func kindsFrom(d *source.Deferred, needed []string) []string {
	if hasPolicies(needed) || mayHold(d, "pod-security") {
		return needed
	}
	return slices.DeleteFunc(slices.Clone(needed), func(kind string) bool { return kind == "Namespace" })
}

func (n *needs) mayBeMetBy(d *source.Deferred) bool {
	return mayHold(d, kindsFrom(d, n.kinds)...) || slices.ContainsFunc(d.Inputs(), func(file *tree.File) bool { return n.mayDefine(file.Text) })
}

// mayDefine goes by the text, since CRDs are too large to parse in vain. n is nil while the needs are not known.
func (n *needs) mayDefine(text []byte) bool {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	if n == nil || len(n.definitions) == 0 && !n.asksForAPIs || !has("CustomResourceDefinition") {
		return false
	}
	for id := range n.definitions {
		if has(id.Group) && (has(id.Kind) || has(strings.ToLower(id.Kind))) {
			return true
		}
	}
	return n.asksForAPIs
}

func (n *needs) hasDefinition(crd *object) bool {
	for id := range n.definitions {
		if kindNameOf(id.Group, id.Kind) == kindNameOf(crd.definition.Group, crd.definition.Kind) {
			return true
		}
	}
	return false
}

// isMetBy reports whether a document has an object of one of the kinds, or may have a CRD that is needed.
func (n *needs) isMetBy(d *render.Document, wanted []string) bool {
	if d.IsOneCRD() {
		return n.mayDefine(d.Text)
	}
	for object := range d.Objects(append(slices.Clip(wanted), "CustomResourceDefinition")...) {
		if kind := object.Object.Kind; slices.Contains(wanted, kind) || kind == "CustomResourceDefinition" && n.mayDefine(d.Text) {
			return true
		}
	}
	return false
}
