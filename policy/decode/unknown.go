package decode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/finding"
)

// Shape tells which fields may stand in a map. Go types and CRD schemas each have one.
type Shape interface {
	// Fields is sorted.
	Fields() []string
	// Field returns the shape of a field's value or of its items, or nil for a scalar.
	Field(name string) Shape
}

// Level is one of the maps around a field.
type Level struct {
	Path  finding.Path
	Shape Shape
}

// Unknown reports a field that the innermost of the levels lacks, with a guess at what was meant.
func Unknown(path finding.Path, name string, levels []Level) finding.Finding {
	f := finding.UnknownField.New(path, "unknown field %q", path)
	f.OnKey = true
	if len(levels) == 0 {
		return f
	}
	here := levels[len(levels)-1]
	f.Cause = finding.FieldSlip
	closest := suggest.Closest(name, here.Shape.Fields())
	if strings.EqualFold(closest, name) {
		f.Fix.Key = closest
		return f.WithHint("Did you mean %q? Field names are case-sensitive.", closest)
	}
	if below := findBelow(here.Shape, name, 1); below != "" {
		return f.WithHint("%q belongs under %q. Indent it there.", name, below)
	}
	if above := findAbove(levels, name, 0); above != "" {
		return f.WithHint("%q belongs in %s. Indent it less.", name, above)
	}
	if closest != "" {
		return f.WithHint("Did you mean %q?", closest)
	}
	// A Service's selector has its labels here, and any other under matchLabels.
	if slices.Contains(here.Shape.Fields(), "matchLabels") {
		return f.WithHint("A label belongs under \"matchLabels\". Indent it there.")
	}
	f.Cause = ""
	if below := findBelow(here.Shape, name, 3); below != "" {
		return f.WithHint("%q belongs under %q. Move it there.", name, below)
	}
	if beside := findAbove(levels, name, 1); beside != "" {
		return f.WithHint("%q belongs in %s. Move it there.", name, beside)
	}
	if fields := here.Shape.Fields(); len(fields) > 0 && len(fields) <= 8 {
		return f.WithHint("The fields here are %s.", strings.Join(fields, ", "))
	}
	return f
}

// findAbove returns the path of the nearest outer map that has the field, at most depth levels down.
func findAbove(levels []Level, name string, depth int) finding.Path {
	for _, level := range slices.Backward(levels[:len(levels)-1]) {
		if slices.Contains(level.Shape.Fields(), name) {
			return cmp.Or(level.Path, "the object's top level")
		}
		if below := findBelow(level.Shape, name, depth); below != "" {
			return level.Path.Join(below)
		}
	}
	return ""
}

// findBelow returns the least nested path below shape that has the field, unless several could be meant.
func findBelow(shape Shape, name string, depth int) finding.Path {
	level := []Level{{Shape: shape}}
	for range depth {
		var next []Level
		var holders []finding.Path
		for _, parent := range level {
			for _, field := range parent.Shape.Fields() {
				// Nobody writes a status, and what other containers have, containers has too.
				inner := parent.Shape.Field(field)
				if inner == nil || field == "status" || strings.HasSuffix(field, "Containers") {
					continue
				}
				path := parent.Path.Child(field)
				next = append(next, Level{path, inner})
				if slices.Contains(inner.Fields(), name) {
					holders = append(holders, path)
				}
			}
		}
		if len(holders) == 1 {
			return holders[0]
		} else if len(holders) > 1 {
			return ""
		}
		level = next
	}
	return ""
}
