package crd

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/manifest"
)

// FromSchema takes the JSON schema that a catalog has made of one version of a CRD.
// Such a schema does not say whether its kind is namespaced.
func FromSchema(group, version, kind string, text []byte) *Definition {
	return &Definition{Content: manifest.Content{JSON: text}, IsSchema: true, Group: group, Kind: kind, Namespaced: true, Versions: []string{version}}
}

// specFromSchema makes the CRD that the schema could have come from.
func (d *Definition) specFromSchema() (*v1.CustomResourceDefinitionSpec, error) {
	var root v1.JSONSchemaProps
	var generic map[string]any
	if err := json.Unmarshal(d.Content.JSON, &generic); err != nil {
		return nil, fmt.Errorf("it is not a JSON schema: %w", err)
	}
	if generic == nil {
		return nil, errors.New("it is empty")
	}
	undoConversion(generic, false)
	restored, _ := json.Marshal(generic) // it has come from JSON
	if err := json.Unmarshal(restored, &root, decode.InOnePass); err != nil {
		return nil, fmt.Errorf("it is not a CRD's schema: %w", err)
	}
	root.Type = "object"
	for name, own := range map[string]string{"apiVersion": "string", "kind": "string", "metadata": "object"} {
		if written, has := root.Properties[name]; has && (written.Type != own || !onlyLimitsNames(written)) {
			root.Properties[name] = v1.JSONSchemaProps{Type: own}
		}
	}
	version := v1.CustomResourceDefinitionVersion{Name: d.Versions[0], Served: true, Storage: true, Schema: &v1.CustomResourceValidation{OpenAPIV3Schema: &root}}
	// Nearly every kind with a status has the subresource, so that a create drops the status.
	if _, hasStatus := root.Properties["status"]; hasStatus {
		version.Subresources = &v1.CustomResourceSubresources{Status: &v1.CustomResourceSubresourceStatus{}}
	}
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: d.Kind})
	return &v1.CustomResourceDefinitionSpec{
		Group: d.Group, Names: v1.CustomResourceDefinitionNames{Kind: d.Kind, Plural: plural.Resource},
		Scope: v1.NamespaceScoped, Versions: []v1.CustomResourceDefinitionVersion{version},
	}, nil
}

// onlyLimitsNames reports whether a schema says no more of metadata than a CRD may.
func onlyLimitsNames(s v1.JSONSchemaProps) bool {
	for name := range s.Properties {
		if name != "name" && name != "generateName" {
			return false
		}
	}
	return s.Type != "object" || len(s.Properties) > 0 && s.Description == "" && len(s.Required) == 0 && s.XPreserveUnknownFields == nil
}

// undoConversion takes out what catalogs add for kubeconform, and that no CRD may have.
// inLogic is set below allOf, anyOf, oneOf and not, where a schema only adds conditions.
func undoConversion(s map[string]any, inLogic bool) {
	// Descriptions are most of a schema's size, and nothing here shows them.
	for _, key := range []string{"description", "$schema", "id", "definitions", "x-kubernetes-group-version-kind"} {
		delete(s, key)
	}
	// A CRD prunes unknown fields in any case, and kubevet reports them.
	if s["additionalProperties"] == false || s["additionalProperties"] == true && s["properties"] != nil {
		delete(s, "additionalProperties")
	}
	if types, isList := s["type"].([]any); isList {
		others := slices.DeleteFunc(slices.Clone(types), func(t any) bool { return t == "null" })
		if delete(s, "type"); len(others) == 1 {
			s["type"], s["nullable"] = others[0], len(others) < len(types)
		}
	}
	if isIntOrString(s["oneOf"]) && !inLogic {
		delete(s, "oneOf")
		delete(s, "type")
		s["x-kubernetes-int-or-string"] = true
	}
	if s["type"] == nil && s["x-kubernetes-int-or-string"] != true && !inLogic {
		// What is left out of a schema, as behind a $ref, must not be refused.
		delete(s, "$ref")
		s["x-kubernetes-preserve-unknown-fields"] = true
	}
	if properties, ok := s["properties"].(map[string]any); ok {
		for name, property := range properties {
			if inner, isSchema := property.(map[string]any); isSchema {
				undoConversion(inner, inLogic)
			} else {
				// The converter takes a field that is named "properties" for the keyword.
				delete(properties, name)
			}
		}
	}
	for _, key := range []string{"items", "additionalProperties", "not"} {
		if inner, ok := s[key].(map[string]any); ok {
			undoConversion(inner, inLogic || key == "not")
		}
	}
	for _, key := range []string{"allOf", "anyOf", "oneOf"} {
		branches, _ := s[key].([]any)
		for _, branch := range branches {
			if inner, ok := branch.(map[string]any); ok {
				undoConversion(inner, true)
			}
		}
	}
}

func isIntOrString(branches any) bool {
	return reflect.DeepEqual(branches, []any{map[string]any{"type": "string"}, map[string]any{"type": "integer"}})
}
