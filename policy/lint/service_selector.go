package lint

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/finding"
)

// serviceSelector reports a Service that selects nothing, where a workload that no Service selects
// would match but for one label. Its pods may also be absent, or get the label while they run, so
// the workload must be plainly the one that was meant: it has the Service's name, or stands in its file.
func (x *Index) serviceSelector(o *Object, s *service) []finding.Finding {
	candidates, complete := x.labelled(byPodLabel, o.Namespace, s.selector)
	selector := labels.SelectorFromValidatedSet(s.selector)
	if s.external || !complete || slices.ContainsFunc(candidates, func(c *Object) bool { return selector.Matches(c.facts.(*workload).labels) }) {
		return nil
	}
	for _, near := range x.workloadsBeside(o) {
		pod := near.facts.(*workload)
		name, isNear := onlyMismatch(s.selector, pod.labels, near.Name == o.Name)
		if !isNear || x.isSelected(near, pod) {
			continue
		}
		f := warn(finding.ServiceSelector, finding.Path("spec.selector").Key(name), "this selects no pod: those of %s lack the label %s: %s", near, name, s.selector[name])
		if value, has := pod.labels.Lookup(name); has {
			f.Hint = "They have " + name + ": " + value + "."
		}
		return []finding.Finding{near.relate(f)}
	}
	return nil
}

func (x *Index) workloadsBeside(o *Object) []*Object {
	var beside []*Object
	for _, kind := range []string{"Deployment", "StatefulSet", "DaemonSet"} {
		beside = append(beside, x.all(named(o.sibling("apps", kind, o.Name)))...)
	}
	beside = append(beside, x.all(workloadsInFile(o))...)
	return slices.DeleteFunc(beside, func(other *Object) bool { return other.facts == nil })
}

// onlyMismatch returns the one label of a selector that the pods lack, or have nearly. A workload
// with the Service's own name needs less likeness than one that only stands in its file.
func onlyMismatch(selector map[string]string, pod podLabels, isNamesake bool) (name string, isNear bool) {
	var unmatched []string
	for name, wanted := range selector {
		if value, has := pod.Lookup(name); !has || value != wanted {
			unmatched = append(unmatched, name)
		}
	}
	if len(unmatched) != 1 || isSetAtRunTime(unmatched[0]) {
		return "", false
	}
	name = unmatched[0]
	wanted, othersMatch := selector[name], len(selector) > 1
	value, has := pod.Lookup(name)
	switch {
	case !has:
		isUnderOtherName := slices.ContainsFunc(pod, func(l label) bool { return l.value == wanted && (isNamesake || suggest.IsSlip(l.name, name)) })
		return name, othersMatch || isUnderOtherName
	case isNamesake && (strings.HasPrefix(value, wanted+"-") || strings.HasPrefix(wanted, value+"-")):
		return name, true
	case (isNamesake || othersMatch) && suggest.Closest(wanted, []string{value}) != "":
		return name, true
	}
	return name, suggest.IsSlip(wanted, value)
}

// isSetAtRunTime holds for the labels that controllers give their pods, and those by which programs mark a leader.
func isSetAtRunTime(label string) bool {
	return slices.ContainsFunc([]string{"pod-name", "pod-index", "hash", "role", "leader", "master", "primary", "active"}, func(word string) bool {
		return strings.Contains(strings.ToLower(label), word)
	})
}

func (x *Index) isSelected(o *Object, pod *workload) bool {
	for _, label := range pod.labels {
		services, complete := x.find(labelKey(bySelector, o.Namespace, label.name, label.value))
		selects := func(s *Object) bool {
			return labels.SelectorFromValidatedSet(s.facts.(*service).selector).Matches(pod.labels)
		}
		if !complete || slices.ContainsFunc(services, selects) {
			return true
		}
	}
	return false
}
