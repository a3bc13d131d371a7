package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// object is a manifest as JSON values. Its numbers are json.Number, so that any may overflow.
type object map[string]any

func parse(data []byte) (o object) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&o) // what is no JSON object has no fields
	return o
}

func (o object) clone() object { return runtime.DeepCopyJSON(o) }

func (o object) at(p ...any) any { return path(p).in(map[string]any(o)) }

func (o object) text(p ...any) string {
	text, _ := o.at(p...).(string)
	return text
}

func (o object) set(value any, p ...any) { path(p).put(map[string]any(o), value) }

func (o object) remove(fields ...string) { unstructured.RemoveNestedField(o, fields...) }

func (o object) gvk() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(o.text("apiVersion"), o.text("kind"))
}

func (o object) String() string { return o.text("kind") + "/" + o.text("metadata", "name") }

// path leads into an object, by string keys and int indexes.
type path []any

func (p path) to(step any) path { return append(slices.Clip(p), step) }

func (p path) in(value any) any {
	for _, step := range p {
		switch step := step.(type) {
		case string:
			fields, _ := value.(map[string]any)
			value = fields[step]
		case int:
			items, _ := value.([]any)
			if value = nil; step < len(items) {
				value = items[step]
			}
		}
	}
	return value
}

// put makes what is missing on the way, and returns the new root.
func (p path) put(root, value any) any {
	if len(p) == 0 {
		return value
	}
	if key, ok := p[0].(string); ok {
		fields, ok := root.(map[string]any)
		if !ok {
			fields = map[string]any{}
		}
		fields[key] = p[1:].put(fields[key], value)
		return fields
	}
	items, _ := root.([]any)
	if index := p[0].(int); index < len(items) {
		items[index] = p[1:].put(items[index], value)
		return items
	}
	return append(items, p[1:].put(nil, value))
}

func (p path) String() string {
	var text strings.Builder
	for _, step := range p {
		if index, ok := step.(int); ok {
			fmt.Fprintf(&text, "[%d]", index)
		} else {
			fmt.Fprintf(&text, ".%s", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// again ends a key that is to be written a second time, which a Go map cannot hold.
const again = "\x00"

// encode writes JSON with one value a line. lines[n] is the path of what starts on line n.
func (o object) encode() (data []byte, lines []path) {
	lines = []path{nil, nil}
	var write func(value any, at path)
	startLine := func(i int, at path) {
		if i > 0 {
			data = append(data, ',')
		}
		data, lines = append(data, '\n'), append(lines, at)
	}
	write = func(value any, at path) {
		switch value := value.(type) {
		case map[string]any:
			data = append(data, '{')
			for i, key := range slices.Sorted(maps.Keys(value)) {
				name := strings.TrimSuffix(key, again)
				startLine(i, at.to(name))
				data = append(append(data, must(json.Marshal(name))...), ':')
				write(value[key], at.to(name))
			}
			data = append(data, '}')
		case []any:
			data = append(data, '[')
			for i, item := range value {
				startLine(i, at.to(i))
				write(item, at.to(i))
			}
			data = append(data, ']')
		default:
			data = append(data, must(json.Marshal(value))...)
		}
	}
	write(map[string]any(o), nil)
	return data, lines
}

func (o object) json() []byte {
	data, _ := o.encode()
	return data
}
