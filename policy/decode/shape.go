package decode

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// shape is a struct as JSON sees it.
type shape struct {
	fields map[string]structField
	names  []string
	// owners are the struct and those that it embeds.
	owners []string
}

type structField struct {
	id     Field
	goType reflect.Type
}

var shapes sync.Map

func shapeOf(t reflect.Type) *shape {
	if known, ok := shapes.Load(t); ok {
		return known.(*shape)
	}
	s := &shape{fields: map[string]structField{}}
	s.collect(t)
	s.names = slices.Sorted(maps.Keys(s.fields))
	shapes.Store(t, s)
	return s
}

func (s *shape) collect(t reflect.Type) {
	owner := typeName(t)
	s.owners = append(s.owners, owner)
	for field := range t.Fields() {
		if name := jsonName(field); name == "" && field.Anonymous {
			s.collect(indirect(field.Type))
		} else if name != "" && name != "-" {
			s.fields[name] = structField{Field{owner, name}, field.Type}
		}
	}
}

func (s *shape) Fields() []string { return s.names }

func (s *shape) Field(name string) Shape {
	if t := s.fields[name].goType; t.Kind() != reflect.Map && structIn(t) != nil {
		return shapeOf(structIn(t))
	}
	return nil
}

// structIn returns the struct that t is, points at or holds, if JSON spells out its fields.
func structIn(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || decodesItself(t) {
		return nil
	}
	return t
}

func indirect(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

var selfDecoding sync.Map

func decodesItself(t reflect.Type) bool {
	if t.PkgPath() == "" {
		return false
	}
	known, ok := selfDecoding.Load(t)
	if !ok {
		known = reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
		selfDecoding.Store(t, known)
	}
	return known.(bool)
}

func typeName(t reflect.Type) string { return t.PkgPath() + "." + t.Name() }

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}
