package crd

import (
	"bytes"
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// resource is one version of a custom resource. It implements apiserver.Custom.
type resource struct {
	structural   *schema.Structural
	versions     []string
	keepsUnknown bool
	// embeds is set if the schema has an embedded resource, with metadata of its own.
	embeds bool
}

func embedsResource(s *schema.Structural) (embeds bool) {
	visitor := schema.Visitor{Structural: func(inner *schema.Structural) (hasChanged bool) {
		embeds = embeds || inner.XEmbeddedResource
		return false
	}}
	visitor.Visit(s)
	return embeds
}

func (r *resource) Versions() []string { return r.versions }

func (r *resource) Default(content map[string]any) { defaulting.Default(content, r.structural) }

func (r *resource) Schema() *spec.Schema { return r.structural.ToKubeOpenAPI() }

func (r *resource) IsInStringMap(path finding.Path) bool {
	for s := r.structural; s != nil; {
		name, rest := path.Cut()
		property, isProperty := s.Properties[name]
		switch {
		case isProperty:
			s = &property
		case s.Items != nil:
			s = s.Items
		case s.AdditionalProperties == nil || s.AdditionalProperties.Structural == nil:
			return false
		case s.AdditionalProperties.Structural.Type == "string":
			return true
		default:
			s = s.AdditionalProperties.Structural
		}
		if rest == "" {
			break
		}
		path = rest
	}
	return false
}

var metadataDecoder decode.Decoder

// Decode follows unstructuredSchemaCoercer and unstructuredDefaulter, which the server keeps to itself.
func (r *resource) Decode(in manifest.Content) (runtime.Object, decode.Result) {
	content, metadata := decode.Generic(in.JSON)
	var typed struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
	}
	result := metadataDecoder.Into(&typed, manifest.Content{JSON: metadata, Secret: in.Secret})
	result.JSON = in.JSON

	var unknown []string
	if !r.keepsUnknown {
		unknown = pruning.PruneWithOptions(content, r.structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	}
	// Each of these steps walks the whole object, so those that can find nothing are left out.
	if !r.keepsUnknown && bytes.Contains(in.JSON, []byte("null")) {
		defaulting.PruneNonNullableNullsWithoutDefaults(content, r.structural)
	}
	var err *field.Error
	var embedded []string
	if r.embeds {
		err, embedded = objectmeta.CoerceWithOptions(nil, content, r.structural, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	}
	for i, path := range append(unknown, embedded...) {
		result.Findings = append(result.Findings, r.unknown(finding.Path(path), i < decode.MostHints))
	}
	if err != nil {
		result.Findings = append(result.Findings, apiserver.FromErrors(finding.WrongType, field.ErrorList{err})...)
		return nil, result
	}
	if err := objectmeta.SetObjectMeta(content, &typed.Metadata); err != nil {
		result.Findings = append(result.Findings, finding.WrongType.New("metadata", "%v", err))
		return nil, result
	}
	r.Default(content)
	return &unstructured.Unstructured{Object: content}, result
}

// unknown follows a pruned path through the schema, to find the maps around the field.
func (r *resource) unknown(path finding.Path, hint bool) finding.Finding {
	if !hint {
		return decode.Unknown(path, "", nil)
	}
	levels := []decode.Level{{Shape: shape{r.structural}}}
	var walked finding.Path
	for _, step := range path.Parent().Steps() {
		walked = walked.Step(step)
		if inner := levels[len(levels)-1].Shape.Field(step); inner != nil {
			levels = append(levels, decode.Level{Path: walked, Shape: inner})
		} else if !finding.IsIndex(step) {
			return decode.Unknown(path, "", nil)
		}
		levels[len(levels)-1].Path = walked
	}
	return decode.Unknown(path, path.Last(), levels)
}

type shape struct{ *schema.Structural }

func (s shape) Fields() []string { return slices.Sorted(maps.Keys(s.Properties)) }

func (s shape) Field(name string) decode.Shape {
	property := s.Properties[name]
	inner := &property
	for inner.Items != nil {
		inner = inner.Items
	}
	if len(inner.Properties) == 0 {
		return nil
	}
	return shape{inner}
}
