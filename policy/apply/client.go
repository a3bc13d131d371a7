package apply

import (
	"bytes"
	"fmt"
	"slices"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// clientSide is kubectl apply.
func clientSide(m Manifest) (*apiserver.Draft, []finding.Finding) {
	if m.Object != nil && m.lacksName() {
		return nil, []finding.Finding{needsName(finding.ClientSideApply)}
	}
	if tooLarge := annotationSize(m); tooLarge != nil {
		return nil, tooLarge
	}
	if m.Existing != nil {
		return threeWayMerge(m)
	}
	var content map[string]any
	if !bytes.Contains(m.JSON, []byte(":null")) || utiljson.Unmarshal(m.JSON, &content) != nil {
		return m.Draft, nil
	}
	dropNulls(content)
	return m.Kind.Decode(manifest.Content{JSON: apiserver.Encode(content)}), nil
}

// dropNulls does what kubectl apply does before it creates an object.
func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if inner == nil {
				delete(value, key)
			}
			dropNulls(inner)
		}
	case []any:
		for _, inner := range value {
			dropNulls(inner)
		}
	}
}

// annotationSize refuses an object whose annotations are too large once kubectl has added its copy of the whole object.
func annotationSize(m Manifest) []finding.Finding {
	const mostGrowth = 7 // a byte counts as six in the copy, and once more in its own annotation
	if m.Object == nil || len(m.JSON)*mostGrowth < apivalidation.TotalAnnotationSizeLimitB {
		return nil
	}
	var content map[string]any
	if utiljson.Unmarshal(m.JSON, &content) != nil {
		return nil
	}
	size, annotations := len(corev1.LastAppliedConfigAnnotation), map[string]string{}
	for key, value := range m.meta().GetAnnotations() {
		if key != corev1.LastAppliedConfigAnnotation {
			size, annotations[key] = size+len(key)+len(value), value
		}
	}
	if metadata, ok := content["metadata"].(map[string]any); ok {
		metadata["annotations"] = annotations
		if m.Namespace != "" {
			metadata["namespace"] = m.Namespace
		}
	}
	size += len(apiserver.Encode(content)) + len("\n")
	if size <= apivalidation.TotalAnnotationSizeLimitB {
		return nil
	}
	return []finding.Finding{finding.ApplySize.New("metadata.name",
		"client-side kubectl apply keeps a copy of the object in an annotation, which makes the annotations %d bytes, and the limit is %d",
		size, apivalidation.TotalAnnotationSizeLimitB).WithHelp()}
}

// threeWayMerge is kubectl's patch, applied by the server: strategic for built-in kinds, else a JSON merge.
func threeWayMerge(m Manifest) (*apiserver.Draft, []finding.Finding) {
	if m.isUnchanged() && !m.MayRepeat && m.Existing.Kind == m.Kind {
		return m.Kind.Decode(manifest.Content{JSON: m.current()}), nil
	}
	if tooLong := longMergedList(m); tooLong != nil {
		return nil, tooLong
	}
	merged, err := mergedJSON(m)
	if err != nil {
		return nil, []finding.Finding{finding.APIServer.New("", "kubectl apply cannot merge this into the previous object: %v", withoutValues(err, m.Kind))}
	}
	next := m.Kind.Decode(manifest.Content{JSON: merged})
	if !next.Sound() {
		return nil, next.Findings
	}
	// A patch for a list item that the live object lacks leaves its directives behind as fields.
	isUnknown := func(f finding.Finding) bool { return f.Rule == finding.UnknownField }
	if i := slices.IndexFunc(next.Findings, isUnknown); i >= 0 && m.Kind.Custom == nil {
		return nil, []finding.Finding{finding.APIServer.New(next.Findings[i].Field, "the patch that kubectl apply sends is refused: %s", next.Findings[i].Message)}
	}
	if m.Kind.Custom != nil {
		return next, nil
	}
	return next, lostItems(m.JSON, merged)
}

func mergedJSON(m Manifest) ([]byte, error) {
	current := m.current()
	if m.Kind.Custom != nil {
		patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(m.Existing.applied, m.JSON, current)
		if err != nil {
			return nil, err
		}
		return jsonpatch.MergePatch(current, patch)
	}
	fields, err := strategicpatch.NewPatchMetaFromStruct(m.Object)
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(m.Existing.applied, m.JSON, current, fields, true)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(current, patch, fields)
}

// withoutValues replaces a merge error, which prints whole maps, when they are a Secret's.
func withoutValues(err error, k *apiserver.Kind) error {
	if k.Is("Secret") {
		return fmt.Errorf("the two versions of this %s do not fit together", k.Kind)
	}
	return err
}

// lostItems warns of each item that the manifest has, and that the merge has dropped. The patch
// tells items apart by one key alone, such as a port's number.
func lostItems(written, merged []byte) []finding.Finding {
	var found []finding.Finding
	var compare func(path finding.Path, written, merged *manifest.Node)
	compare = func(path finding.Path, written, merged *manifest.Node) {
		for name, value := range written.All() {
			kept := merged.Child(name)
			if written.Kind == manifest.List {
				kept = counterpart(value, merged, kept)
			}
			if written.Kind == manifest.List && kept == nil && value.Kind == manifest.Map {
				found = append(found, finding.ClientSideApply.New(path.Key(name), "client-side apply would lose this item, since it merges the list by one key that two items share").
					WithHint("Use server-side apply, or kubectl replace, for this change."))
			} else if value.IsCollection() && kept != nil {
				compare(path.Step(name), value, kept)
			}
		}
	}
	compare("", parse(written), parse(merged))
	return found
}

// counterpart returns the item of a merged list that has all of an item's scalars, or nil. It tries likely first.
func counterpart(item, list, likely *manifest.Node) *manifest.Node {
	matches := func(candidate *manifest.Node) bool {
		for name, value := range item.All() {
			if value.IsScalar() && candidate.Child(name).Scalar("") != value.Value {
				return false
			}
		}
		return candidate != nil
	}
	if matches(likely) {
		return likely
	}
	for _, candidate := range list.All() {
		if matches(candidate) {
			return candidate
		}
	}
	return nil
}

// parse reads JSON that has been within the limits before.
func parse(data []byte) *manifest.Node { return manifest.ParseValue(data, manifest.NoLimits).Root }
