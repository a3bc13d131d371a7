package kustomize

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// This file runs in a worker. Kustomize copies each map of a document once for each level above it, so
// the deep schemas of CRDs cost more than all else in a build. They are set aside, and put back after it.

const (
	schemaKey = "openAPIV3Schema"
	// schemaMarker starts the word that stands for a schema during the build.
	schemaMarker = marker + "Schema"
)

// schemas are as JSON, by the numbers in their markers.
type schemas [][]byte

func (q request) withoutSchemas() (request, schemas) {
	var aside schemas
	light := request{Root: q.Root, Files: slices.Clone(q.Files)}
	for i, file := range q.Files {
		if file.KeepsSchemas {
			continue
		}
		light.Files[i].Documents = slices.Clone(file.Documents)
		for j, document := range file.Documents {
			light.Files[i].Documents[j].Text = aside.takeFrom(document.Text)
		}
	}
	return light, aside
}

// takeFrom returns a document with a marker for each schema that is written as a block.
func (s *schemas) takeFrom(text []byte) (rest []byte) {
	for {
		at := bytes.Index(text, []byte(" "+schemaKey+":\n"))
		if at < 0 {
			return append(rest, text...)
		}
		start := at + len(" "+schemaKey+":\n")
		indent := at - bytes.LastIndexByte(text[:at], '\n')
		end := start + blockLength(text[start:], indent)
		if schema := schemaAsJSON(text[start:end]); schema != nil {
			rest = fmt.Appendf(append(rest, text[:start-1]...), " %s%d\n", schemaMarker, len(*s))
			*s = append(*s, schema)
		} else {
			rest = append(rest, text[:end]...)
		}
		text = text[end:]
	}
}

// blockLength measures the lines that are blank, or indented by more than so many spaces.
func blockLength(text []byte, indent int) (length int) {
	for line := range bytes.Lines(text) {
		if content := bytes.TrimLeft(line, " "); len(line)-len(content) <= indent && len(bytes.TrimSpace(content)) > 0 {
			break
		}
		length += len(line)
	}
	return length
}

// converted keeps the schemas of earlier builds, which overlays of one base share.
var converted struct {
	byText map[string][]byte
	size   int
}

// schemaAsJSON reads a block as Kustomize would. It returns nil for one that is no map, or does not stand alone.
func schemaAsJSON(block []byte) []byte {
	const mostKept = 64 << 20
	if schema, isKnown := converted.byText[string(block)]; isKnown {
		return schema
	}
	var content map[string]any
	var schema []byte
	if yaml.Unmarshal(block, &content) == nil && content != nil {
		if text, err := toJSON(content); err == nil {
			schema = bytes.TrimSpace(text)
		}
	}
	if converted.byText == nil || converted.size > mostKept {
		converted.byText, converted.size = map[string][]byte{}, 0
	}
	converted.byText[string(block)] = schema
	converted.size += len(block) + len(schema)
	return schema
}

// putBack reports false if a marker has turned out to lie within some longer text.
func (s schemas) putBack(objects []builtObject) bool {
	for i, object := range objects {
		parts := bytes.Split(object.JSON, []byte(schemaMarker))
		whole := slices.Clip(parts[0])
		for _, part := range parts[1:] {
			digits, rest, _ := bytes.Cut(part, []byte(`"`))
			number, err := strconv.Atoi(string(digits))
			if err != nil || number < 0 || number >= len(s) || !bytes.HasSuffix(whole, []byte(`:"`)) {
				return false
			}
			whole = slices.Concat(whole[:len(whole)-1], s[number], rest)
		}
		objects[i].JSON = whole
	}
	return true
}
