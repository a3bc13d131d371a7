// Package sanitize plans the changes that clean one object. Package edit makes them in the text.
package sanitize

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/edit"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/podspec"
)

// DefaultSteps run when none are chosen.
var DefaultSteps = []string{"tpu", "affinity", "export"}

// steps is in the order in which they run.
var steps = []struct {
	name string
	run  func(*cleaning)
}{
	{"tpu", clearTPU(func(name string) bool { return strings.HasPrefix(name, "cloud-tpus.google.com/") })},
	{"gke-tpu", clearTPU(func(name string) bool { return name == "google.com/tpu" })},
	{"affinity", moveAffinity},
	{"export", cleanExport},
	{"defaults", dropDefaults},
}

// Change is one field that is added or removed.
type Change struct {
	Step   string
	Added  bool
	Field  finding.Path
	Line   int
	Reason string
}

// cleaning is the work on one object.
type cleaning struct {
	*manifest.Node
	object *manifest.Object
	plan   *edit.Plan

	step     string
	changes  []Change
	warnings []finding.Finding
	// template leads to a pod's metadata and spec, if hasPod is set.
	template finding.Path
	hasPod   bool
	// removed lists the paths that go, in order, and isGone finds them.
	removed []finding.Path
	isGone  map[finding.Path]bool
	// left counts the entries that remain in the parents of those paths.
	left map[finding.Path]int
}

// Plan adds the changes to the plan for the object's document, and lists them.
func Plan(o *manifest.Object, plan *edit.Plan, chosen []string) ([]Change, []finding.Finding) {
	c := &cleaning{Node: o.Root, object: o, plan: plan, isGone: map[finding.Path]bool{}, left: map[finding.Path]int{}}
	c.template, c.hasPod = podspec.TemplatePath(o.Group(), o.Kind)
	for _, step := range steps {
		if slices.Contains(chosen, step.name) {
			c.step = step.name
			step.run(c)
		}
	}
	slices.SortStableFunc(c.changes, func(a, b Change) int { return a.Line - b.Line })
	return c.changes, c.warnings
}

// remove takes out a value if it is there, and with it each parent that this leaves empty.
func (c *cleaning) remove(path finding.Path, reason string) {
	if !c.Has(path) || c.isRemoved(path) {
		return
	}
	c.note(false, path, reason)
	c.plan.Remove(c.object.Path.Join(path))
	c.removed, c.isGone[path] = append(c.removed, path), true
	if parent := path.Parent(); c.count(parent, -1) == 0 && parent != "" {
		c.remove(parent, "nothing is left in it")
	}
}

func (c *cleaning) isRemoved(path finding.Path) bool {
	for ; path != "" && len(c.removed) > 0; path = path.Parent() {
		if c.isGone[path] {
			return true
		}
	}
	return false
}

// count changes the number of entries that a map or list will have, and returns it.
func (c *cleaning) count(path finding.Path, change int) int {
	left, known := c.left[path]
	if !known {
		left = c.At(path).Len()
	}
	c.left[path] = left + change
	return left + change
}

func (c *cleaning) add(parent finding.Path, key string, value []byte, reason string) error {
	if err := c.plan.Add(c.object.Path.Join(parent), key, value); err != nil {
		return err
	}
	c.note(true, parent.Step(key), reason)
	c.count(parent, 1)
	return nil
}

func (c *cleaning) note(added bool, path finding.Path, reason string) {
	spot := c.object.Top().Find(path)
	spot.OnKey = true
	c.changes = append(c.changes, Change{c.step, added, path, spot.Place().Line, reason})
}

func (c *cleaning) warn(path finding.Path, format string, args ...any) {
	c.warnings = append(c.warnings, finding.Sanitize.New(path, format, args...))
}

// items returns the paths of a list's items, or of a map's values.
func (c *cleaning) items(path finding.Path) []finding.Path {
	var items []finding.Path
	for name := range c.At(path).All() {
		items = append(items, path.Step(name))
	}
	return items
}

func (c *cleaning) containers() []finding.Path {
	spec := c.template.Child("spec")
	return append(c.items(spec.Child(podspec.InitContainers)), c.items(spec.Child(podspec.MainContainers))...)
}

// isSet reports whether a path is written with a value other than null.
func (c *cleaning) isSet(path finding.Path) bool { return c.Has(path) && !c.At(path).Is(manifest.Null) }
