package helm_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

func TestSchemas(t *testing.T) {
	rendertest.Run(t, web+`
-- values.schema.json --
{
  "properties": {
    "service": {
      "additionalProperties": false,
      "properties": {
        "port": {"type": "integer"},
        "type": {}
      }
    }
  }
}
`, []rendertest.Case{
		{Name: "a wrong value is placed in the values file", Files: `
-- values-prod.yaml --
service:
  port: http
`, Want: []string{"values-prod.yaml:2 error render: the chart's schema refuses"}},
		{Name: "an extra key is placed at its name", Files: `
-- values-prod.yaml --
service:
  port: 81
  prot: 82
`, Want: []string{"values-prod.yaml:3 error render: the chart's schema does not allow prot"}},
		{Name: "defaults that it refuses need values", Files: `
-- values.schema.json --
{"required": ["host"]}
`, Want: []string{"values.yaml:1 skip needs-values"}},
		{Name: "an empty default needs a value", Files: `
-- values.yaml --
service:
  port: ""
`, Want: []string{"values.yaml:2 skip needs-values"}},
		{Name: "a choice of keys that the defaults lack needs values", Files: `
-- values.schema.json --
{"oneOf": [{"required": ["host"]}, {"required": ["socket"]}]}
`, Want: []string{"values.yaml:1 skip needs-values"}},
		{Name: "a default that is meant to be refused needs a value", Files: `
-- values.schema.json --
{"properties": {"service": {"properties": {"port": {"enum": [1]}}}}}
`, Want: []string{"values.yaml:2 skip needs-values"}},
		{Name: "a default of the wrong type is an error", Files: `
-- values.yaml --
service:
  port: http
`, Want: []string{"values.yaml:2 error render: the chart's schema refuses"}},
		{Name: "also beside one that is missing", Files: `
-- values.schema.json --
{"required": ["host"], "properties": {"service": {"properties": {"port": {"type": "string"}}}}}
`, Want: []string{"values.yaml:2 error render: the chart's schema refuses"}},
		{Name: "but not if each values file mends it", Files: `
-- values.yaml --
service:
  port: http
-- values-prod.yaml --
service:
  port: 80
`, Want: []string{"values.yaml:2 skip needs-values"}},
		{Name: "broken JSON is placed", Files: `
-- values.schema.json --
{
  "type": "object",
}
`, Want: []string{"values.schema.json:3 error render: the schema does not compile"}},
		{Name: "a file is not loaded", Files: `
-- values.schema.json --
{"$ref": "other.json"}
-- other.json --
false
`, Want: []string{"values.schema.json:1 skip unsupported … other.json"}, Renders: []string{"port: 80"}},
		{Name: "a URN allows anything, as in Helm", Files: `
-- values.schema.json --
{"$ref": "urn:example:values"}
`},
	})
}

func TestASchemaOpensNoConnection(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was fetched", r.URL) }))
	defer server.Close()
	rendertest.Run(t, web, []rendertest.Case{
		{Name: "$ref", Files: "-- values.schema.json --\n" + `{"$ref": "` + server.URL + `/a.json"}`, Want: []string{"values.schema.json:1 skip unsupported … /a.json"}},
		{Name: "$schema", Files: "-- values.schema.json --\n" + `{"$schema": "` + server.URL + `/a.json"}`, Want: []string{"values.schema.json:1 skip unsupported … /a.json"}},
	})
}
