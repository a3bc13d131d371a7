package crd

import (
	"reflect"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
)

// validator is upstream's, with a quicker way to see that an object is valid. Upstream builds a
// validator for each value of each object, and copies the schema of each field, written or not.
type validator struct {
	validation.SchemaValidator
	root *level
}

func newValidator(props *apiextensions.JSONSchemaProps) (validation.SchemaValidator, error) {
	upstream, schema, err := validation.NewSchemaValidator(props)
	return validator{upstream, &level{schema: schema}}, err
}

func (v validator) Validate(object any, options ...validation.ValidationOption) *validate.Result {
	if v.root.accepts(object) {
		return &validate.Result{}
	}
	return v.SchemaValidator.Validate(object, options...)
}

func (v validator) ValidateUpdate(object, old any, options ...validation.ValidationOption) *validate.Result {
	if v.root.accepts(object) {
		return &validate.Result{}
	}
	return v.SchemaValidator.ValidateUpdate(object, old, options...)
}

// level keeps upstream's validator for one level of a schema. It is built when a value first reaches it.
type level struct {
	schema *spec.Schema

	build  sync.Once
	own    *validate.SchemaValidator
	fields map[string]*level
	// others is for a map's values that fields lacks, and items for a list's. Either may be nil.
	others, items *level
	// onlyType is set where the level asks for a type and nothing else, as most do.
	onlyType string
}

func (l *level) split() {
	own := *l.schema
	// To refuse other fields, a validator needs to know these.
	if extra := own.AdditionalProperties; extra == nil || extra.Allows {
		l.fields = make(map[string]*level, len(own.Properties))
		for name, field := range own.Properties {
			l.fields[name] = &level{schema: &field}
		}
		if extra != nil && extra.Schema != nil {
			l.others = &level{schema: extra.Schema}
		}
		own.Properties, own.AdditionalProperties = nil, nil
	}
	if own.Items != nil && own.Items.Schema != nil {
		l.items, own.Items = &level{schema: own.Items.Schema}, nil
	}
	l.own = validate.NewSchemaValidator(&own, nil, "", strfmt.Default)

	rest := own.SchemaProps
	rest.Type, rest.Description, rest.Default = nil, "", nil
	if len(own.Type) == 1 && reflect.ValueOf(rest).IsZero() {
		l.onlyType = own.Type[0]
	}
}

func (l *level) accepts(value any) bool {
	if l == nil {
		return true
	}
	l.build.Do(l.split)
	var typeName string
	switch value := value.(type) {
	case string:
		typeName = "string"
	case map[string]any:
		typeName = "object"
		for name, inner := range value {
			field, isNamed := l.fields[name]
			if !isNamed {
				field = l.others
			}
			if !field.accepts(inner) {
				return false
			}
		}
	case []any:
		typeName = "array"
		for _, item := range value {
			if !l.items.accepts(item) {
				return false
			}
		}
	}
	if typeName != "" && typeName == l.onlyType {
		return true
	}
	return l.own.Validate(value).IsValid()
}
