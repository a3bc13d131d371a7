package decode

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubevet/kubevet/policy/finding"
)

// Generic decodes an object into maps and lists, with whole numbers as int64 as Kubernetes has them.
// It leaves the metadata out, and returns that as JSON: an object with that one field.
func Generic(object []byte) (content map[string]any, metadata []byte) {
	in := jsontext.NewDecoder(bytes.NewBuffer(object), jsontext.AllowDuplicateNames(true))
	content, metadata = map[string]any{}, []byte("{}")
	_, _ = in.ReadToken() // the input is known to be a JSON object
	for in.PeekKind() == '"' {
		key, _ := in.ReadToken()
		if name := key.String(); name != "metadata" {
			content[name] = genericValue(in)
		} else {
			raw, _ := in.ReadValue()
			metadata = slices.Concat([]byte(`{"metadata":`), raw, []byte("}"))
		}
	}
	return content, metadata
}

func genericValue(in *jsontext.Decoder) any {
	token, _ := in.ReadToken()
	switch token.Kind() {
	case '{':
		entries := map[string]any{}
		for in.PeekKind() == '"' {
			key, _ := in.ReadToken()
			name := key.String()
			entries[name] = genericValue(in)
		}
		_, _ = in.ReadToken()
		return entries
	case '[':
		items := []any{}
		for in.PeekKind() != ']' && in.PeekKind() != 0 {
			items = append(items, genericValue(in))
		}
		_, _ = in.ReadToken()
		return items
	case '"':
		return token.String()
	case '0':
		if whole, err := strconv.ParseInt(token.String(), 10, 64); err == nil {
			return whole
		}
		number, _ := strconv.ParseFloat(token.String(), 64)
		return number
	case 't', 'f':
		return token.Bool()
	}
	return nil
}

// At returns the value at a path within generic JSON, or nil.
func At(value any, path finding.Path) any {
	for _, name := range path.Steps() {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[name]
		case []any:
			i, err := strconv.Atoi(name)
			if err != nil || i < 0 || i >= len(parent) {
				return nil
			}
			value = parent[i]
		default:
			return nil
		}
	}
	return value
}
