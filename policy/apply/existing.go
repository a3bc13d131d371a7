package apply

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Existing is an object as it stands in a cluster.
type Existing struct {
	*apiserver.Object
	// applied is what was last applied. Fields that it has, and the new object lacks, are removed.
	applied []byte
	// written is the previous version as it was given.
	written []byte
	// managers are the owners of its fields, if it was exported with them.
	managers []metav1.ManagedFieldsEntry
	exported bool
}

// NewExisting takes a previous version of an object, from git or from a cluster. create must take
// a request through the server. It returns nil if no cluster could have stored the object.
func NewExisting(previous *apiserver.Draft, namespace string, create func(*apiserver.Request) []finding.Finding) *Existing {
	if !previous.Sound() {
		return nil
	}
	previous = withSortedKeys(previous)
	written := previous.Object.(metav1.Object)
	e := &Existing{applied: previous.JSON, written: previous.JSON, managers: written.GetManagedFields()}
	uid := written.GetUID()
	e.exported = uid != "" || written.GetResourceVersion() != ""
	if e.exported {
		e.applied = []byte(written.GetAnnotations()[corev1.LastAppliedConfigAnnotation])
	}
	request, _ := previous.Receive(namespace, nil)
	if request == nil {
		return nil
	}
	request.UID, request.Repeats = uid, true
	// What exists may have passed older rules, as when a CRD has been tightened since.
	if finding.HasErrors(create(request)) && !e.exported && previous.Kind.Custom == nil {
		return nil
	}
	e.Object = withStatus(request.Object, previous.JSON)
	if e.Object == nil {
		return nil
	}
	e.Meta().SetResourceVersion("1")
	return e
}

func (m Manifest) meta() metav1.Object { return m.Object.(metav1.Object) }

// isUnchanged reports whether the manifest is the very one that was last applied.
func (m Manifest) isUnchanged() bool {
	return m.Existing != nil && !m.Existing.exported && bytes.Equal(m.Existing.applied, m.JSON)
}

// current is the existing object as JSON, in the manifest's version.
func (m Manifest) current() []byte { return apiserver.Encode(m.Existing.As(m.Kind)) }

// withSortedKeys spells raw JSON as kubectl and a merge do, for the kinds whose immutable fields
// hold some: the server compares it byte for byte.
func withSortedKeys(d *apiserver.Draft) *apiserver.Draft {
	var content map[string]any
	if d.Kind.Group != "resource.k8s.io" && !d.Kind.Is("ControllerRevision") || utiljson.Unmarshal(d.JSON, &content) != nil {
		return d
	}
	if sorted := d.Kind.Decode(manifest.Content{JSON: apiserver.Encode(content)}); sorted.Sound() {
		return sorted
	}
	return d
}

// withStatus gives a created object the status that a create drops.
func withStatus(created *apiserver.Object, written []byte) *apiserver.Object {
	status := statusPatch(created, written)
	if status == nil {
		return created
	}
	patched, err := jsonpatch.MergePatch(apiserver.Encode(created.Versioned()), status)
	if err != nil {
		return nil
	}
	draft := created.Kind.Decode(manifest.Content{JSON: patched})
	if draft.Object == nil {
		return nil
	}
	request, _ := draft.Receive(created.Meta().GetNamespace(), created)
	if request == nil {
		return nil
	}
	return request.Object
}

func statusPatch(created *apiserver.Object, written []byte) []byte {
	var patch struct {
		Status jsontext.Value `json:"status,omitempty"`
	}
	if bytes.Contains(written, []byte(`"status"`)) && json.Unmarshal(written, &patch) == nil && len(patch.Status) > len("null") {
		return apiserver.Encode(patch)
	}
	switch object := created.Versioned().(type) {
	case *corev1.PersistentVolumeClaim:
		// A claim in git has been bound since, and only a bound claim may grow.
		patch.Status = apiserver.Encode(corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound, Capacity: object.Spec.Resources.Requests})
		return apiserver.Encode(patch)
	case *apiextensionsv1.CustomResourceDefinition:
		// A CRD's scope and kind are fixed once it is established.
		return []byte(`{"status":{"conditions":[{"type":"Established","status":"True"}]}}`)
	}
	return nil
}
