package lint

import (
	"slices"

	"github.com/kubevet/kubevet/policy/finding"
)

// hookOrder reports a pre-install hook that waits for ever, since Helm waits for it before it makes what it needs.
func (x *Index) hookOrder(o *Object, w *workload) []finding.Finding {
	// Helm waits only for Jobs and Pods.
	if !o.Hook.PreInstall || o.Kind != "Job" && o.Kind != "Pod" {
		return nil
	}
	isThereInTime := func(needed *Object) bool {
		return needed.Release != o.Release || needed.Hook.PreInstall && needed.Hook.Weight <= o.Hook.Weight
	}
	var found []finding.Finding
	for _, ref := range w.references {
		needed := x.all(named(o.sibling("", ref.kind, ref.name)))
		if !ref.optional && len(needed) > 0 && !slices.ContainsFunc(needed, isThereInTime) {
			found = append(found, needed[0].relate(warn(finding.HookOrder, ref.path, "this pre-install hook needs %s, which the chart makes only after it", needed[0])))
		}
	}
	return found
}
