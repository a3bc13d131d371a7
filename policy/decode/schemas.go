package decode

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// InOnePass reads the schemas within a CRD's schema as they come. Their own methods scan the text again at each level.
var InOnePass = json.WithUnmarshalers(json.JoinUnmarshalers(
	json.UnmarshalFromFunc(func(in *jsontext.Decoder, items *apiextensionsv1.JSONSchemaPropsOrArray) error {
		if in.PeekKind() != '{' {
			return errors.ErrUnsupported
		}
		return json.UnmarshalDecode(in, &items.Schema)
	}),
	json.UnmarshalFromFunc(func(in *jsontext.Decoder, others *apiextensionsv1.JSONSchemaPropsOrBool) error {
		if in.PeekKind() != '{' {
			return errors.ErrUnsupported
		}
		others.Allows = true
		return json.UnmarshalDecode(in, &others.Schema)
	}),
))

func strictFor(into any) json.Options {
	if _, isCRD := into.(*apiextensionsv1.CustomResourceDefinition); isCRD {
		return json.JoinOptions(strict, InOnePass)
	}
	return strict
}
