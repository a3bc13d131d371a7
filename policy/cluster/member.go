package cluster

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/crd"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Governing are words of which one is in the kind of every object that others are judged by.
var Governing = []string{"CustomResourceDefinition", "Namespace", "LimitRange", "ResourceQuota", "ValidatingAdmissionPolicy"}

// Governs reports whether other objects are judged by this one.
func Governs(o *manifest.Object) bool {
	for _, word := range Governing {
		if strings.HasPrefix(o.Kind, word) && o.JSON != nil {
			return apiserver.Lookup(o.APIVersion, o.Kind) != nil
		}
	}
	return false
}

// ID names an object within a cluster.
type ID struct{ Group, Kind, Namespace, Name string }

// Member is an object that exists in the cluster.
type Member struct {
	ID
	// Place is its file and line.
	Place string

	// stored is set on the governing kinds but CRDs, and defines is set on those.
	stored     runtime.Object
	defines    schema.GroupKind
	definition *crd.Definition
	policy     func() *policy

	// Any other object can be a policy's parameter.
	input decode.Input
	// placed is set when the object names its namespace.
	placed bool
}

// NewMember reads an object that is in the given namespace unless it names one. A governing object
// that the server would refuse, or a type that it lacks, gives findings instead. CRDs are not validated: that costs more than using them.
func NewMember(ctx context.Context, o *manifest.Object, namespace string) (*Member, []finding.Finding) {
	kind := apiserver.Lookup(o.APIVersion, o.Kind)
	m := &Member{ID: IDOf(o, kind, namespace), Place: o.Place(), placed: o.Namespace != ""}
	if kind == nil && apiserver.NotForServer(o) == "" {
		if found := apiserver.Unserved(o); found != nil {
			return nil, found
		}
	}
	switch {
	case !Governs(o):
		// A request's own policy could print a parameter, so Secrets are never kept.
		if !o.IsSecret() {
			m.input = apiserver.Input(o)
		}
	case o.Kind == "CustomResourceDefinition":
		m.defines = schema.GroupKind{Group: o.Text("spec", "group"), Kind: o.Text("spec", "names", "kind")}
		m.definition = crd.New(apiserver.Input(o))
	default:
		draft := kind.Decode(apiserver.Input(o))
		found := append(draft.Findings, Refuse(draft.Object)...)
		if finding.HasErrors(found) {
			return nil, found
		}
		stored, found := draft.Create(ctx, apiserver.Setting{Namespace: m.Namespace})
		if finding.HasErrors(found) {
			return nil, found
		}
		m.stored, m.input = stored.Object(), apiserver.Input(o)
		if definition, ok := m.stored.(*admissionv1.ValidatingAdmissionPolicy); ok {
			m.policy = sync.OnceValue(func() *policy { return compile(definition) })
		}
	}
	return m, nil
}

// IDOf names an object. Its kind is nil when that is not known, and then it counts as namespaced.
func IDOf(o *manifest.Object, kind *apiserver.Kind, namespace string) ID {
	id := ID{Kind: o.Kind, Namespace: o.Namespace, Name: o.Text("metadata", "name")}
	if group, _, grouped := strings.Cut(o.APIVersion, "/"); grouped {
		id.Group = group
	}
	if kind != nil && !kind.Namespaced() {
		id.Namespace = ""
	} else if id.Namespace == "" {
		id.Namespace = namespace
	}
	return id
}

// over returns a Namespace as it is once applied over another: labels that it was not given before stay.
func (m *Member) over(old *Member) *Member {
	namespace, ok := m.stored.(*corev1.Namespace)
	if !ok || old == nil {
		return m
	}
	before := old.stored.(*corev1.Namespace)
	var applied corev1.Namespace
	_ = json.Unmarshal([]byte(before.Annotations[corev1.LastAppliedConfigAnnotation]), &applied) // without it, kubectl removes nothing
	merged, namespace := *m, namespace.DeepCopy()
	for label, value := range before.Labels {
		_, written := namespace.Labels[label]
		if _, removed := applied.Labels[label]; !written && !removed {
			namespace.Labels[label] = value
		}
	}
	merged.stored = namespace
	return &merged
}

// name is how a finding refers to the member.
func (m *Member) name() string { return m.Kind + ` "` + m.Name + `" (` + m.Place + ")" }
