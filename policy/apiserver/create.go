package apiserver

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/kubevet/kubevet/policy/finding"
)

// Fixed values keep reports the same from run to run.
const someUID = "00000000-0000-4000-8000-000000000000"

var someTime = metav1.NewTime(time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC))

// Setting is what a create or update depends on, beside the object.
type Setting struct {
	// Namespace is the one that the request goes to. It is "" for a cluster-scoped kind.
	Namespace string
	// LimitRanges fill in a pod's requests and limits.
	LimitRanges []*corev1.LimitRange

	// uid is kept by an object that already exists.
	uid types.UID
}

// Stored is an object as the server would store it.
type Stored struct {
	Kind                *Kind
	internal, versioned runtime.Object
}

// Object returns the object in its kind's version.
func (s *Stored) Object() runtime.Object {
	if s.versioned == nil {
		s.versioned = s.As(s.Kind)
	}
	return s.versioned
}

// As returns the object in one of its kind's Versions.
func (s *Stored) As(kind *Kind) runtime.Object {
	object, err := kind.convert(s.internal, kind.Version)
	if err != nil {
		panic(fmt.Errorf("convert a stored %s: %w", kind.Kind, err))
	}
	return object
}

// Create judges the draft as a create, and takes over its memory. It returns the object as far as
// the server got with it, which may be nil when there are errors.
func (d *Draft) Create(ctx context.Context, in Setting) (*Stored, []finding.Finding) {
	return d.create(ctx, in, &verdict{Strategy: d.Kind.Strategy})
}

func (d *Draft) create(ctx context.Context, in Setting, v *verdict) (*Stored, []finding.Finding) {
	k := d.Kind
	stored, object, found := d.receive(in, v)
	if stored == nil {
		return nil, found
	}
	rest.WipeObjectMetaSystemFields(object)
	object.SetUID(cmp.Or(in.uid, someUID))
	object.SetCreationTimestamp(someTime)
	// kubectl clears this before a create.
	object.SetResourceVersion("")
	if object.GetName() == "" && object.GetGenerateName() != "" {
		object.SetName(generatedName(k.Strategy, object.GetGenerateName()))
	}
	ctx = v.recording(k.requestContext(ctx, "create", in.Namespace, ""))
	admitDefaults(stored.internal, in)
	found = allocate(ctx, stored.internal, nil, v)
	found = append(found, v.findings(k, rest.BeforeCreate(v, ctx, stored.internal))...)
	if !finding.HasErrors(found) {
		found = append(found, admit(ctx, k, stored.internal)...)
	}
	return stored, d.conclude(stored, found)
}

// receive does what the server's handler does before it calls the registry.
func (d *Draft) receive(in Setting, v *verdict) (*Stored, metav1.Object, []finding.Finding) {
	internal, err := d.Kind.convert(d.Object, runtime.APIVersionInternal)
	if err != nil {
		return nil, nil, []finding.Finding{d.Kind.rule().New("", "%v", err)}
	}
	object, err := meta.Accessor(internal)
	if err != nil {
		panic(err) // every Kind has metadata
	}
	object.SetNamespace(in.Namespace)
	// The field manager writes these anew.
	object.SetManagedFields(nil)
	dedupOwners(object, v)
	return &Stored{Kind: d.Kind, internal: internal}, object, nil
}

func (d *Draft) conclude(stored *Stored, found []finding.Finding) []finding.Finding {
	for i := range found {
		found[i].At = cmp.Or(found[i].At, d.writtenPath(found[i]))
	}
	if d.Kind.Deprecation != "" {
		found = append(found, finding.APIServerWarning.New("apiVersion", "%s", d.Kind.Deprecation))
	}
	return append(d.withoutEchoes(found), d.dropped(stored)...)
}

// generatedName has the length of a generated name, without the randomness.
func generatedName(strategy Strategy, prefix string) string {
	const suffix = "xxxxx"
	name := strategy.GenerateName(prefix)
	if name == prefix || name == "" {
		return name
	}
	return name[:len(name)-len(suffix)] + suffix
}
