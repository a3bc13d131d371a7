package policy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/redact"
	"github.com/kubevet/kubevet/source/tree"
)

// reporter turns a run's entries into its report.
type reporter struct {
	*run
	out *api.Report
	// failsOn is what has failed the input beside errors, or "".
	failsOn api.FailOn
	totals  qosTotals
}

func (r *run) report() (*api.Report, error) {
	if err := r.checkIgnoredKinds(); err != nil {
		return nil, err
	}
	if r.isEmpty() && !r.AllowEmpty {
		return nil, ErrEmpty
	}
	p := &reporter{run: r, out: &api.Report{KubernetesVersion: versionOf(r.minor), Results: make([]api.Result, 0, len(r.documents))}}
	for _, u := range r.units {
		switch {
		case u.isLent:
		case u.rendered != nil:
			p.addRendered(u)
		default:
			p.addFile(u)
		}
	}
	for _, o := range r.removed {
		e := entry{skip: finding.Removed.Because("the change removes it"), isNoGap: true}
		if r.recordPlaced(&e, o.unit(), []finding.Finding{removal(o)}); e.warnings > 0 {
			p.add(o.unit(), o.identity(), &e, false)
		}
	}
	p.out.Summary.Unchanged, p.out.QosTotals = len(r.Unrendered), p.totals.list()
	p.decide()
	return p.out, nil
}

// isEmpty reports whether the input has nothing but comments, as when the command that makes it has failed.
func (r *run) isEmpty() bool {
	hasContent := func(u *unit) bool {
		return u.file == nil || u.file.Skip != "" || u.file.PartOf != "" || len(u.documents) > 0
	}
	if slices.ContainsFunc(r.units, hasContent) || len(r.Unrendered) > 0 {
		return false
	}
	return r.tree == nil || !slices.ContainsFunc(r.tree.Opened(), func(f *tree.File) bool { return tree.MayBeManifest(f.Path) && !f.IsEmpty() })
}

// checkIgnoredKinds refuses a slip for a built-in kind, unless the input has a custom resource of that very name.
func (r *run) checkIgnoredKinds() error {
	checked := map[string]bool{}
	for _, u := range r.units {
		for _, name := range u.folder.IgnoreKinds {
			if checked[name] {
				continue
			}
			checked[name] = true
			meant := misspeltKind(name)
			for o := range r.objects {
				if meant == "" || isKind(&o.Content, name) {
					meant = ""
					break
				}
			}
			if meant != "" {
				return badInput("there is no kind %q to ignore. Did you mean %q?", name, meant)
			}
		}
	}
	return nil
}

func (p *reporter) addFile(u *unit) {
	file := u.file
	if len(u.documents) > 0 {
		p.addObjects(u)
		return
	}
	e := entry{skip: finding.NotManifest.Because("%s", cmp.Or(file.Skip, "the file holds no documents")), isNoGap: u.isIgnored()}
	if file.PartOf != "" {
		e.skip = finding.NotManifest.Because("a part of a chart or a kustomization, which is checked by what it renders").WithOption(finding.Folder, file.PartOf)
	}
	if !u.isWalked() {
		p.add(u, api.Result{Source: file.Name, Line: 1}, &e, false)
	}
}

func (p *reporter) addRendered(u *unit) {
	p.out.Summary.Units++
	for _, resolved := range u.rendered.Resolved {
		if one := (api.Resolved{Source: resolved.Source, Version: resolved.Version}); !slices.Contains(p.out.Resolved, one) {
			p.out.Resolved = append(p.out.Resolved, one)
		}
	}
	for _, problem := range u.rendered.Problems {
		e := entry{skip: problem.Skip}
		e.skip.Reason = u.rendered.Secrets.Withhold(e.skip.Reason)
		if u.isIgnored() || MatchesPath(u.folder.IgnorePaths, problem.Place.Source) {
			e.ignore("its path is ignored")
		} else {
			p.recordPlaced(&e, u, problem.Findings)
		}
		p.add(u, api.Result{Source: problem.Place.Source, Line: problem.Place.Line}, &e, true)
	}
	p.excuseDefaults(u)
	p.addUnitFindings(u)
	p.addObjects(u)
}

// addUnitFindings puts the warnings about a unit's sources on its first object. An error gets a result of its own.
func (p *reporter) addUnitFindings(u *unit) {
	for _, f := range u.rendered.Findings {
		if u.isIgnored() || MatchesPath(u.folder.IgnorePaths, f.Place.Source) {
			continue
		}
		if f.Warning && len(u.documents) > 0 && len(u.documents[0].objects) > 0 {
			p.recordPlaced(&u.documents[0].objects[0].entry, u, []finding.Finding{f})
			continue
		}
		e := entry{skip: finding.NotManifest.Because("the finding is about the unit, and no object"), isNoGap: true}
		if p.recordPlaced(&e, u, []finding.Finding{f}); e.errors+e.warnings > 0 {
			p.add(u, api.Result{Source: f.Place.Source, Line: f.Place.Line}, &e, false)
		} else {
			p.out.Summary.Ignored, p.out.Summary.Old = p.out.Summary.Ignored+e.ignored, p.out.Summary.Old+e.old
		}
	}
}

