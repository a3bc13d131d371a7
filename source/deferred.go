package source

import (
	"context"
	"slices"

	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// Deferred is a kustomization or a chart that can be rendered later.
type Deferred struct {
	*candidate
	input  *Input
	target render.Target
}

// Unit has the name, key and path of its first unit.
func (d *Deferred) Unit() *render.Unit { return d.newUnit() }

// Inputs are all the files that it would read.
func (d *Deferred) Inputs() []*tree.File { return d.inputs() }

// RenderOnly returns its units with only the documents that keep picks.
func (d *Deferred) RenderOnly(ctx context.Context, keep func(*render.Document) bool) []*render.Unit {
	var units []*render.Unit
	switch {
	case d.plan != nil && !d.plan.IsComponent():
		units = []*render.Unit{d.newUnit()}
		units[0].Output = d.plan.BuildOnly(ctx, d.target, keep)
		// What is left out may be what the rest needs.
		if units[0].Failed() {
			units[0].Output = d.plan.Build(ctx, d.target)
		}
	default:
		units = d.render(ctx, d.input, d.target)
	}
	for _, unit := range units {
		unit.Documents = slices.DeleteFunc(unit.Documents, func(document *render.Document) bool { return !keep(document) })
	}
	return units
}
