package conformance

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// fieldID names a field of a Go type.
type fieldID struct {
	owner reflect.Type
	name  string
}

// site is a place in a seed that its type allows, whether or not the seed has it.
type site struct {
	seed object
	path path
	// field is the struct field that the site is, or is an item of.
	field   fieldID
	goType  reflect.Type
	parent  *site
	written bool
}

func indirect(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

// isScalar holds for types such as Quantity and []byte too, which JSON does not show the insides of.
func isScalar(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) || t == reflect.TypeFor[[]byte]() ||
		t.Kind() != reflect.Struct && t.Kind() != reflect.Slice && t.Kind() != reflect.Map
}

// eachField visits a struct's JSON fields, with those of the structs that it embeds.
func eachField(t reflect.Type, visit func(id fieldID, t reflect.Type, optional bool)) {
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous {
			eachField(field.Type, visit)
		} else if name != "" && name != "-" {
			visit(fieldID{t, name}, indirect(field.Type), options != "")
		}
	}
}

// sitesOf lists a seed's sites. apiVersion and kind are none: they choose where the request goes.
func sitesOf(seed object) []*site {
	var sites []*site
	var walk func(s *site)
	walk = func(s *site) {
		enter := func(step any, field fieldID, t reflect.Type) {
			if len(s.path) == 0 && (step == "apiVersion" || step == "kind") {
				return
			}
			inner := &site{seed: seed, path: s.path.to(step), field: field, goType: indirect(t), parent: s}
			inner.written = seed.at(inner.path...) != nil
			sites = append(sites, inner)
			walk(inner)
		}
		switch value := seed.at(s.path...); {
		case isScalar(s.goType), !s.written && s.recurs():
		case s.goType.Kind() == reflect.Struct:
			eachField(s.goType, func(id fieldID, t reflect.Type, _ bool) { enter(id.name, id, t) })
		case s.goType.Kind() == reflect.Slice:
			items, _ := value.([]any)
			for i := range max(1, len(items)) {
				enter(i, s.field, s.goType.Elem())
			}
		default:
			entries, _ := value.(map[string]any)
			for _, key := range slices.Sorted(maps.Keys(entries)) {
				enter(key, s.field, s.goType.Elem())
			}
			if len(entries) == 0 {
				enter(someKey(s.goType), s.field, s.goType.Elem())
			}
		}
	}
	walk(&site{seed: seed, goType: goType(seed.gvk()), written: true})
	return sites
}

// recurs reports whether the site lies within another of its type, as in a CRD's schema.
func (s *site) recurs() bool {
	for outer := s.parent; outer != nil; outer = outer.parent {
		if outer.goType == s.goType {
			return true
		}
	}
	return false
}