func (p *reporter) addObjects(u *unit) {
	for o := range u.objects {
		if u.isWalked() && (o.entry.skip.Code == finding.NotManifest || !o.isManifest()) {
			continue
		}
		e, result := &o.entry, o.identity()
		e.skip = cmp.Or(e.skip, o.unfinished())
		result.Update, result.VPA = e.isUpdate, rangesToAPI(e.ranges)
		if e.qos != nil {
			p.explain(e, &result)
		}
		if p.Options.Rendered && u.rendered != nil {
			result.Rendered = p.renderedText(o.document)
		}
		p.add(u, result, e, o.unreadable)
	}
}

func (o *object) identity() api.Result {
	place := o.place()
	result := api.Result{Source: place.Source, Line: place.Line, APIVersion: o.APIVersion, Kind: o.Kind, Namespace: o.shownNamespace, Name: o.shownName}
	if o.unit().file != nil {
		result.Template = o.document.Template
	}
	return result
}

func (p *reporter) renderedText(d *document) string {
	text := d.Text
	if json.Valid(text) {
		text, _ = yaml.JSONToYAML(text) // it is valid
	}
	return d.unit.rendered.Secrets.Withhold(redact.File(text, p.limits.Limits))
}

// add settles a result's status, and counts it.
func (p *reporter) add(u *unit, result api.Result, e *entry, isUnreadable bool) {
	byPlace := func(a, b api.Finding) int {
		return cmp.Or(strings.Compare(a.Source, b.Source), a.Line-b.Line, a.Column-b.Column)
	}
	slices.SortStableFunc(e.errorList, byPlace)
	slices.SortStableFunc(e.warningList, byPlace)
	result.Unit, result.Errors, result.Warnings = u.name(), orEmpty(e.errorList), orEmpty(e.warningList)
	// Flux may have put a Secret's value into a name.
	if u.rendered != nil {
		withhold := u.rendered.Secrets.Withhold
		result.Unit, result.Name, result.Namespace = withhold(result.Unit), withhold(result.Name), withhold(result.Namespace)
	}
	result.Omitted = e.errors + e.warnings - len(e.errorList) - len(e.warningList)
	if own := u.folder.ownMinor; own != 0 && own != p.minor {
		result.Versions = []string{versionOf(own)}
	}
	switch {
	case e.errors > 0 && isUnreadable:
		result.Status = api.StatusUnreadable
	case e.errors > 0:
		result.Status = api.StatusInvalid
	case e.skip.IsSet():
		result.Status, result.Skip, result.Ignored = api.StatusSkipped, api.SkipCode(e.skip.Code), e.isNoGap
		result.Reason, result.Hint = e.skip.Reason, p.advice(e.skip.Option)
	default:
		result.Status = api.StatusValid
	}
	p.out.Results = append(p.out.Results, result)

	summary := &p.out.Summary
	countResult(summary, &result)
	summary.Errors, summary.Warnings = summary.Errors+e.errors, summary.Warnings+e.warnings
	summary.Ignored, summary.Old = summary.Ignored+e.ignored, summary.Old+e.old
	if e.warnings > 0 && slices.Contains(u.folder.FailOn, api.FailOnWarning) {
		p.failsOn = api.FailOnWarning
	}
	if result.Status == api.StatusSkipped && !result.Ignored && slices.Contains(u.folder.FailOn, api.FailOnSkipped) {
		p.failsOn = cmp.Or(p.failsOn, api.FailOnSkipped)
	}
}

func countResult(summary *api.Summary, result *api.Result) {
	summary.Objects++
	switch result.Status {
	case api.StatusValid:
		summary.Valid++
	case api.StatusInvalid:
		summary.Invalid++
	case api.StatusUnreadable:
		summary.Unreadable++
	case api.StatusSkipped:
		summary.Skipped++
		if summary.SkippedBy == nil {
			summary.SkippedBy = map[string]int{}
		}
		summary.SkippedBy[string(result.Skip)]++
	}
}

func (p *reporter) decide() {
	report, summary := p.out, p.out.Summary
	hasErrors := summary.Invalid+summary.Unreadable > 0
	hasOldErrors := summary.SkippedBy[string(finding.OldErrors)] > 0
	report.Valid = !hasErrors && !hasOldErrors && summary.Valid > 0
	switch nothingChecked := summary.Valid+summary.Unchanged == 0 && !hasOldErrors; {
	case hasErrors:
	case nothingChecked && !p.AllowEmpty:
		report.Failure = strings.TrimSpace("Failed: nothing was checked. " + p.advice(finding.Option{Name: finding.AllowEmpty}))
	case p.failsOn != "":
		cause := map[api.FailOn]string{api.FailOnWarning: "there are warnings", api.FailOnSkipped: "something was skipped"}[p.failsOn]
		report.Failure = strings.TrimSpace(fmt.Sprintf("Failed: %s. %s", cause, p.advice(finding.Option{Name: finding.FailOn, Value: string(p.failsOn)})))
	default:
		report.Passed = true
	}
}

// orEmpty makes a list that JSON writes as [].
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
