package apply

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

const refused = "server-side apply refuses it: "

// serverSide is an apply patch that forces its conflicts, as Flux and Argo CD send it.
func serverSide(m Manifest) (*apiserver.Draft, []finding.Finding) {
	if found := refusedMetadata(m); found != nil {
		return nil, found
	}
	// With nothing to merge into and no list to refuse, the result is the manifest. That spares most runs the schema.
	if m.Existing == nil && !m.MayRepeat && !m.keepsNull() {
		return m.Draft, nil
	}
	merged, err := applyPatch(m)
	if invalid, ok := errors.AsType[typed.ValidationErrors](err); ok {
		return nil, fromTypeErrors(invalid, m)
	} else if err != nil {
		return nil, []finding.Finding{finding.ServerSideApply.New("", refused+"%v", withoutValues(err, m.Kind))}
	}
	merged.(metav1.Object).SetManagedFields(nil)
	// Decoding it again would drop empty lists and nulls, which the server's rules get to see.
	return &apiserver.Draft{Kind: m.Kind, Object: merged, Result: decode.Result{JSON: apiserver.Encode(merged)}}, nil
}

// keepsNull reports whether the manifest is a custom resource with a null. A create drops that, and server-side apply validates it.
func (m Manifest) keepsNull() bool {
	return m.Kind.Custom != nil && bytes.Count(m.JSON, []byte(`":null`)) > bytes.Count(m.JSON, []byte(`"creationTimestamp":null`))
}

func refusedMetadata(m Manifest) []finding.Finding {
	var f finding.Finding
	switch {
	case m.Object == nil:
		return nil
	case m.lacksName():
		f = needsName(finding.ServerSideApply)
	case bytes.Contains(m.JSON, []byte(`"managedFields":[`)) && patchOf(m.JSON, m.Kind).GetManagedFields() != nil:
		f = finding.ServerSideApply.New("metadata.managedFields", refused+"metadata.managedFields must be nil").WithHint("Remove managedFields.")
	case m.meta().GetUID() != "" && m.Existing == nil:
		f = finding.ServerSideApply.New("metadata.uid", refused+"the object has a uid, and no existing object has it").WithHint("Remove uid.")
	default:
		return nil
	}
	return []finding.Finding{f}
}

func applyPatch(m Manifest) (runtime.Object, error) {
	types, err := m.Kind.TypeConverter()
	if err != nil {
		return nil, err
	}
	patch := patchOf(m.JSON, m.Kind)
	// The field manager would give the same errors, but only as text.
	if _, err := types.ObjectToTyped(patch); err != nil {
		return nil, err
	}
	objects := m.Kind.Interfaces()
	newManager := managedfields.NewDefaultFieldManager
	if m.Kind.Custom != nil {
		newManager = managedfields.NewDefaultCRDFieldManager
	}
	manager, err := newManager(types, objects.GetObjectConvertor(), objects.GetObjectDefaulter(), objects.GetObjectCreater(), m.Kind.GroupVersionKind, m.Kind.GroupVersion(), "", nil)
	if err != nil {
		return nil, err
	}
	live, err := objects.GetObjectCreater().New(m.Kind.GroupVersionKind)
	if err != nil {
		return nil, err
	}
	name := "deployer"
	if m.Existing != nil {
		managers := m.Existing.managers
		isApply := func(entry metav1.ManagedFieldsEntry) bool {
			return entry.Operation == metav1.ManagedFieldsOperationApply
		}
		if i := slices.IndexFunc(managers, isApply); i >= 0 {
			name = managers[i].Manager
		} else if first, err := manager.Apply(live, patchOf(m.Existing.applied, m.Kind), name, true); err == nil {
			managers = first.(metav1.Object).GetManagedFields()
		}
		live = m.Existing.As(m.Kind).DeepCopyObject()
		live.(metav1.Object).SetManagedFields(managers)
	}
	return manager.Apply(live, patch, name, true)
}

func patchOf(data []byte, kind *apiserver.Kind) *unstructured.Unstructured {
	patch := &unstructured.Unstructured{}
	_ = utiljson.Unmarshal(data, &patch.Object) // what is not JSON was never applied, and owns no field
	patch.SetGroupVersionKind(kind.GroupVersionKind)
	return patch
}

const undeclaredField = "field not declared in schema"

// The merge library gives the item that it refuses only in words.
var (
	repeatedItem = lazy.Regexp(`^duplicate entries for key (\[.*\])$`)
	badItem      = lazy.Regexp(`^element (\d+): `)
	mergeStep    = lazy.Regexp(`\.[^.\[]+|\[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\]`)
	mergeKey     = lazy.Regexp(`(\w*)=("(?:[^"\\]|\\.)*"|[^,\]]*)`)
)

func fromTypeErrors(errs typed.ValidationErrors, m Manifest) []finding.Finding {
	top := manifest.ParseValue(m.JSON, manifest.NoLimits).Top()
	var found []finding.Finding
	hasUnknownField := finding.HasRule(m.Findings, finding.UnknownField)
	for _, err := range errs {
		spot := top
		for _, step := range mergeStep().FindAllString(err.Path, -1) {
			if name, isField := strings.CutPrefix(step, "."); isField {
				spot = spot.Child(name)
			} else if items := itemsWithKey(spot, step); len(items) > 0 {
				spot = items[0]
			}
		}
		// The decoder has reported an unknown field more plainly.
		if hasUnknownField && err.ErrorMessage == undeclaredField {
			continue
		}
		f := finding.ServerSideApply.New(spot.Path(), refused+"%v", withoutValues(errors.New(err.ErrorMessage), m.Kind))
		if parts := repeatedItem().FindStringSubmatch(err.ErrorMessage); parts != nil {
			f = finding.ServerSideApply.New(spot.Path(), refused+"%s", err.ErrorMessage).WithHint("Keep one of the two.")
			if items := itemsWithKey(spot, parts[1]); len(items) > 1 {
				f = f.WithOtherField(items[0].Path())
				f.At = items[1].Path()
			}
		} else if parts := badItem().FindStringSubmatch(err.ErrorMessage); parts != nil {
			f.At, f.Hint = spot.Path().Key(parts[1]), "Complete this item, or remove it."
		}
		found = append(found, f)
	}
	return found
}

// itemsWithKey returns the items of a list that a step such as [name="web"], [="a"] or [2] selects.
func itemsWithKey(list manifest.Spot, step string) []manifest.Spot {
	keys := mergeKey().FindAllStringSubmatch(step, -1)
	if keys == nil {
		return []manifest.Spot{list.Child(strings.Trim(step, "[]"))}
	}
	var items []manifest.Spot
	for item := range list.Children() {
		differs := func(key []string) bool {
			wanted := key[2]
			if unquoted, err := strconv.Unquote(wanted); err == nil {
				wanted = unquoted
			}
			// A key that is not written has its default.
			written := item.Node.At(finding.Path(key[1]))
			return written != nil && written.Value != wanted
		}
		if !slices.ContainsFunc(keys, differs) {
			items = append(items, item)
		}
	}
	return items
}
