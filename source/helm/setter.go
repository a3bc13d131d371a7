package helm

import (
	"slices"

	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

func has(n *manifest.Node, steps []string) bool {
	for _, step := range steps {
		n = n.Child(step)
	}
	return n != nil
}

func descend(field render.Field, steps []string) render.Field {
	for _, step := range steps {
		field = field.Key(step)
	}
	return field
}

// setter is the last source that sets a key of the values.
type setter struct {
	// field is zero when the caller assigned the value.
	field  render.Field
	source Values
	// assigned is the key, if an assignment sets it. One assignment can set several.
	assigned []string
	// rank is the source's position among the release's, or -1 for a chart's defaults.
	rank  int
	owner *part
}

// setterOf returns the source that wins.
func (r *rendering) setterOf(steps []string) (setter, bool) {
	if all := r.settersOf(steps); len(all) > 0 {
		return all[0], true
	}
	return setter{}, false
}

// settersOf goes through the release's values, the chart's defaults and then its subcharts', as Helm coalesces them.
func (r *rendering) settersOf(steps []string) (all []setter) {
	for _, key := range spellings(steps) {
		for rank, source := range slices.Backward(r.release.Values) {
			switch {
			case !has(source.content(), key):
			case source.Assignment != "":
				all = append(all, setter{field: source.Field, source: source, assigned: key, rank: rank})
			default:
				all = append(all, setter{field: descend(source.Field, key), source: source, rank: rank})
			}
		}
		all = append(all, r.top.defaultsOf(key)...)
	}
	return all
}

// spellings gives the keys under which a value may have been set, the strongest first: a subchart's
// global values are its parent's.
func spellings(steps []string) [][]string {
	var keys [][]string
	for i, step := range steps {
		if step != "global" {
			continue
		}
		for above := range i {
			keys = append(keys, append(steps[:above:above], steps[i:]...))
		}
		break
	}
	return append(keys, steps)
}

func (p *part) defaultsOf(steps []string) (all []setter) {
	for _, values := range slices.Backward(p.defaults) {
		if field := descend(values.Field, steps); field.Exact {
			all = append(all, setter{field: field, rank: -1, owner: p})
		}
	}
	if len(steps) > 0 && p.underKey(steps[0]) != nil {
		all = append(all, p.underKey(steps[0]).defaultsOf(steps[1:])...)
	}
	return all
}

// isChartAt reports whether a key holds all the values of the chart, or of a subchart.
func (p *part) isChartAt(steps []string) bool {
	return len(steps) == 0 || p.underKey(steps[0]) != nil && p.underKey(steps[0]).isChartAt(steps[1:])
}
