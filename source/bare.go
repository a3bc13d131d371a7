package source

import (
	"context"
	"path"
	"slices"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

func (c *candidate) newUnit() *render.Unit {
	return &render.Unit{Name: c.file.Tree.NameOf(c.folder), Key: path.Dir(location(c.file.Found)), Path: c.folder}
}

// render returns the candidate's units, as no deployer would change them.
func (c *candidate) render(ctx context.Context, in *Input, target render.Target) []*render.Unit {
	unit := c.newUnit()
	switch {
	case c.plan != nil && c.plan.IsComponent():
		unit.Inputs = c.inputs()
		unit.Skip(render.AtLine(c.file.File, 1), finding.Unused.Because("a Component that nothing in the input uses"))
		return []*render.Unit{unit}
	case c.plan != nil:
		unit.Output = c.plan.Build(ctx, target)
		return []*render.Unit{unit}
	case c.chart.IsLibrary():
		return nil
	}
	unit.IsChart, unit.Prunes = true, true
	release := helm.Release{Target: target, IsStored: true}
	if chosen := in.options.Release; chosen.IsSet() && c.isNamed() {
		release.Name, release.MayLackValues = chosen.Name, len(chosen.Values)+len(chosen.Set) == 0
		c.renderRelease(ctx, in, unit, release, chosen.Values, chosen.Set)
		return []*render.Unit{unit}
	}
	for _, file := range c.valuesFiles {
		variant, name := new(*unit), tree.Below(file.Path, c.folder)
		variant.Name, variant.Key, variant.Path, variant.Variants = unit.Name+" with "+name, path.Join(unit.Key, name), file.Path, nil
		unit.Variants = append(unit.Variants, variant)
	}
	units := append([]*render.Unit{unit}, unit.Variants...)
	wasTried := make([]bool, len(c.valuesFiles))
	// Rendering reports its failures in the units.
	_ = parallel.Each(ctx, len(units), func(i int) error {
		release := release
		if i == 0 {
			release.MayLackValues = true
			c.renderRelease(ctx, in, unit, release, nil, nil)
		} else {
			wasTried[i-1] = c.renderVariant(ctx, in, units[i], release, c.valuesFiles[i-1])
		}
		return nil
	})
	rendersWithEach := slices.Contains(wasTried, true) && !slices.ContainsFunc(unit.Variants, func(variant *render.Unit) bool { return variant.Failed() })
	if unit.Failed() && rendersWithEach {
		unit.Excuse(helm.NeedsValues)
	}
	return units
}

// renderVariant renders the chart with one of its values files. It reports false for a template whose values cannot be told.
func (c *candidate) renderVariant(ctx context.Context, in *Input, unit *render.Unit, release helm.Release, file *tree.File) (wasTried bool) {
	release.MayHavePlaceholders = true
	c.renderRelease(ctx, in, unit, release, []*tree.File{file}, nil)
	if !unit.Failed() || !in.isTemplate(file) {
		return true
	}
	// Helm cannot read the file as it stands. A trial shows the failures that its placeholders do not cause.
	var trial render.Output
	values, isWhole := helm.ValuesOfTemplate(ctx, in.session.Documents(file), &trial)
	if isWhole && !trial.Failed() {
		release.Values = values
		trial.Add(c.chart.Render(ctx, release))
	}
	if trial.Failed() {
		unit.Problems, unit.Secrets = trial.Problems, trial.Secrets
	} else {
		unit.Excuse(func(finding.Finding) finding.Skip { return helm.HasPlaceholders })
	}
	return isWhole
}

func (c *candidate) renderRelease(ctx context.Context, in *Input, unit *render.Unit, release helm.Release, files []*tree.File, assignments []string) {
	for _, file := range files {
		release.Values = append(release.Values, helm.ValuesOf(ctx, in.session, file, &unit.Output)...)
	}
	for _, assignment := range assignments {
		release.Values = append(release.Values, helm.Values{Assignment: assignment})
	}
	if !unit.Failed() {
		unit.Add(c.chart.Render(ctx, release))
	}
}
