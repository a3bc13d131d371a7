package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/edit"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/qos"
	"github.com/kubevet/kubevet/policy/vpa"
)

// entry is one result in the making.
type entry struct {
	// errorList and warningList are the findings that are listed. The counts include those that are not.
	errorList, warningList         []api.Finding
	errors, warnings, ignored, old int
	// faults are the errors of a chart's object, also those that are old.
	faults []finding.Finding

	skip finding.Skip
	// isNoGap is set when a skip leaves nothing unchecked that the caller wanted checked.
	isNoGap  bool
	isUpdate bool

	qos             *qos.Explanation
	autoscaler      *vpa.Object
	autoscalerPlace finding.Place
	ranges          []vpa.Range
}

func (e *entry) ignore(reason string) {
	e.skip, e.isNoGap = finding.Ignored.Because("%s", reason), true
}

// record takes findings on an object into its entry, each with its place.
func (r *run) record(op *opening, o *object, found []finding.Finding) error {
	if len(found) == 0 {
		return nil
	}
	t, err := r.newTracer(op, o)
	if err != nil {
		return err
	}
	found = t.excuse(inOrder(finding.Distinct(found)))
	o.asUnusedPatch(found)
	r.softenForDeployer(o, found)
	found = o.entry.dropIgnored(found, o.unit().folder.IgnoreRules, o.listed(IgnoreAnnotation))
	if r.isBase {
		o.oldFindings.add(t.parsed, found)
		return nil
	}
	for _, f := range found {
		if o.unit().isChart() && !f.Warning && len(o.entry.faults) < r.limits.Findings {
			t.mask.Finding(&f, t.parsed.Locate(&f))
			o.entry.faults = append(o.entry.faults, f)
		}
	}
	for _, f := range o.entry.dropOld(found, r.excusesOf(o), t.parsed) {
		r.list(&o.entry, f, t.trace)
	}
	return nil
}

// recordPlaced takes in findings that belong to no object of the input, and have their places.
func (r *run) recordPlaced(e *entry, u *unit, found []finding.Finding) {
	found = e.dropIgnored(slices.Clone(found), u.folder.IgnoreRules, nil)
	for _, f := range e.dropOld(found, u.excuses, nil) {
		r.list(e, f, func(f finding.Finding) (finding.Finding, *edit.Fix) {
			if u.rendered != nil {
				u.rendered.Secrets.Finding(&f)
			}
			return f, nil
		})
	}
}

// inOrder lists the same findings on every run. Upstream's order comes from maps in places.
func inOrder(found []finding.Finding) []finding.Finding {
	severity := map[bool]int{true: 1}
	slices.SortStableFunc(found, func(a, b finding.Finding) int {
		return cmp.Or(severity[a.Warning]-severity[b.Warning], len(a.Field)-len(b.Field), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
	})
	return found
}

func (e *entry) dropIgnored(found []finding.Finding, rules, silenced []string) []finding.Finding {
	return slices.DeleteFunc(found, func(f finding.Finding) bool {
		isSilenced := f.Warning && (slices.Contains(silenced, string(f.Rule)) || slices.Contains(silenced, "*"))
		if !isSilenced && !slices.Contains(rules, string(f.Rule)) {
			return false
		}
		e.ignored++
		if !f.Warning && f.Rule.Describe().Blocking {
			e.ignore("the ignored rule " + string(f.Rule) + " kept it from being checked")
		}
		return true
	})
}

// list counts a finding, and traces it if there is room to show it.
func (r *run) list(e *entry, f finding.Finding, trace func(finding.Finding) (finding.Finding, *edit.Fix)) {
	count, listed := &e.errors, &e.errorList
	if f.Warning {
		count, listed = &e.warnings, &e.warningList
	}
	*count++
	if len(e.errorList)+len(e.warningList) < r.limits.Findings {
		*listed = append(*listed, r.toAPI(trace(f)))
	}
}

func (w *work) toAPI(f finding.Finding, fix *edit.Fix) api.Finding {
	out := api.Finding{
		Rule: string(f.Rule), Type: string(f.Type), Field: string(f.Field), Message: f.Message, Explanation: f.Explanation,
		Source: f.Place.Source, Line: f.Place.Line, Column: f.Place.Column, EndColumn: f.Place.EndColumn,
		Hint: strings.TrimSpace(f.Hint + " " + w.advice(f.Option)),
	}
	if excerpt := f.Place.Excerpt; excerpt != nil {
		out.Excerpt = &api.Excerpt{Before: excerpt.Before, Marked: excerpt.Marked, After: excerpt.After}
	}
	for _, related := range f.Related {
		at := related.Place
		one := api.Related{Role: api.Role(related.Role), Source: at.Source, Line: at.Line, Column: at.Column, EndColumn: at.EndColumn}
		if at.Source != "" && at.String() != f.Place.String() && !slices.Contains(out.Related, one) {
			out.Related = append(out.Related, one)
		}
	}
	if fix != nil {
		out.Fix = &api.Fix{Description: fix.Description}
		for _, e := range fix.Edits {
			out.Fix.Edits = append(out.Fix.Edits, api.Edit(e))
		}
	}
	return out
}

// fitInto cuts the findings down to the first once a report's budget is used up, and returns what is left of it.
func (e *entry) fitInto(budget int) int {
	listed := len(e.errorList) + len(e.warningList)
	if listed <= max(budget, 1) {
		return budget - listed
	}
	if len(e.errorList) > 0 {
		e.errorList, e.warningList = []api.Finding{e.errorList[0]}, nil
	} else {
		e.warningList = []api.Finding{e.warningList[0]}
	}
	return budget - 1
}
