package lint

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/podspec"
)

// mostCandidates keeps the rules linear. They are skipped where more objects than this share one name, label or port.
const mostCandidates = 256

// Index finds objects by what others know of them. It never changes once it is built. A nil index is empty.
type Index struct {
	parent  *Index
	entries map[key][]*Object
}

type key struct {
	by    keyKind
	id    manifest.ID
	value string
}

type keyKind uint8

const (
	byName keyKind = iota
	byTarget
	byHostPort
	byPodLabel
	byServiceLabel
	bySelector
	byFile
	byUnknownPods
)

func named(id manifest.ID) key     { return key{by: byName, id: id} }
func targeting(id manifest.ID) key { return key{by: byTarget, id: id} }

// workloadsInFile finds the workloads that share a file and a namespace with an object.
func workloadsInFile(o *Object) key {
	return key{byFile, manifest.ID{Namespace: o.Namespace}, o.Place.Source}
}

func labelKey(by keyKind, namespace, label, value string) key {
	return key{by, manifest.ID{Namespace: namespace, Name: label}, value}
}

// With returns an index in which the objects replace those of the same name.
func (x *Index) With(objects []*Object) *Index {
	if len(objects) == 0 {
		return x
	}
	next := &Index{x, make(map[key][]*Object, 2*len(objects))}
	for _, o := range objects {
		next.addObject(o)
	}
	return next
}

func (x *Index) addObject(o *Object) {
	if o.Name != "" {
		x.add(named(o.ID), o)
	}
	switch facts := o.facts.(type) {
	case *workload:
		for _, label := range facts.labels {
			x.add(labelKey(byPodLabel, o.Namespace, label.name, label.value), o)
		}
		if o.Group == "apps" {
			x.add(workloadsInFile(o), o)
		}
		for _, port := range facts.hostPorts {
			x.add(port.key(), o)
		}
	case nil:
		if _, hasPods := podspec.TemplatePath(o.Group, o.Kind); hasPods {
			x.add(labelKey(byUnknownPods, o.Namespace, "", ""), o)
		}
	case *service:
		for label, value := range facts.labels {
			x.add(labelKey(byServiceLabel, o.Namespace, label, value), o)
		}
		for label, value := range facts.selector {
			x.add(labelKey(bySelector, o.Namespace, label, value), o)
		}
	case *horizontal:
		x.add(targeting(facts.target.in(o)), o)
	case *vertical:
		x.add(targeting(facts.target.in(o)), o)
	}
}

func (x *Index) add(k key, o *Object) {
	held := x.entries[k]
	isRepeat := len(held) > 0 && held[len(held)-1] == o
	if len(held) <= mostCandidates && !isRepeat {
		x.entries[k] = append(held, o)
	}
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
	complete = complete && len(own) <= mostCandidates
	if objects == nil {
		return own, complete
	}
	return append(objects, own...), complete
}

// all is find for rules that need every object. It returns nil if there are too many.
func (x *Index) all(k key) []*Object {
	if objects, complete := x.find(k); complete {
		return objects
	}
	return nil
}

// labelled returns the objects that have the rarest of some labels. complete is false if all are too common.
func (x *Index) labelled(by keyKind, namespace string, required map[string]string) (fewest []*Object, complete bool) {
	for label, value := range required {
		if objects, all := x.find(labelKey(by, namespace, label, value)); all && (!complete || len(objects) < len(fewest)) {
			fewest, complete = objects, true
		}
	}
	return fewest, complete
}

// knowsAllPods is false if a workload of the namespace did not decode whole, or has values that are not known.
func (x *Index) knowsAllPods(namespace string) bool {
	unknown, _ := x.find(labelKey(byUnknownPods, namespace, "", ""))
	return len(unknown) == 0
}

// selected returns the workloads whose pods match a selector, which has the required labels.
func (x *Index) selected(namespace string, required map[string]string, selector labels.Selector) []*Object {
	candidates, _ := x.labelled(byPodLabel, namespace, required)
	return slices.DeleteFunc(slices.Clone(candidates), func(o *Object) bool { return !selector.Matches(o.facts.(*workload).labels) })
}
