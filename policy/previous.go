package policy

import (
	"slices"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/pair"
	"github.com/kubevet/kubevet/source/render"
)

// pairWithPrevious gives each object the one that it updates.
func (r *run) pairWithPrevious() error {
	base := r.previous
	if base == nil {
		return nil
	}
	if err := inSequence(base.listUnits, base.readEverything, base.requireSound, r.readEverything); err != nil {
		return err
	}
	before, now := r.byID(base), r.byID(r)
	isEmpty := !slices.ContainsFunc(base.documents, func(d *document) bool { return slices.ContainsFunc(d.objects, (*object).isManifest) })
	if isEmpty && len(base.Units)+len(base.Unrendered) == 0 && r.Base == nil && !r.AllowEmpty {
		return badInput("the previous input holds no objects").withOption(finding.AllowEmpty, "")
	}
	kept := map[*object]bool{}
	for id, objects := range now {
		candidates := before[id]
		for i, match := range pair.Match(locationsOf(objects), locationsOf(candidates)) {
			switch o := objects[i]; match {
			case pair.None:
			case pair.Ambiguous:
				o.isAmbiguous = true
				for _, candidate := range candidates {
					kept[candidate] = true
				}
			default:
				o.previous, kept[candidates[match]] = candidates[match], true
			}
		}
	}
	r.findRemoved(kept)
	return nil
}

func (o *object) isManifest() bool { return o.skip.Code != finding.NotManifest }

// byID names the objects of either side by the CRDs of this one.
func (r *run) byID(side *run) map[manifest.ID][]*object {
	byID := map[manifest.ID][]*object{}
	for o := range side.objects {
		if o.isSendable() && o.Name != "" && !o.unit().isLent {
			id := r.idOf(o)
			byID[id] = append(byID[id], o)
		}
	}
	return byID
}

func locationsOf(objects []*object) []string {
	locations := make([]string, len(objects))
	for i, o := range objects {
		locations[i] = o.unit().location
	}
	return locations
}

// existingVersion is the object that this one would update, or nil.
func (o *object) existingVersion() *subject {
	if o.previous == nil || o.previous.template == manifest.WithActions || o.isNeverUpdated() || o.document.IsNewEachTime {
		return nil
	}
	return o.previous.subject
}

func ambiguousPrevious() finding.Finding {
	return finding.NotEvaluated.New("metadata.name", "it was judged as a create, since it is not clear which previous object of this name it updates").
		WithHint("Keep the previous objects in the same folders as the current ones, or check one folder at a time.")
}

// holdsData are the kinds whose deletion loses what no manifest can restore.
var holdsData = map[manifest.ID]string{
	{Kind: "PersistentVolumeClaim"}:                                   "its volume may be deleted with it",
	{Kind: "PersistentVolume"}:                                        "the cluster loses its record of the volume",
	{Kind: "Namespace"}:                                               "everything in it is deleted with it",
	{Group: "apps", Kind: "StatefulSet"}:                              "one of another name starts with new, empty claims",
	{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}: "every object of its kind is deleted with it",
}

// findRemoved lists the objects that hold data, and that a deployer will delete.
func (r *run) findRemoved(kept map[*object]bool) {
	now := map[string]*unit{}
	// What does not render, or cannot be read, may well have the object still.
	isUnsure := map[string]bool{}
	for _, u := range r.units {
		now[u.location] = u
		if u.rendered != nil && len(u.rendered.Problems) > 0 {
			isUnsure[u.location] = true
		}
	}
	stillDeployed := map[manifest.ID][]*object{}
	for o := range r.objects {
		isUnsure[o.unit().location] = isUnsure[o.unit().location] || o.unreadable
		if o.isSendable() && holdsData[manifest.ID{Group: o.Group(), Kind: o.Kind}] != "" {
			stillDeployed[r.idOf(o)] = append(stillDeployed[r.idOf(o)], o)
		}
	}
	anyFailed := slices.ContainsFunc(r.Units, (*render.Unit).Failed)
	for o := range r.previous.objects {
		u := o.unit()
		if kept[o] || u.isLent || !o.isSendable() || holdsData[manifest.ID{Group: o.Group(), Kind: o.Kind}] == "" || !o.isPruned() || isUnsure[u.location] {
			continue
		}
		// To delete a chart or a values file from a repository uninstalls nothing.
		isGone := now[u.location] == nil
		if isGone && (u.rendered.Deployer == render.NoDeployer || anyFailed) {
			continue
		}
		if !slices.ContainsFunc(stillDeployed[r.idOf(o)], func(other *object) bool { return other.unit().location == u.location }) {
			r.removed = append(r.removed, o)
		}
	}
}

func removal(o *object) finding.Finding {
	loss := holdsData[manifest.ID{Group: o.Group(), Kind: o.Kind}]
	f := finding.RemovesData.New("", "the change removes or renames this object, so %s will delete it: %s", o.unit().name(), loss).WithHelp()
	f.Place = o.place()
	return f
}
