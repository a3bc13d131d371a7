package policy

import (
	"bytes"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/render"
)

var (
	hasPlaceholders = finding.Placeholder.Because("it has placeholders that some other tool fills in")
	hasUnknowns     = finding.UnknownValue.Because("it depends on a value that only the cluster has")
	lacksChanges    = finding.UnknownValue.Because("a patch or a plugin that was left out may change it")
	lacksDependency = finding.NotPulled.Because("it takes a value from a dependency that is not at hand").WithOption(finding.Pull, "")
)

// unfinished says why the object may not be what the cluster gets. It is zero for one that is.
func (o *object) unfinished() finding.Skip {
	switch {
	case o.template != manifest.AsWritten:
		return hasPlaceholders
	case o.document.Unknown == render.MissingChanges:
		return lacksChanges
	case o.document.Unknown != render.AllKnown:
		return hasUnknowns
	}
	return finding.Skip{}
}

// mayHavePlaceholders holds for the files of a walk and for bare units, which are often passed through envsubst.
func (d *document) mayHavePlaceholders() bool {
	u := d.unit
	return (u.isWalked() || u.isBare() || d.Unknown != render.AllKnown) && bytes.ContainsRune(d.Text, '{')
}

// isBare reports whether the unit is a chart or an overlay that no deployer in the input applies.
func (u *unit) isBare() bool { return u.rendered != nil && u.rendered.Deployer == render.NoDeployer }

// excuse drops the findings that prove nothing, since their value is yet to be filled in.
func (t *tracer) excuse(found []finding.Finding) []finding.Finding {
	o := t.object
	o.allowDuplicateKeys(found)
	found = t.excuseDependency(found)
	if d := o.document; !d.mayHavePlaceholders() && d.Unknown == render.AllKnown {
		return found
	}
	return slices.DeleteFunc(found, func(f finding.Finding) bool {
		if !t.isExcused(f) {
			return false
		}
		// A warning changes no verdict, so neither does its loss.
		if !f.Warning {
			o.entry.skip = hasPlaceholders
			if skip := o.unfinished(); skip.IsSet() {
				o.entry.skip = skip
			}
			// It proves nothing about other objects either.
			o.facts = nil
		}
		return true
	})
}

// allowDuplicateKeys makes warnings of those in a template's output, of which Helm and Argo CD keep the last.
// Flux passes a release through Kustomize, which refuses them.
func (o *object) allowDuplicateKeys(found []finding.Finding) {
	if !o.unit().isChart() || o.unit().deployer() == render.FluxHelmRelease {
		return
	}
	for i, f := range found {
		if f.Rule == finding.DuplicateKey {
			found[i].Warning, found[i].Hint = true, "Helm keeps only this one, and Flux and Kustomize refuse the object. Remove one of the two."
		}
	}
}

// excuseDependency drops the findings on fields that a chart takes from a dependency which is not at hand.
func (t *tracer) excuseDependency(found []finding.Finding) []finding.Finding {
	o := t.object
	if !o.document.LacksDependency {
		return found
	}
	return slices.DeleteFunc(found, func(f finding.Finding) bool {
		spot := t.parsed.Locate(&f)
		needsAbsent := t.follow(spot, render.Query{}).NeedsAbsent
		if needsAbsent && !f.Warning {
			o.entry.skip, o.facts = lacksDependency, nil
		}
		return needsAbsent
	})
}

func (t *tracer) isExcused(f finding.Finding) bool {
	o, spot := t.object, t.parsed.Locate(&f)
	switch {
	case o.template == manifest.WithActions && (!spot.Exact || spot.Node.IsCollection() && !spot.OnKey || spot.Node.Is(manifest.Null)):
		// The lines that were left out may add or remove any field.
		return true
	case f.Span != nil:
		return false
	case o.document.Unknown.ReachesAnyField() && !t.follow(spot, render.Query{}).Known:
		return true
	case !o.document.mayHavePlaceholders():
		return false
	}
	var written string
	if spot.HasFaultyKey(&f) {
		written = spot.Key.Name()
	} else if spot.Node.IsScalar() {
		written = spot.Node.Value
	}
	// What a chart leaves of {{ }} has missed its tpl, and no later tool fills it in.
	if o.unit().isChart() && o.document.Unknown == render.AllKnown && !strings.Contains(written+f.Value, "${") {
		return false
	}
	// Text around a placeholder stays text, and a change to it stays a change, whatever is filled in.
	if f.Cause == finding.NeedsCollection || f.Cause.IsForbiddenChange() || !spot.Exact && spot.Node.IsScalar() {
		return manifest.IsPlaceholder(written)
	}
	return manifest.HasPlaceholder(written) || manifest.HasPlaceholder(f.Value)
}

// asUnusedPatch skips an invalid file that was meant as a patch, and makes warnings of its errors.
func (o *object) asUnusedPatch(found []finding.Finding) {
	file := o.unit().file
	if file == nil || file.IsPatch == nil || o.unreadable || !finding.HasErrors(found) || !file.IsPatch(o.Kind, o.Name) {
		return
	}
	o.entry.skip, o.facts = finding.Unused.Because("it looks like a patch, and no kustomization lists it"), nil
	for i := range found {
		found[i].Warning = true
	}
}

// excuseDefaults skips the objects of a chart's defaults that fail only where each of its values files mends them.
func (r *run) excuseDefaults(u *unit) {
	// One that was not rendered has no faults, and yet mends nothing.
	variants := slices.DeleteFunc(u.variants(r), func(v *unit) bool { return v.rendered.IsExcused() })
	if len(variants) == 0 || slices.ContainsFunc(variants, func(v *unit) bool { return v.rendered.Failed() }) {
		return
	}
	type fault struct {
		source string
		rule   finding.Rule
		field  finding.Path
	}
	remaining := map[fault]bool{}
	for _, variant := range variants {
		for o := range variant.objects {
			for _, f := range o.entry.faults {
				remaining[fault{o.place().Source, f.Rule, f.Field.WithoutIndexes()}] = true
			}
		}
	}
	for o := range u.objects {
		if slices.ContainsFunc(o.entry.faults, func(f finding.Finding) bool {
			return remaining[fault{o.place().Source, f.Rule, f.Field.WithoutIndexes()}]
		}) {
			return
		}
	}
	for o := range u.objects {
		if len(o.entry.faults) > 0 {
			o.entry = entry{skip: helm.NeedsValues(o.entry.faults[0])}
		}
	}
}

func (u *unit) objects(yield func(*object) bool) {
	for _, d := range u.documents {
		for _, o := range d.objects {
			if !yield(o) {
				return
			}
		}
	}
}
