package flux

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/source/render"
)

// dependenciesOf yields each entry of dependsOn, with the object that it names.
func dependenciesOf(d render.Deployment) iter.Seq2[render.Field, reference] {
	return func(yield func(render.Field, reference) bool) {
		for dependency := range d.Spec("dependsOn").Items() {
			ref := referenceIn(dependency, d.Namespace())
			ref.kind = d.Object.Kind
			if !yield(dependency, ref) {
				return
			}
		}
	}
}

// Cycles reports each cycle of dependsOn once, at the entry that closes it. Flux would wait for ever.
func (c *Cluster) Cycles(ctx context.Context) {
	byName := map[reference]render.Deployment{}
	for _, d := range c.all {
		byName[referenceTo(d)] = d
	}
	done := map[reference]bool{}
	var visit func(ref reference, chain []reference)
	visit = func(ref reference, chain []reference) {
		d, exists := byName[ref]
		if !exists || done[ref] {
			return
		}
		chain = append(chain, ref)
		for dependency, next := range dependenciesOf(d) {
			start := slices.Index(chain, next)
			if start < 0 {
				visit(next, chain)
				continue
			}
			var names []string
			for _, member := range append(slices.Clone(chain[start:]), next) {
				names = append(names, member.name)
			}
			cycle := render.Errorf("dependsOn forms a cycle, so none of these is ever applied: %s", strings.Join(names, " needs "))
			d.Parent.Fail(dependency.At("name").Where(ctx), cycle)
		}
		done[ref] = true
	}
	for _, d := range c.all {
		visit(referenceTo(d), nil)
	}
}
