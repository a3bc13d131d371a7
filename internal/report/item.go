package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/finding"
)

// item is a finding with the object that it is about, and every unit that has it.
type item struct {
	*api.Finding
	result   *api.Result
	severity api.Severity
	units    []string
}

func itemsOf(result *api.Result) (all []*item) {
	var units []string
	if result.Unit != "" {
		units = []string{result.Unit}
	}
	for i := range result.Errors {
		all = append(all, &item{&result.Errors[i], result, api.SeverityError, slices.Clip(units)})
	}
	for i := range result.Warnings {
		all = append(all, &item{&result.Warnings[i], result, api.SeverityWarning, slices.Clip(units)})
	}
	return all
}

// fault is the same for a finding in each unit that has it. The object's name is left out, since overlays change it.
type fault struct {
	source, object, rule, field, message, versions string
	line, column, objectLine                       int
	severity                                       api.Severity
}

// items lists a report's findings in order, and one that several units share only once.
func items(r *api.Report) (all []*item) {
	shared := map[fault][]*item{}
	for i := range r.Results {
		for _, it := range itemsOf(&r.Results[i]) {
			unit := it.result.Unit
			if unit == "" {
				all = append(all, it)
				continue
			}
			key := fault{it.Source, it.result.Source, it.Rule, it.Field, it.Message, strings.Join(it.Versions, ","), it.Line, it.Column, it.result.Line, it.severity}
			if it.isOfUnit() {
				key.object, key.objectLine = "", 0
			}
			// A template may make many objects of one unit at one line. Those stay apart.
			if n := slices.IndexFunc(shared[key], func(first *item) bool { return first.units[len(first.units)-1] != unit }); n >= 0 {
				shared[key][n].units = append(shared[key][n].units, unit)
			} else {
				all, shared[key] = append(all, it), append(shared[key], it)
			}
		}
	}
	return all
}

func ofSeverity(all []*item, severity api.Severity) []*item {
	return slices.DeleteFunc(slices.Clone(all), func(it *item) bool { return it.severity != severity })
}

func (it *item) isOfUnit() bool { return finding.Rule(it.Rule).IsOfUnit() }

// sentence is the finding in one line, led by its object.
func (it *item) sentence() string {
	message := finding.Sentence(finding.Path(it.Field), cmp.Or(it.Explanation, it.Message))
	if name := objectName(it.result); name != "" && !it.isOfUnit() {
		return name + ": " + message
	}
	return message
}

// note is a further line of a finding.
type note struct{ label, text string }

var roleLabels = map[api.Role]string{
	api.RoleTemplate: "through", api.RoleHelper: "through", api.RoleValues: "value at", api.RoleBase: "written at", api.RoleOverlay: "changed at",
	api.RoleVariable: "variable at", api.RoleOtherField: "other field at", api.RoleOtherObject: "other object at",
}

func (it *item) notes() (notes []note) {
	if it.Hint != "" {
		notes = append(notes, note{"hint:", it.Hint})
	}
	if it.result.Template != "" {
		notes = append(notes, note{"template:", it.result.Template})
	}
	for _, related := range it.Related {
		notes = append(notes, note{cmp.Or(roleLabels[related.Role], "see"), fmt.Sprint(related.Source, ":", related.Line)})
	}
	if len(it.units) > 0 {
		const mostUnits = 8
		notes = append(notes, note{"in", firstFew(it.units, mostUnits)})
	}
	if versions := cmp.Or(strings.Join(it.Versions, ", "), strings.Join(it.result.Versions, ", ")); versions != "" {
		notes = append(notes, note{"on Kubernetes", versions})
	}
	return notes
}

// standalone says everything in one message, for formats that have room for no more.
func (it *item) standalone() string {
	lines := []string{it.sentence()}
	for _, n := range it.notes() {
		lines = append(lines, strings.ToUpper(n.label[:1])+n.label[1:]+" "+n.text)
	}
	return strings.Join(lines, "\n")
}

func objectName(result *api.Result) string {
	if result.Name == "" {
		return result.Kind
	}
	return strings.TrimSpace(result.Kind + " " + strings.TrimPrefix(result.Namespace+"/"+result.Name, "/"))
}

func firstFew(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
