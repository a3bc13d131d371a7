package apiserver

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/podspec"
)

// An echo is an error that only another error has caused. One slip should give one finding.

// mostCompared bounds the comparison of each error with each.
const mostCompared = 100

func (d *Draft) withoutEchoes(found []finding.Finding) []finding.Finding {
	if len(found) == 0 {
		return found
	}
	// A value of the wrong type is left out, so the server sees a zero in its place.
	var lost []finding.Path
	for _, f := range d.Findings {
		if f.Rule == finding.WrongType {
			lost = append(lost, f.Field)
		}
	}
	if len(lost) > mostCompared {
		return nil
	}
	found = slices.DeleteFunc(found, func(f finding.Finding) bool {
		return f.Cause == finding.RulesNotEvaluated || slices.ContainsFunc(lost, func(path finding.Path) bool { return echoesLostValue(f, path) })
	})
	if len(found) > mostCompared {
		return found
	}
	all := slices.Clone(found)
	return slices.DeleteFunc(found, func(f finding.Finding) bool {
		return slices.ContainsFunc(all, func(other finding.Finding) bool { return d.echoes(f, other) })
	})
}

func echoesLostValue(f finding.Finding, lost finding.Path) bool {
	switch {
	case f.Type == field.ErrorTypeRequired, f.Type == field.ErrorTypeNotFound, lost.Within(f.Path()), f.Path().Within(lost):
		return true
	case f.Cause == finding.RequestAboveLimit:
		return lost == f.Path().Parent().Child("limits").Key(f.Details[0])
	case f.Cause == finding.SelectorMismatch, f.Cause == finding.EmptySelector:
		return slices.Contains(lost.Steps(), "labels") || slices.Contains(lost.Steps(), "selector")
	}
	return false
}

func (d *Draft) echoes(f, other finding.Finding) bool {
	switch f.Cause {
	case finding.SelectorMismatch:
		// A template with no labels is a fault of its own.
		template, hasPod := podspec.Of(d.Object)
		return other.Type == field.ErrorTypeRequired && other.Field == "spec.selector" && hasPod && len(template.Meta.Labels) > 0
	case finding.EmptySelector:
		// Its labels are there, in a field that was not read.
		return slices.ContainsFunc(d.Findings, func(unread finding.Finding) bool { return unread.Field.Within(f.Field) })
	case finding.InvalidSelector:
		return other.Field != f.Field && other.Field.Within(f.Field)
	case finding.SchemaAlternative:
		return other.Cause != finding.SchemaAlternative && other.Path().Within(f.Path())
	case finding.SchemaFormat:
		return other.Cause == finding.SchemaType && other.Path() == f.Path()
	case finding.SchemaType:
		if other.Cause == finding.UnsupportedValue {
			return other.Path() == f.Path()
		}
		// A field that takes an integer or a string is also put to each type alone.
		return other.Cause == finding.SchemaType && other.Path() == f.Path() && len(other.Details[0]) > len(f.Details[0])
	}
	return false
}
