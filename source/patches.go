package source

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// warnOfUnmatchedPatches gives the warning to the first unit that has the patch, if it matches nothing in any.
func warnOfUnmatchedPatches(ctx context.Context, r *Rendered) {
	settled := map[string]bool{}
	// A deployer's patch may have been handed on by its parent, and is then known only by where it is written.
	var handedOn []render.Field
	for _, unit := range r.Units {
		isUnfinished := !unit.IsChart && slices.ContainsFunc(unit.Inputs, isYetToBeWritten)
		for _, target := range unit.Targets {
			if target.Matched || isUnfinished {
				settled[target.Key], handedOn = true, append(handedOn, target.Field)
			}
		}
	}
	var settledPlaces map[string]bool
	for _, unit := range r.Units {
		for _, target := range unit.Targets {
			if settled[target.Key] {
				continue
			}
			settled[target.Key] = true
			if settledPlaces == nil {
				settledPlaces = placesOf(ctx, handedOn)
			}
			at := target.Field.Where(ctx)
			if place := at.Spot.Place().String(); !settledPlaces[place] && !r.mayHaveTarget(at.File) {
				settledPlaces[place] = true
				f := finding.UnmatchedPatch.New("", "the patch's target, %s, matches no object", describeTarget(target.Field)).WithHelp()
				unit.Findings = append(unit.Findings, at.Give(f))
			}
		}
	}
}

// isYetToBeWritten holds for a file of resources that has none, as Flux's own files have until bootstrap.
func isYetToBeWritten(file *tree.File) bool { return tree.MayBeManifest(file.Path) && file.IsEmpty() }

func placesOf(ctx context.Context, fields []render.Field) map[string]bool {
	places := map[string]bool{}
	for _, field := range fields {
		places[field.Where(ctx).Spot.Place().String()] = true
	}
	return places
}

// mayHaveTarget reports whether the patch's file cannot be edited, or is also read by a unit whose objects are not known.
func (r *Rendered) mayHaveTarget(file *tree.File) bool {
	isPutOff := func(d *Deferred) bool { return slices.Contains(d.Inputs(), file) }
	hasNoObjects := func(u *render.Unit) bool {
		return len(u.Problems) > 0 && len(u.Documents) == 0 && slices.Contains(u.Inputs, file)
	}
	return file.Tree.Foreign || slices.ContainsFunc(r.Unrendered, isPutOff) || slices.ContainsFunc(r.Units, hasNoObjects)
}

func describeTarget(target render.Field) string {
	var parts []string
	for field := range target.Items() {
		parts = append(parts, fmt.Sprintf("%s %s", field.Name(), field.String("")))
	}
	return strings.Join(parts, " and ")
}
