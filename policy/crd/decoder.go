package crd

import (
	"maps"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/policy/cost"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
)

type decoder struct {
	structural   *schema.Structural
	weights      *weights
	keepsUnknown bool
}

func newDecoder(structural *schema.Structural, props *v1.JSONSchemaProps, keepsUnknown bool) *decoder {
	return &decoder{structural, weigh(props), keepsUnknown}
}

var metadataDecoder decode.Decoder

// decode follows unstructuredSchemaCoercer and unstructuredDefaulter, which the server keeps to itself.
func (d *decoder) decode(in decode.Input) (runtime.Object, decode.Result) {
	content, metadata := decode.Generic(in.JSON)
	var typed struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
	}
	result := metadataDecoder.Into(&typed, decode.Input{JSON: metadata, Secret: in.Secret})
	result.JSON = in.JSON

	var unknown []string
	if !d.keepsUnknown {
		unknown = pruning.PruneWithOptions(content, d.structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
		defaulting.PruneNonNullableNullsWithoutDefaults(content, d.structural)
	}
	err, embedded := objectmeta.CoerceWithOptions(nil, content, d.structural, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	for i, path := range append(unknown, embedded...) {
		result.Findings = append(result.Findings, d.unknown(path, i < decode.MostHints))
	}
	if err != nil {
		result.Findings = append(result.Findings, finding.WrongType.FromErrors(field.ErrorList{err})...)
		return nil, result
	}
	// Defaults can multiply an object, so the cost is known before they are filled in.
	if !d.weights.affordable(content) {
		result.Findings = append(result.Findings, cost.Refusal("checking this object by its CRD"))
		return nil, result
	}
	if err := objectmeta.SetObjectMeta(content, &typed.Metadata); err != nil {
		result.Findings = append(result.Findings, finding.WrongType.New("metadata", "%v", err))
		return nil, result
	}
	defaulting.Default(content, d.structural)
	return &unstructured.Unstructured{Object: content}, result
}

// unknown follows a pruned path through the schema, to find the maps around the field.
func (d *decoder) unknown(path string, hint bool) finding.Finding {
	if !hint {
		return finding.Unknown(path, "", nil)
	}
	levels := []finding.Level{{Shape: shape{d.structural}}}
	for rest := path; ; {
		segment, after, more := strings.Cut(rest, ".")
		name, _, _ := strings.Cut(segment, "[")
		inner := levels[len(levels)-1].Shape.Field(name)
		if !more {
			return finding.Unknown(path, segment, levels)
		} else if inner == nil {
			return finding.Unknown(path, "", nil)
		}
		rest = after
		levels = append(levels, finding.Level{Path: path[:len(path)-len(rest)-1], Shape: inner})
	}
}

type shape struct{ *schema.Structural }

func (s shape) Fields() []string { return slices.Sorted(maps.Keys(s.Properties)) }

func (s shape) Field(name string) finding.Shape {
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
