package reference

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// definition is the part of an OpenAPI v2 schema that kubeconform acts on.
type definition struct {
	Ref                  string `json:"$ref"`
	Type                 string
	Required             []string
	Enum                 []any
	Items                *definition
	AdditionalProperties *definition
	Properties           map[string]*definition
	Kinds                []struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind"`
}

// WriteSchemas writes a strict, standalone JSON schema of each kind that the server has, for
//
//	kubeconform -strict -schema-location 'DIR/{{.ResourceKind}}{{.KindSuffix}}.json'
func (s *Server) WriteSchemas(dir string) {
	s.tb.Helper()
	check := func(err error) {
		if err != nil {
			s.tb.Fatalf("write schemas: %v", err)
		}
	}
	response, err := s.Client.Get(s.URL + "/openapi/v2")
	check(err)
	defer response.Body.Close()
	var spec struct{ Definitions map[string]*definition }
	check(json.NewDecoder(response.Body).Decode(&spec))
	check(os.MkdirAll(dir, 0o755))
	for name, d := range spec.Definitions {
		// Options and events of the watch protocol belong to every group, and are in no manifest.
		if len(d.Kinds) != 1 {
			continue
		}
		file := d.Kinds[0].Kind
		if group, _, _ := strings.Cut(d.Kinds[0].Group, "."); group != "" {
			file += "-" + group
		}
		data, err := json.Marshal(d.standalone(spec.Definitions, []string{name}))
		check(err)
		check(os.WriteFile(filepath.Join(dir, strings.ToLower(file+"-"+d.Kinds[0].Version)+".json"), data, 0o644))
	}
}

// standalone expands references. One that leads back to a definition being expanded allows anything.
func (d *definition) standalone(all map[string]*definition, expanding []string) map[string]any {
	schema := map[string]any{}
	switch name := strings.TrimPrefix(d.Ref, "#/definitions/"); {
	case strings.HasSuffix(name, ".IntOrString"):
		return map[string]any{"type": []string{"string", "integer", "null"}}
	case strings.HasSuffix(name, ".Quantity"):
		return map[string]any{"type": []string{"string", "number", "null"}}
	case slices.Contains(expanding, name), strings.HasSuffix(name, ".RawExtension"):
		return schema
	case name != "":
		return all[name].standalone(all, append(expanding, name))
	}
	if d.Type != "" {
		schema["type"] = []string{d.Type, "null"}
	}
	if d.Required != nil {
		schema["required"] = d.Required
	}
	if d.Enum != nil {
		schema["enum"] = d.Enum
	}
	if d.Items != nil {
		schema["items"] = d.Items.standalone(all, expanding)
	}
	if d.AdditionalProperties != nil {
		schema["additionalProperties"] = d.AdditionalProperties.standalone(all, expanding)
	}
	if d.Properties != nil {
		properties := map[string]any{}
		for key, property := range d.Properties {
			properties[key] = property.standalone(all, expanding)
		}
		schema["properties"], schema["additionalProperties"] = properties, false
	}
	return schema
}
