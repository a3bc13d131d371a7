package apiserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/cost"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
)

// Live is an object as it stands in a cluster.
type Live struct {
	*Stored
	// applied is what was last applied. Fields that it has, and the new object lacks, are removed.
	applied []byte
}

// InVersion gives a custom resource its kind's version, as a CRD without a conversion webhook does.
func (d *Draft) InVersion() *Draft {
	if d.Object != nil {
		d.Object.GetObjectKind().SetGroupVersionKind(d.Kind.GroupVersionKind)
	}
	return d
}

// Input is the stored object as a decoder takes it.
func (s *Stored) Input() decode.Input {
	data := encode(s.Object())
	return decode.Input{JSON: data, HugeNumber: cost.HoldsHugeNumber(string(data))}
}

// Live takes the draft as an existing object. It returns nil if no cluster could have stored it.
func (d *Draft) Live(ctx context.Context, in Setting) *Live {
	if !d.Sound() {
		return nil
	}
	d = d.asSent()
	written := d.Object.(metav1.Object)
	live := &Live{applied: d.JSON}
	exported := written.GetUID() != "" || written.GetResourceVersion() != ""
	if exported {
		live.applied = []byte(written.GetAnnotations()[corev1.LastAppliedConfigAnnotation])
	}
	in.uid = written.GetUID()
	stored, found := d.create(ctx, in, &verdict{Strategy: d.Kind.Strategy, repeat: true})
	// What exists may have passed older rules, as when a CRD has been tightened since.
	if stored == nil || finding.HasErrors(found) && !exported && d.Kind.Custom == nil {
		return nil
	}
	live.Stored = stored
	if status := d.status(stored); status != nil {
		withStatus, err := jsonpatch.MergePatch(encode(stored.Object()), status)
		if err != nil {
			return nil
		}
		if live.Stored, _, _ = d.Kind.Decode(decode.Input{JSON: withStatus}).receive(in, &verdict{}); live.Stored == nil {
			return nil
		}
	}
	live.internal.(metav1.Object).SetResourceVersion("1")
	live.versioned = nil
	return live
}

// asSent spells raw JSON as kubectl and a merge do, with sorted keys, for the kinds whose
// immutable fields hold some: the server compares it byte for byte.
func (d *Draft) asSent() *Draft {
	var content map[string]any
	if d.Kind.Group != "resource.k8s.io" && d.Kind.Kind != "ControllerRevision" || utiljson.Unmarshal(d.JSON, &content) != nil {
		return d
	}
	if sorted := d.Kind.Decode(decode.Input{JSON: encode(content)}); sorted.Sound() {
		return sorted
	}
	return d
}

// status returns a merge patch with the status that a create has dropped, or nil.
func (d *Draft) status(stored *Stored) []byte {
	var written struct {
		Status jsontext.Value `json:"status,omitempty"`
	}
	if json.Unmarshal(d.JSON, &written) == nil && len(written.Status) > len("null") {
		return encode(written)
	}
	// A claim in git has been bound since, and only a bound claim may grow.
	if claim, ok := stored.Object().(*corev1.PersistentVolumeClaim); ok {
		written.Status = encode(corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound, Capacity: claim.Spec.Resources.Requests})
		return encode(written)
	}
	// A CRD's scope and kind are fixed once it is established.
	if _, ok := stored.Object().(*apiextensionsv1.CustomResourceDefinition); ok {
		return []byte(`{"status":{"conditions":[{"type":"Established","status":"True"}]}}`)
	}
	return nil
}

// Update judges the draft as `kubectl apply` would send it to the live object, or to its subresource.
func (d *Draft) Update(ctx context.Context, in Setting, live *Live, subresource api.Subresource) (*Stored, []finding.Finding) {
	k := d.Kind
	merged, err := d.mergeInto(live)
	if err != nil {
		return nil, []finding.Finding{finding.APIServer.New("", "kubectl apply cannot merge this into the previous object: %v", err)}
	}
	next := k.Decode(decode.Input{JSON: merged})
	if !next.Sound() {
		return nil, next.Findings
	}
	// A patch for a list item that the live object lacks leaves its directives behind as fields.
	if i := slices.IndexFunc(next.Findings, func(f finding.Finding) bool { return f.Rule == finding.UnknownField }); i >= 0 && k.Custom == nil {
		return nil, []finding.Finding{finding.APIServer.New(next.Findings[i].Field, "the patch that kubectl apply sends is refused: %s", next.Findings[i].Message)}
	}
	v := &verdict{Strategy: cmp.Or(k.Subresources[subresource], k.Strategy), patch: true}
	stored, object, found := next.receive(in, v)
	if stored == nil {
		return nil, found
	}
	old := live.internal.(metav1.Object)
	// A manifest with an empty resourceVersion makes the patch clear the live one.
	if object.GetResourceVersion() == "" && !v.AllowUnconditionalUpdate(ctx) {
		required := field.Invalid(field.NewPath("metadata", "resourceVersion"), 0, "must be specified for an update")
		return nil, []finding.Finding{finding.APIServer.FromErrors(field.ErrorList{required})[0].WithHint("Remove resourceVersion.")}
	}
	object.SetResourceVersion(old.GetResourceVersion())
	if old.GetUID() == someUID {
		object.SetUID(someUID)
	}
	ctx = v.recording(k.requestContext(ctx, "patch", in.Namespace, string(subresource)))
	found = allocate(ctx, stored.internal, live.internal, v)
	found = append(found, v.findings(k, rest.BeforeUpdate(v, ctx, stored.internal, live.internal))...)
	return stored, d.conclude(stored, found)
}

// mergeInto is kubectl's three-way merge: strategic for built-in kinds, else a JSON merge.
func (d *Draft) mergeInto(live *Live) ([]byte, error) {
	current := encode(live.As(d.Kind))
	if d.Kind.Custom != nil {
		patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(live.applied, d.JSON, current)
		if err != nil {
			return nil, err
		}
		return jsonpatch.MergePatch(current, patch)
	}
	fields, err := strategicpatch.NewPatchMetaFromStruct(d.Object)
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(live.applied, d.JSON, current, fields, true)
	if err != nil {
		return nil, withoutValues(err, d.Kind)
	}
	merged, err := strategicpatch.StrategicMergePatchUsingLookupPatchMeta(current, patch, fields)
	return merged, withoutValues(err, d.Kind)
}

// withoutValues replaces a merge error, which prints whole maps, when they are a Secret's.
func withoutValues(err error, k *Kind) error {
	if err != nil && k.Kind == "Secret" {
		return fmt.Errorf("the two versions of this %s do not fit together", k.Kind)
	}
	return err
}

func encode(value any) []byte {
	data, err := jsonv1.Marshal(value)
	if err != nil {
		panic(fmt.Errorf("encode a decoded %T: %w", value, err))
	}
	return data
}
