// Package sanitize plans the changes that clean one object. Package manifest makes them in the text.
package sanitize

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// DefaultSteps run when none are chosen.
var DefaultSteps = []api.Step{api.StepTpu, api.StepAffinity, api.StepExport}

// steps is in the order in which they run.
var steps = []struct {
	name api.Step
	run  func(*edit)
}{
	{api.StepTpu, clearTPU(func(name string) bool { return strings.HasPrefix(name, "cloud-tpus.google.com/") })},
	{api.StepGkeTpu, clearTPU(func(name string) bool { return name == "google.com/tpu" })},
	{api.StepAffinity, moveAffinity},
	{api.StepExport, cleanExport},
	{api.StepDefaults, dropDefaults},
}

// path leads to a value. A list's items are named by their index.
type path []string

func (p path) to(names ...string) path { return append(slices.Clip(p), names...) }
func (p path) key() string             { return strings.Join(p, "\x00") }

// edit is the work on one object.
type edit struct {
	*manifest.Object
	step     api.Step
	changes  []api.Change
	warnings []finding.Finding
	// template leads to a pod's metadata and spec, if hasPod is set.
	template path
	hasPod   bool
	exported bool
	// removed has the keys of the removed paths. left counts the entries that remain in their parents.
	removed map[string]bool
	left    map[string]int
	paths   [][]string
}

// Plan notes the changes on the object's tree, and lists them.
func Plan(o *manifest.Object, chosen []api.Step) ([]api.Change, []finding.Finding) {
	e := &edit{Object: o, removed: map[string]bool{}, left: map[string]int{}}
	e.template, e.hasPod = apiserver.TemplatePath(o.APIVersion, o.Kind)
	for _, step := range steps {
		if e.step = step.name; slices.Contains(chosen, step.name) {
			step.run(e)
		}
	}
	slices.SortStableFunc(e.changes, func(a, b api.Change) int { return a.Line - b.Line })
	return e.changes, e.warnings
}

// remove takes out a value if it is there, and with it each parent that this leaves empty.
func (e *edit) remove(p path, reason string) {
	if !e.Has(p...) || e.isRemoved(p) {
		return
	}
	e.note(api.ActionRemove, p, reason)
	e.Remove(p)
	e.removed[p.key()], e.paths = true, append(e.paths, p)
	if parent := p[:len(p)-1]; e.count(parent, -1) == 0 && len(parent) > 0 {
		e.remove(parent, "nothing is left in it")
	}
}

func (e *edit) isRemoved(p path) bool {
	for i := range p {
		if len(e.removed) > 0 && e.removed[p[:i+1].key()] {
			return true
		}
	}
	return false
}

// count changes the number of entries that a map or list will have, and returns it.
func (e *edit) count(p path, change int) int {
	left, known := e.left[p.key()]
	if !known {
		left = len(e.Names(p...))
	}
	e.left[p.key()] = left + change
	return left + change
}

func (e *edit) add(p path, value []byte, reason string) error {
	if err := e.Add(p, value); err != nil {
		return err
	}
	e.note(api.ActionAdd, p, reason)
	e.count(p[:len(p)-1], 1)
	return nil
}

func (e *edit) note(action api.Action, p path, reason string) {
	e.changes = append(e.changes, api.Change{
		Step: e.step, Action: action, Kind: e.Kind, Name: e.Name, Field: spell(p), Line: e.LineOf(p...), Reason: reason,
	})
}

func (e *edit) warn(p path, format string, args ...any) {
	e.warnings = append(e.warnings, finding.Sanitize.New(spell(p), format, args...))
}

// spell writes a path as Kubernetes does: indexes, and keys that are no plain words, go in brackets.
func spell(p path) string {
	var spelled strings.Builder
	for i, name := range p {
		if _, err := strconv.Atoi(name); err == nil || strings.ContainsAny(name, "./") {
			spelled.WriteString("[" + name + "]")
		} else if i > 0 {
			spelled.WriteString("." + name)
		} else {
			spelled.WriteString(name)
		}
	}
	return spelled.String()
}

// items returns the paths of a list's items, or of a map's values.
func (e *edit) items(p path) []path {
	var items []path
	for _, name := range e.Names(p...) {
		items = append(items, p.to(name))
	}
	return items
}

func (e *edit) containers() []path {
	spec := e.template.to("spec")
	return append(e.items(spec.to("initContainers")), e.items(spec.to("containers"))...)
}
