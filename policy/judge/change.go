package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// mutable are the fields that may change, of the kinds whose error names the whole spec.
var mutable = map[string][]finding.Path{
	"Pod": {
		"spec.containers[].image", "spec.initContainers[].image", "spec.activeDeadlineSeconds", "spec.tolerations",
		"spec.terminationGracePeriodSeconds", "spec.schedulingGates",
	},
	"PersistentVolumeClaim": {"spec.resources.requests", "spec.volumeAttributesClassName"},
	"PersistentVolume": {
		"spec.capacity", "spec.accessModes", "spec.claimRef", "spec.persistentVolumeReclaimPolicy", "spec.storageClassName", "spec.mountOptions",
		"spec.volumeAttributesClassName", "spec.nodeAffinity", "spec.volumeMode",
	},
}

// explainChange says what changed below an immutable field, and points at the first such value.
func explainChange(f *finding.Finding, r *apiserver.Request, isSecret bool) {
	kind := r.Object.Kind
	read := func(object *apiserver.Object) *manifest.Node {
		return manifest.ParseValue(apiserver.Encode(object.As(kind)), manifest.NoLimits).Root.At(f.Path())
	}
	changes := differences(f.Path(), read(r.Old), read(r.Object))
	if f.Path() == "spec" && kind.Custom == nil {
		changes = slices.DeleteFunc(changes, func(c change) bool { return slices.ContainsFunc(mutable[kind.Kind], c.path.WithoutIndexes().Within) })
	}
	if len(changes) == 0 || f.Cause == finding.QoSChange {
		return
	}
	const mostNamed = 3
	var parts []string
	for _, c := range changes[:min(len(changes), mostNamed)] {
		parts = append(parts, c.describe(f.Path(), isSecret))
	}
	if more := len(changes) - mostNamed; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	f.Explanation = "cannot be changed once the object exists: " + strings.Join(parts, "; ")
	f.At, f.Value = changes[0].path, ""
}

// change is one value that differs. old or now is nil where the value is absent.
type change struct {
	path     finding.Path
	old, now *manifest.Node
}

func differences(path finding.Path, old, now *manifest.Node) []change {
	if !old.IsCollection() || !now.Is(old.Kind) {
		if string(old.JSON()) == string(now.JSON()) {
			return nil
		}
		return []change{{path, old, now}}
	}
	// Items with names are paired by them, so that one more item is one change.
	byName := hasNames(old) && hasNames(now)
	keyOf := func(step string, value *manifest.Node) string {
		if byName {
			return nameOf(value)
		}
		return step
	}
	unpaired := map[string]*manifest.Node{}
	for step, value := range old.All() {
		unpaired[keyOf(step, value)] = value
	}
	var changes []change
	for step, value := range now.All() {
		changes = append(changes, differences(path.Step(step), unpaired[keyOf(step, value)], value)...)
		delete(unpaired, keyOf(step, value))
	}
	for step, value := range old.All() {
		if key := keyOf(step, value); unpaired[key] != nil && byName {
			changes = append(changes, change{path.Key(key), value, nil})
		} else if unpaired[key] != nil {
			changes = append(changes, change{path.Step(step), value, nil})
		}
	}
	if byName && len(changes) == 0 && string(old.JSON()) != string(now.JSON()) {
		return []change{{path, old, now}}
	}
	return changes
}

func nameOf(item *manifest.Node) string { return cmp.Or(item.Text("name"), item.Text("metadata.name")) }

// hasNames reports whether a value is a list whose items each have a name of their own.
func hasNames(list *manifest.Node) bool {
	seen := map[string]bool{"": true}
	for _, item := range list.All() {
		if seen[nameOf(item)] {
			return false
		}
		seen[nameOf(item)] = true
	}
	return list.Is(manifest.List)
}

func (c change) describe(within finding.Path, isSecret bool) string {
	name := "it"
	if below, _ := c.path.Below(within); below != "" {
		name = string(below)
	}
	show := func(n *manifest.Node) string {
		const longest = 60
		text := []rune(string(n.JSON()))
		switch {
		case n == nil, n.Is(manifest.Null):
			return "not set"
		case len(text) > longest:
			return string(text[:longest]) + "…"
		}
		return string(text)
	}
	if isSecret && c.path != "type" && c.path != "immutable" {
		return name + " differs"
	}
	return fmt.Sprintf("%s was %s, and is now %s", name, show(c.old), show(c.now))
}
