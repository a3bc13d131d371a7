package apiserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	jsonv1 "github.com/go-json-experiment/json/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/warning"

	"github.com/kubevet/kubevet/policy/finding"
)

// Fixed values keep reports the same from run to run.
const (
	someUID = "00000000-0000-4000-8000-000000000000"
	// GeneratedSuffix stands for the random end of a generated name.
	GeneratedSuffix = "xxxxx"
)

var someTime = metav1.NewTime(time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC))

// Object is an object inside the server, in the form that its plugins and rules work on.
type Object struct {
	Kind     *Kind
	internal runtime.Object
}

// Meta is the object's metadata.
func (o *Object) Meta() metav1.Object { return o.internal.(metav1.Object) }

// Versioned returns the object in its kind's version. It shares the object's memory where it can.
func (o *Object) Versioned() runtime.Object { return o.As(o.Kind) }

// As returns the object in the version of another kind of the same resource.
func (o *Object) As(kind *Kind) runtime.Object {
	object, err := kind.convert(o.internal, kind.Version)
	if err != nil {
		panic(fmt.Errorf("convert a stored %s: %w", kind.Kind, err))
	}
	return object
}

func (k *Kind) convert(object runtime.Object, version string) (runtime.Object, error) {
	if k.Custom != nil {
		return object, nil
	}
	return scheme.UnsafeConvertToVersion(object, schema.GroupVersion{Group: k.Group, Version: version})
}

// Request is a create or an update on its way through the server.
type Request struct {
	Object *Object
	// Old is nil for a create.
	Old         *Object
	Subresource string
	// UID is kept by a create that stands for an object which exists already.
	UID types.UID
	// Repeats is set when the declarative rules and the warnings have been applied before, as to a pod's template.
	Repeats bool

	warnings []string
}

// Receive does what the server's handler does before admission. It takes over the draft's memory.
// The namespace is "" for a cluster-scoped kind, and old is nil for a create.
func (d *Draft) Receive(namespace string, old *Object) (*Request, []finding.Finding) {
	internal, err := d.Kind.convert(d.Object, runtime.APIVersionInternal)
	if err != nil {
		return nil, []finding.Finding{d.Kind.rule().New("", "%v", err)}
	}
	r := &Request{Object: &Object{d.Kind, internal}, Old: old}
	object := r.Object.Meta()
	object.SetNamespace(namespace)
	// The field manager writes these anew.
	object.SetManagedFields(nil)
	r.dropRepeatedOwners()
	if old == nil {
		rest.WipeObjectMetaSystemFields(object)
		// kubectl clears this before a create.
		object.SetResourceVersion("")
	}
	return r, nil
}

// Operation is CREATE or UPDATE.
func (r *Request) Operation() admission.Operation {
	if r.Old == nil {
		return admission.Create
	}
	return admission.Update
}

// Attributes describes the request to an admission plugin.
func (r *Request) Attributes() admission.Attributes {
	k, object := r.Object.Kind, r.Object.Meta()
	var old, options runtime.Object = nil, &metav1.CreateOptions{}
	if r.Old != nil {
		old, options = r.Old.internal, &metav1.UpdateOptions{}
	}
	namespace := object.GetNamespace()
	if k.Is("Namespace") {
		namespace = object.GetName()
	}
	return admission.NewAttributesRecord(r.Object.internal, old, k.GroupVersionKind, namespace, object.GetName(),
		k.GroupVersionResource(), r.Subresource, r.Operation(), options, false, &user.DefaultInfo{})
}

// Validate does what the server's registry does between mutating and validating admission.
// It leaves the object as it would be stored.
func (r *Request) Validate(ctx context.Context) []finding.Finding {
	k := r.Object.Kind
	rules := &recorder{Strategy: cmp.Or(k.Subresources[r.Subresource], k.Strategy), request: r, warnings: r.warnings}
	ctx = warning.WithWarningRecorder(r.context(ctx), rules)
	if r.Old == nil {
		return r.create(ctx, rules)
	}
	return r.update(ctx, rules)
}

func (r *Request) create(ctx context.Context, rules *recorder) []finding.Finding {
	object := r.Object.Meta()
	object.SetUID(cmp.Or(r.UID, someUID))
	object.SetCreationTimestamp(someTime)
	if object.GetName() == "" && object.GetGenerateName() != "" {
		object.SetName(generatedName(rules.Strategy, object.GetGenerateName()))
	}
	found := allocate(ctx, r.Object.internal, nil, rules)
	return append(found, rules.findings(rest.BeforeCreate(rules, ctx, r.Object.internal))...)
}

func (r *Request) update(ctx context.Context, rules *recorder) []finding.Finding {
	object, old := r.Object.Meta(), r.Old.Meta()
	// A manifest with an empty resourceVersion makes the patch clear the live one.
	if object.GetResourceVersion() == "" && !rules.AllowUnconditionalUpdate(ctx) {
		required := field.Invalid(field.NewPath("metadata", "resourceVersion"), 0, "must be specified for an update")
		return []finding.Finding{FromErrors(finding.APIServer, field.ErrorList{required})[0].WithHint("Remove resourceVersion.")}
	}
	object.SetResourceVersion(old.GetResourceVersion())
	if old.GetUID() == someUID {
		object.SetUID(someUID)
	}
	found := allocate(ctx, r.Object.internal, r.Old.internal, rules)
	return append(found, rules.findings(rest.BeforeUpdate(rules, ctx, r.Object.internal, r.Old.internal))...)
}

// context holds what the server's filters would have put there. Declarative validation needs it.
func (r *Request) context(ctx context.Context) context.Context {
	k, namespace, verb := r.Object.Kind, r.Object.Meta().GetNamespace(), "create"
	if r.Old != nil {
		verb = "patch"
	}
	return request.WithRequestInfo(request.WithNamespace(ctx, namespace), &request.RequestInfo{
		IsResourceRequest: true, Verb: verb, Namespace: namespace,
		APIGroup: k.Group, APIVersion: k.Version, Resource: k.Resource, Subresource: r.Subresource,
	})
}

// generatedName has the length of a generated name, without the randomness.
func generatedName(strategy Strategy, prefix string) string {
	name := strategy.GenerateName(prefix)
	if name == prefix || name == "" {
		return name
	}
	return name[:len(name)-len(GeneratedSuffix)] + GeneratedSuffix
}

// dropRepeatedOwners mirrors dedupOwnerReferencesAndAddWarning, which the server's handlers keep to themselves.
func (r *Request) dropRepeatedOwners() {
	object := r.Object.Meta()
	owners := object.GetOwnerReferences()
	if len(owners) < 2 {
		return
	}
	var repeated []string
	seen := map[string]bool{}
	object.SetOwnerReferences(slices.DeleteFunc(owners, func(owner metav1.OwnerReference) bool {
		key := string(Encode(owner))
		if seen[key] {
			repeated = append(repeated, string(owner.UID))
			return true
		}
		seen[key] = true
		return false
	}))
	if len(repeated) == 0 {
		return
	}
	when := ""
	if r.Old != nil {
		when = " after mutating admission happens"
	}
	r.warnings = append(r.warnings, fmt.Sprintf(".metadata.ownerReferences contains duplicate entries%s; API server dedups owner references in 1.20+, "+
		"and may reject such requests as early as 1.24; please fix your requests; duplicate UID(s) observed: %v", when, strings.Join(repeated, ", ")))
}

// Encode writes a decoded value as JSON, as the server does.
func Encode(value any) []byte {
	data, err := jsonv1.Marshal(value)
	if err != nil {
		panic(fmt.Errorf("encode a decoded %T: %w", value, err))
	}
	return data
}
