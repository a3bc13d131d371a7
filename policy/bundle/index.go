package bundle

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubevet/kubevet/policy/cluster"
	"github.com/kubevet/kubevet/policy/finding"
)

// mostCandidates keeps the checks linear. A lookup that finds more proves nothing.
const mostCandidates = 256

// Index finds objects by what others know of them. It never changes once it is built.
type Index struct {
	parent  *Index
	entries map[key][]*Object
}

type key struct {
	by    string
	id    cluster.ID
	value string
}

func named(id cluster.ID) key     { return key{by: "name", id: id} }
func targeting(id cluster.ID) key { return key{by: "target", id: id} }
func labelled(namespace, label, value string) key {
	return key{"label", cluster.ID{Namespace: namespace, Name: label}, value}
}

// With returns an index in which the objects replace those of the same name. A nil index is empty.
func (x *Index) With(objects []*Object) *Index {
	if len(objects) == 0 {
		return x
	}
	next := &Index{x, make(map[key][]*Object, 2*len(objects))}
	add := func(k key, o *Object) {
		if held := next.entries[k]; len(held) <= mostCandidates && (len(held) == 0 || held[len(held)-1] != o) {
			next.entries[k] = append(held, o)
		}
	}
	for _, o := range objects {
		if o.Name != "" {
			add(named(o.ID), o)
		}
		switch facts := o.facts.(type) {
		case *workload:
			for _, label := range facts.labels {
				add(labelled(o.Namespace, label[0], label[1]), o)
			}
			for _, port := range facts.hostPorts {
				add(port.key(), o)
			}
		case *horizontal:
			add(targeting(o.target(facts.apiVersion, facts.kind, facts.name)), o)
		case *vertical:
			add(targeting(facts.target(o)), o)
		}
	}
	return next
}

// find returns the objects in order, the context's first. complete is false if there are too many.
func (x *Index) find(k key) (objects []*Object, complete bool) {
	if x == nil {
		return nil, true
	}
	inherited, complete := x.parent.find(k)
	for _, o := range inherited {
		if x.entries[named(o.ID)] == nil {
			objects = append(objects, o)
		}
	}
	own := x.entries[k]
	if objects == nil {
		return own, complete && len(own) <= mostCandidates
	}
	return append(objects, own...), complete && len(own) <= mostCandidates
}

// all is find for checks that need every object. It returns nil if there are too many.
func (x *Index) all(k key) []*Object {
	if objects, complete := x.find(k); complete {
		return objects
	}
	return nil
}

// selected returns the workloads whose pods have the labels, and match the selector if there is one.
func (x *Index) selected(namespace string, required map[string]string, selector labels.Selector) []*Object {
	var fewest []*Object
	found := false
	for label, value := range required {
		if objects, complete := x.find(labelled(namespace, label, value)); complete && (!found || len(objects) < len(fewest)) {
			fewest, found = objects, true
		}
	}
	return slices.DeleteFunc(slices.Clone(fewest), func(o *Object) bool { return !selector.Matches(o.facts.(*workload).labels) })
}

// Check returns the warnings about one of the index's own objects.
func (x *Index) Check(o *Object, c *cluster.Cluster) []finding.Finding {
	var found []finding.Finding
	if same := x.entries[named(o.ID)]; len(same) > 1 && same[0] != o {
		found = append(found, warn(finding.DuplicateObject, "metadata.name", "%s is defined again here", same[0]))
	}
	switch facts := o.facts.(type) {
	case *workload:
		return slices.Concat(found, x.hostPortConflicts(o, facts), x.missingKeys(o, facts))
	case *service:
		return append(found, x.missingTargetPorts(o, facts)...)
	case *ingress:
		return append(found, x.missingServicePorts(o, facts)...)
	case *budget:
		return append(found, x.blockedEvictions(o, facts)...)
	case *vertical:
		return slices.Concat(found, x.rivals(o, facts), x.missingContainers(o, facts), outsideLimits(o, facts, c))
	}
	return found
}

func warn(rule *finding.Rule, path, format string, args ...any) finding.Finding {
	return rule.New(path, format, args...).WithHint("%s", rule.Help)
}
