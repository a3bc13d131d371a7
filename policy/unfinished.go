package policy

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// unfinished says why an object's errors prove nothing yet, or is "". One error that no tool would mend is enough to report all.
func unfinished(origin manifest.Origin, o *manifest.Object, found []finding.Finding) string {
	if origin == manifest.Named || !finding.HasErrors(found) {
		return ""
	}
	all := func(mendable func(finding.Finding) bool) bool {
		return !slices.ContainsFunc(found, func(f finding.Finding) bool { return !f.Warning && !mendable(f) })
	}
	// A number that is still a placeholder makes errors on other fields too.
	lost := slices.ContainsFunc(found, func(f finding.Finding) bool { return f.Rule == finding.WrongType && isPlaceholder(f) })
	if o.IsTemplate() || lost || all(isPlaceholder) {
		return "a template; render it, and pipe the result to kubevet validate -"
	}
	if all(func(f finding.Finding) bool { return origin >= mendedFrom(f) }) {
		return "Kustomize may yet mend it; check what it builds: kubectl kustomize DIR | kubevet validate -"
	}
	return ""
}

func isPlaceholder(f finding.Finding) bool {
	return f.Span == nil && (strings.Contains(f.Message, "${") || strings.Contains(f.Message, "{{ "))
}

// mendedFrom is the least origin in which Kustomize could mend the error.
func mendedFrom(f finding.Finding) manifest.Origin {
	missing := f.Type == field.ErrorTypeRequired || f.Type == field.ErrorTypeNotFound
	switch {
	case slices.Contains([]*finding.Rule{finding.LimitRange, finding.PodSecurity, finding.ResourceQuota, finding.AdmissionPolicy}, f.Rule),
		missing && strings.HasSuffix(f.Field, ".namespace"):
		return manifest.Kustomized
	case f.Field == "spec.selector", strings.Contains(f.Message, "`selector` does not match"):
		return manifest.Labelled
	case missing && f.Rule != finding.TypeMeta, strings.Contains(f.Message, "$("):
		return manifest.Patched
	}
	return manifest.Patched + 1
}
