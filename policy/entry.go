package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/bundle"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/hint"
	"github.com/kubevet/kubevet/policy/manifest"
)

// IgnoreAnnotation silences an object's warnings: those of the rules that it lists, or with "*" all.
const IgnoreAnnotation = "kubevet/ignore-warnings"

// entry is one object's result in the making.
type entry struct {
	api.Result
	// These count the findings that are not listed, too.
	errors, warnings, ignored int
	// object is what the checks between objects know of it. isContext spares it their warnings.
	object    *bundle.Object
	isContext bool
	// empty is set on the result for a file with no documents.
	empty bool
}

func (e *entry) skip(reason string) { e.Status, e.Reason = api.StatusSkipped, reason }

// record places the findings, and settles the status.
func (r *run) record(e *entry, o *manifest.Object, found []finding.Finding) {
	if len(found) == 0 {
		return
	}
	silenced := strings.FieldsFunc(o.Text("metadata", "annotations", IgnoreAnnotation), func(c rune) bool { return c == ',' || c == ' ' })
	found = slices.DeleteFunc(finding.Distinct(found), func(f finding.Finding) bool {
		ignored := slices.Contains(r.IgnoreRules, f.Rule.ID) || f.Warning && (slices.Contains(silenced, f.Rule.ID) || slices.Contains(silenced, "*"))
		if ignored {
			e.ignored++
		}
		if ignored && f.Rule.Blocking && !f.Warning {
			e.skip("the ignored rule " + f.Rule.ID + " kept it from being checked")
			e.Ignored = true
		}
		return ignored
	})
	// Upstream's order comes from maps in places, and the same findings must be listed on every run.
	slices.SortStableFunc(found, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(severity(a), severity(b)), len(a.Field)-len(b.Field), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
	})
	for _, f := range found {
		list := &e.Errors
		if f.Warning {
			list = &e.Warnings
			e.warnings++
		} else {
			e.errors++
		}
		if len(e.Errors)+len(e.Warnings) >= r.limits.Findings {
			e.Omitted++
			continue
		}
		hint.Add(o, &f)
		*list = append(*list, o.Locate(f))
	}
	byPlace := func(a, b api.Finding) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }
	slices.SortStableFunc(e.Errors, byPlace)
	slices.SortStableFunc(e.Warnings, byPlace)
	if e.errors > 0 {
		e.Status, e.Reason, e.Ignored = api.StatusInvalid, "", false
		if o.Unreadable {
			e.Status = api.StatusUnreadable
		}
	}
}

func severity(f finding.Finding) int {
	if f.Warning {
		return 1
	}
	return 0
}

// fitInto cuts the findings down to the first once a report has no room, and returns the room that is left.
func (e *entry) fitInto(room int) int {
	listed := len(e.Errors) + len(e.Warnings)
	if listed <= max(room, 1) {
		return room - listed
	}
	if e.Omitted += listed - 1; len(e.Errors) > 0 {
		e.Errors, e.Warnings = []api.Finding{e.Errors[0]}, nil
	} else {
		e.Warnings = []api.Finding{e.Warnings[0]}
	}
	return room - 1
}
