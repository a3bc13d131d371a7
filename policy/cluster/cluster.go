// Package cluster holds the objects that others are judged by, and runs the admission that depends
// on them: LimitRanges, Pod Security, quotas and ValidatingAdmissionPolicies.
package cluster

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/cost"
	"github.com/kubevet/kubevet/policy/crd"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/vpa"
)

// Cluster is a set of members that never changes. The zero value is an empty cluster.
type Cluster struct {
	members []*Member
	byID    map[ID]*Member
	// byKind and byNamespace are keyed by an ID with no name. The first also has no namespace.
	byKind, byNamespace map[ID][]*Member
	definitions         map[schema.GroupKind]*Member
	// params holds each member that has been decoded as a parameter.
	params sync.Map
}

// With returns a cluster that has the members too. A later one replaces an earlier of the same ID.
func (c *Cluster) With(members []*Member) *Cluster {
	if len(members) == 0 {
		return c
	}
	next := &Cluster{byID: map[ID]*Member{}, byKind: map[ID][]*Member{}, byNamespace: map[ID][]*Member{}, definitions: map[schema.GroupKind]*Member{}}
	all := slices.Concat(c.members, members)
	for i, m := range all {
		all[i] = m.over(next.byID[m.ID])
		next.byID[m.ID] = all[i]
	}
	for _, m := range all {
		if next.byID[m.ID] != m {
			continue
		}
		next.members = append(next.members, m)
		kind, namespace := ID{Group: m.Group, Kind: m.Kind}, ID{Group: m.Group, Kind: m.Kind, Namespace: m.Namespace}
		next.byKind[kind], next.byNamespace[namespace] = append(next.byKind[kind], m), append(next.byNamespace[namespace], m)
		if m.definition != nil {
			next.definitions[m.defines] = m
		}
	}
	return next
}

// Empty reports whether the cluster has no members.
func (c *Cluster) Empty() bool { return len(c.members) == 0 }

// Kind finds the rules for an object's type. With none, it gives findings, or else the reason to skip it.
func (c *Cluster) Kind(o *manifest.Object) (kind *apiserver.Kind, found []finding.Finding, skip string) {
	if kind := apiserver.Lookup(o.APIVersion, o.Kind); kind != nil {
		return kind, nil, ""
	}
	gvk := schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)
	if m := c.definitions[gvk.GroupKind()]; m != nil {
		kind, found, err := m.definition.Kind(gvk.Version)
		if err != nil {
			f := finding.Internal.New("kind", "the object cannot be checked by %s: %v", m.name(), err)
			return nil, []finding.Finding{f.WithHint("Mend the CRD first.")}, ""
		}
		return kind, found, ""
	}
	if vpa.Is(o.APIVersion, o.Kind) {
		if o.APIVersion != vpa.APIVersion {
			return nil, vpa.OldVersion(o), ""
		}
		kind, _, err := vpa.Definition.Kind(gvk.Version)
		if err != nil {
			panic(err) // the CRD is embedded
		}
		return kind, nil, ""
	}
	if reason := apiserver.NotForServer(o); reason != "" {
		return nil, nil, reason
	}
	if found := append(apiserver.Unserved(o), c.misspeltKind(gvk)...); len(found) > 0 {
		return nil, found[:1], ""
	}
	return nil, nil, fmt.Sprintf("no CRD for %s in %s; put it in the input, or pass it with --context", gvk.Kind, gvk.Group)
}

// misspeltKind catches a kind that differs from a CRD's by letter case alone. Any other may have a CRD of its own.
func (c *Cluster) misspeltKind(gvk schema.GroupVersionKind) []finding.Finding {
	for _, known := range append(slices.Collect(maps.Keys(c.definitions)), schema.GroupKind{Group: "autoscaling.k8s.io", Kind: vpa.Kind}) {
		if known.Group == gvk.Group && strings.EqualFold(known.Kind, gvk.Kind) {
			f := finding.UnknownKind.New("kind", "%s has no kind %q", gvk.Group, gvk.Kind)
			f.Type, f.Fix.Value = field.ErrorTypeInvalid, known.Kind
			return []finding.Finding{f.WithHint("Did you mean %q?", known.Kind)}
		}
	}
	return nil
}

// Setting is what a create in the namespace depends on.
func (c *Cluster) Setting(namespace string) apiserver.Setting {
	setting := apiserver.Setting{Namespace: namespace}
	for _, m := range c.limitRanges(namespace) {
		setting.LimitRanges = append(setting.LimitRanges, m.stored.(*corev1.LimitRange))
	}
	return setting
}

// DefaultsFrom names the LimitRange whose defaults may have caused an error on a pod's field, as a clause.
func (c *Cluster) DefaultsFrom(namespace, path string) string {
	if ranges := c.limitRanges(namespace); len(ranges) > 0 && strings.Contains(path, ".resources") {
		return " with the defaults of " + ranges[0].name()
	}
	return ""
}

func (c *Cluster) limitRanges(namespace string) []*Member {
	return c.byNamespace[ID{Kind: "LimitRange", Namespace: namespace}]
}

// ContainerBounds yields each LimitRange's bounds on containers in the namespace, with its name and place.
func (c *Cluster) ContainerBounds(namespace string) iter.Seq2[string, corev1.LimitRangeItem] {
	return func(yield func(string, corev1.LimitRangeItem) bool) {
		for _, m := range c.limitRanges(namespace) {
			for _, item := range m.stored.(*corev1.LimitRange).Spec.Limits {
				if item.Type == corev1.LimitTypeContainer && !yield(m.name(), item) {
					return
				}
			}
		}
	}
}

// Refuse returns a finding if the object is a CRD or a policy that would take too long to compile.
func Refuse(object runtime.Object) []finding.Finding {
	switch object := object.(type) {
	case *v1.CustomResourceDefinition:
		return crd.Refuse(object)
	case *admissionv1.ValidatingAdmissionPolicy:
		if weigh(object).Size() > cost.LargestProgram {
			return []finding.Finding{cost.Refusal("compiling this policy")}
		}
	}
	return nil
}
