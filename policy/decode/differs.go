package decode

import "reflect"

// route is a struct's field that differs on the target, or that may hold one that does.
type route struct {
	index   int
	differs bool
}

// differs reports whether a decoded value sets a field that is newer than the target, or gated off.
func (d *Decoder) differs(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer:
		return !v.IsNil() && d.differs(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			if d.differs(v.Index(i)) {
				return true
			}
		}
	case reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			if d.differs(entries.Value()) {
				return true
			}
		}
	case reflect.Struct:
		for _, r := range d.routesOf(v.Type()) {
			// A struct that is no pointer can be written, and still be zero.
			if field := v.Field(r.index); r.differs && (!field.IsZero() || field.Kind() == reflect.Struct) || !r.differs && d.differs(field) {
				return true
			}
		}
	}
	return false
}

func (d *Decoder) routesOf(t reflect.Type) []route {
	if known, ok := d.routes.Load(t); ok {
		return known.([]route)
	}
	var routes []route
	for field := range t.Fields() {
		_, differs := d.differences[Field{typeName(t), jsonName(field)}]
		if differs || field.IsExported() && structIn(field.Type) != nil {
			routes = append(routes, route{field.Index[0], differs})
		}
	}
	d.routes.Store(t, routes)
	return routes
}
