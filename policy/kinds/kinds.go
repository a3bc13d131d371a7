// Package kinds is the one lookup from an object's apiVersion and kind to its rules.
package kinds

import (
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/crd"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/vpa"
)

// Definition is a CRD, and where it is from.
type Definition struct {
	*crd.Definition
	Place finding.Place
	// Catalog names the one that it is from, if any. The cluster may then run another version of it.
	Catalog string
}

// addOn is a kind that is not built in, and that kubevet knows without being given its CRD.
type addOn struct {
	is         func(*manifest.Content) bool
	definition func() *crd.Definition
	webhook    apiserver.Webhook
	// unserved explains a version that the CRD lacks.
	unserved func(*manifest.Content) []finding.Finding
}

var addOns = []addOn{newAddOn(vpa.CRD, vpa.Is, vpa.Webhook, vpa.OldVersion)}

func newAddOn(text []byte, is func(*manifest.Content) bool, webhook apiserver.Webhook, unserved func(*manifest.Content) []finding.Finding) addOn {
	definition := sync.OnceValue(func() *crd.Definition { return crd.New(manifest.ParseValue(text, manifest.DefaultLimits).Objects[0]) })
	return addOn{is, definition, webhook, unserved}
}

// Found is what a lookup gives. One of its fields is set, apart from Webhook.
type Found struct {
	Kind *apiserver.Kind
	// Webhook is the admission webhook that is installed with the kind, if there is one.
	Webhook  apiserver.Webhook
	Findings []finding.Finding
	Skip     finding.Skip
}

// Find looks for an object's kind among the built-in ones, then in the definition that the caller
// has for it, which may be nil, and then among the add-ons.
func Find(object *manifest.Content, given *Definition) Found {
	if kind := apiserver.Lookup(object.APIVersion, object.Kind); kind != nil {
		return Found{Kind: kind}
	}
	known := addOnFor(object)
	var found Found
	switch {
	case given != nil:
		found = inDefinition(object, given)
	case known == nil:
		return unknown(object)
	case known.is(object) && !known.definition().Serves(object):
		return Found{Findings: known.unserved(object)}
	default:
		found = inDefinition(object, &Definition{Definition: known.definition()})
	}
	if known != nil {
		found.Webhook = known.webhook
	}
	return found
}

// addOnFor also finds the add-on whose kind is written in the wrong case.
func addOnFor(object *manifest.Content) *addOn {
	for i, candidate := range addOns {
		if candidate.is(object) || strings.HasSuffix(object.Group(), ".k8s.io") && defines(candidate.definition(), object) {
			return &addOns[i]
		}
	}
	return nil
}

func defines(definition *crd.Definition, object *manifest.Content) bool {
	return definition.Group == object.Group() && strings.EqualFold(definition.Kind, object.Kind)
}

// Version is the last part of an object's apiVersion.
func Version(object *manifest.Content) string {
	return schema.FromAPIVersionAndKind(object.APIVersion, object.Kind).Version
}

func inDefinition(object *manifest.Content, d *Definition) Found {
	if d.Kind != object.Kind {
		f := finding.UnknownKind.New("kind", "%s has no kind %q", d.Group, object.Kind)
		f.Type, f.Fix.Value = field.ErrorTypeInvalid, d.Kind
		return Found{Findings: []finding.Finding{f.WithHint("Did you mean %q?", d.Kind)}}
	}
	kind, findings, err := d.Version(Version(object))
	switch {
	case err == nil:
		return Found{Kind: kind, Findings: findings}
	case d.Catalog != "":
		return Found{Skip: finding.NoSchema.Because("the catalog's schema for %s cannot be used: %v", d.Kind, err).WithOption(finding.Context, "its CRD")}
	}
	f := finding.Internal.New("kind", "the object cannot be checked by CustomResourceDefinition %q: %v", d.Content.Name, err)
	return Found{Findings: []finding.Finding{f.WithHint("Mend the CRD first.").WithRelated(finding.OtherObject, d.Place)}}
}

func unknown(object *manifest.Content) Found {
	if skip := notForServer(object); skip.IsSet() {
		return Found{Skip: skip}
	}
	if f, isFault := unserved(object); isFault {
		return Found{Findings: []finding.Finding{f}}
	}
	return Found{Skip: finding.NoSchema.Because("no CRD for %s in %s", object.Kind, object.Group()).WithOption(finding.Schema, "")}
}

// builtInScopes has each built-in kind of any supported version, and whether it is namespaced.
var builtInScopes = sync.OnceValue(func() map[schema.GroupKind]bool {
	scopes := map[schema.GroupKind]bool{}
	for _, kind := range apiserver.BuiltIns() {
		scopes[kind.GroupKind()] = kind.Namespaced()
	}
	return scopes
})

// IsBuiltIn reports whether some supported version has a built-in kind of the object's group and name.
func IsBuiltIn(object *manifest.Content) bool {
	_, known := builtInScopes()[schema.GroupKind{Group: object.Group(), Kind: object.Kind}]
	return known
}

// MayBeCustom reports whether only a CRD could define the object's kind.
func MayBeCustom(object *manifest.Content) bool {
	return strings.Contains(object.Group(), ".") && !apiserver.IsBuiltInGroup(object.Group()) && !notForServer(object).IsSet()
}

// IsAddOn reports whether the object's kind is known without a CRD, though it is not built in.
func IsAddOn(object *manifest.Content) bool { return addOnFor(object) != nil }

// Namespaced reports whether the object lives in a namespace. One of an unknown kind does.
func Namespaced(object *manifest.Content, given *Definition) bool {
	if namespaced, known := builtInScopes()[schema.GroupKind{Group: object.Group(), Kind: object.Kind}]; known {
		return namespaced
	}
	return given == nil || given.Namespaced
}

// withCEL are the built-in kinds whose validation compiles the CEL expressions or patterns in them.
var withCEL = []string{
	"CustomResourceDefinition", "ValidatingAdmissionPolicy", "MutatingAdmissionPolicy", "ValidatingWebhookConfiguration",
	"MutatingWebhookConfiguration", "DeviceClass", "DeviceTaintRule", "ResourceClaim", "ResourceClaimTemplate",
}

// HoldsCEL reports whether the object is of a built-in kind that carries programs.
func HoldsCEL(object *manifest.Content) bool {
	return slices.Contains(withCEL, object.Kind) && IsBuiltIn(object)
}
