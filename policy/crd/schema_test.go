package crd

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/manifest"
)

// faultsBy lists the fields that a catalog's schema refuses in a spec.
func faultsBy(t testing.TB, schema, spec string) (fields string, err error) {
	t.Helper()
	kind, _, err := FromSchema("example.com", "v1", "Widget", []byte(schema)).Version("v1")
	if err != nil {
		return "", err
	}
	draft := kind.Decode(manifest.Content{JSON: []byte(`{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"a"},"spec":` + spec + `}`)})
	found := draft.Findings
	if draft.Object != nil {
		request, _ := draft.Receive("default", nil)
		found = append(found, draft.InFileTerms(request.Object, request.Validate(t.Context()))...)
	}
	for _, f := range found {
		fields += " " + string(f.Path())
	}
	return strings.TrimSpace(fields), nil
}

func withSpec(schema string) string {
	return `{"type": "object", "properties": {"spec": ` + schema + `}}`
}

var schemaTests = []struct{ name, schema, spec, want string }{
	{"closed objects", `{"type": "object", "properties": {"a": {"type": "string"}}, "additionalProperties": false}`, `{"a":"x","b":1}`, "spec.b"},
	{"open ones stay open", `{"type": "object", "properties": {}, "x-kubernetes-preserve-unknown-fields": true, "additionalProperties": false}`, `{"b":1}`, ""},
	{"an integer or a string", `{"oneOf": [{"type": "string"}, {"type": "integer"}]}`, `true`, "spec"},
	{"a type that may be null", `{"type": ["integer", "null"]}`, `"a"`, "spec"},
	{"a reference", `{"$ref": "#/definitions/a"}`, `{"b":1}`, ""},
	{"a field that is named properties", `{"type": "object", "properties": {"properties": {"type": "string"}, "additionalProperties": false}}`, `{"properties":1}`, "spec.properties"},
	{"a null is dropped", `{"type": "object", "properties": {"a": {"type": "string"}}}`, `{"a":null}`, ""},
	{
		"an embedded resource has metadata of its own",
		`{"type": "array", "items": {"type": "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true}}`,
		`[{"apiVersion":"v1","kind":"Pod","metadata":{"title":"a"}}]`, "spec[0].metadata.title",
	},
	{
		"a rule sees a default",
		`{"type": "object", "properties": {"a": {"type": "integer", "default": 5}}, "x-kubernetes-validations": [{"rule": "self.a < 5"}]}`, `{}`, "spec",
	},
}

func TestACatalogsSchemaJudgesAsItsCRDWould(t *testing.T) {
	for _, tt := range schemaTests {
		if got, err := faultsBy(t, withSpec(tt.schema), tt.spec); got != tt.want || err != nil {
			t.Errorf("%s: got %q, %v", tt.name, got, err)
		}
	}
	for _, broken := range []string{"<html>", "null", withSpec(`{"type": "array"}`), withSpec(`{"type": "string", "type": "integer"}`)} {
		if _, err := faultsBy(t, broken, "{}"); err == nil {
			t.Errorf("%s is taken as a schema", broken)
		}
	}
}

// FuzzSchemas loads any text as a catalog's schema. That may fail, and must not panic.
func FuzzSchemas(f *testing.F) {
	for _, tt := range schemaTests {
		f.Add(withSpec(tt.schema))
	}
	f.Fuzz(func(t *testing.T, schema string) {
		if _, err := faultsBy(t, schema, `{"a":[1,"b",{"c":null}]}`); err != nil && strings.Contains(err.Error(), "runtime error") {
			t.Fatal(err)
		}
	})
}
