package conformance

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// An operator changes the value at a site, which is there by then. It returns false if it does not apply.
type operator struct {
	name   string
	weight int
	change func(d *dice, o object, s *site) bool
}

const heaviest = 8

// Those that decoding refuses weigh less, because they keep the rest of a mutant from validation.
var operators = []operator{
	{"set", heaviest, replace(func(d *dice, s *site, _ any) any { return d.plausible(s.field, s.goType) })},
	{"drop", 3, drop},
	{"null", 1, func(_ *dice, o object, s *site) bool { o.set(nil, s.path...); return true }},
	{"empty", 3, replace(empty)},
	{"negate", 3, replace(negate)},
	{"overflow", 3, replace(overflow)},
	{"duplicate", 3, duplicate},
	{"retype", 1, replace(func(d *dice, _ *site, _ any) any { return d.pickValue(everyType) })},
	{"misspell", 1, misspellKey},
	{"garble", 6, replace(garble)},
	{"swap", heaviest, replace(swapEnum)},
	{"add", 6, addEntry},
}

// replace makes an operator of a function that returns the new value, or nil.
func replace(next func(d *dice, s *site, value any) any) func(*dice, object, *site) bool {
	return func(d *dice, o object, s *site) bool {
		value := next(d, s, o.at(s.path...))
		if value != nil {
			o.set(value, s.path...)
		}
		return value != nil
	}
}

func drop(_ *dice, o object, s *site) bool {
	switch step := s.path[len(s.path)-1]; parent := o.at(s.parent.path...).(type) {
	case map[string]any:
		delete(parent, step.(string))
	case []any:
		o.set(slices.Delete(parent, step.(int), step.(int)+1), s.parent.path...)
	}
	return true
}

func empty(_ *dice, _ *site, value any) any {
	switch value.(type) {
	case string:
		return ""
	case number:
		return number("0")
	case []any:
		return []any{}
	case map[string]any:
		return map[string]any{}
	}
	return false
}

func negate(_ *dice, _ *site, value any) any {
	switch value := value.(type) {
	case string:
		return "-" + value
	case number:
		return "-" + number(strings.TrimPrefix(string(value), "-"))
	case bool:
		return !value
	}
	return nil
}

func overflow(d *dice, s *site, value any) any {
	switch value := value.(type) {
	case string:
		if s.goType.Name() == "Quantity" {
			return pick(d, []string{"9Ei", "1e19", "99999999999999999999"})
		}
		return value + strings.Repeat("z", max(1, pick(d, []int{16, 53, 63, 64, 254, 1100, 5000})-len(value)))
	case number:
		return d.pickValue(largeNumbers)
	case []any:
		if len(value) > 0 {
			return runtime.DeepCopyJSONValue(slices.Repeat(value[:1], pick(d, []int{3, 9, 33})))
		}
	}
	return nil
}

// duplicate repeats an item of a list, or at times a key.
func duplicate(d *dice, o object, s *site) bool {
	value := runtime.DeepCopyJSONValue(o.at(s.path...))
	switch parent := o.at(s.parent.path...).(type) {
	case []any:
		o.set(append(parent, value), s.parent.path...)
		return true
	case map[string]any:
		if !d.update && d.IntN(8) == 0 {
			parent[s.path[len(s.path)-1].(string)+again] = value
			return true
		}
	}
	return false
}

func misspellKey(d *dice, o object, s *site) bool {
	key, ok := s.path[len(s.path)-1].(string)
	if ok {
		value := o.at(s.path...)
		drop(d, o, s)
		o.set(value, s.parent.path.to(d.misspell(key))...)
	}
	return ok
}

func garble(d *dice, _ *site, value any) any {
	text, ok := value.(string)
	if !ok {
		return nil
	}
	return pick(d, []string{d.misspell(text), pick(d, oddTexts), pick(d, oddTexts), pick(d, d.texts)})
}

func swapEnum(d *dice, s *site, _ any) any {
	if values := d.enumOf(s.goType); len(values) > 0 {
		return pick(d, values)
	}
	return nil
}

// addEntry gives a list another item, or a map another key.
func addEntry(d *dice, o object, s *site) bool {
	if isScalar(s.goType) || s.goType.Kind() == reflect.Struct {
		return false
	}
	value := d.plausible(s.field, indirect(s.goType.Elem()))
	switch entries := o.at(s.path...).(type) {
	case []any:
		o.set(append(entries, value), s.path...)
	case map[string]any:
		entries[pick(d, pick(d, [][]string{meaningfulKeys, meaningfulKeys, oddTexts, append(slices.Sorted(maps.Keys(entries)), "key")}))] = value
	default:
		return false
	}
	return true
}
