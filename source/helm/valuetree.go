package helm

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"helm.sh/helm/v4/pkg/chart/common"
)

// These work on values as Helm has them: maps, lists and scalars, which a key's steps lead through.

func asMap(value any) (map[string]any, bool) {
	if typed, ok := value.(common.Values); ok {
		return typed, true
	}
	entries, ok := value.(map[string]any)
	return entries, ok
}

// asWritten is a scalar of the values as a template prints it.
func asWritten(value any) (text string, isScalar bool) {
	switch value.(type) {
	case string, bool, int64, float64:
		return fmt.Sprint(value), true
	}
	return "", false
}

// visitValues calls visit for all that lies below a value. The key holds only during the call.
func visitValues(key []string, value any, visit func(key []string, value any)) {
	below := func(step string, inner any) {
		visit(append(key, step), inner)
		visitValues(append(key, step), inner, visit)
	}
	items, _ := value.([]any)
	for i, item := range items {
		below(strconv.Itoa(i), item)
	}
	entries, _ := asMap(value)
	for name, inner := range entries {
		below(name, inner)
	}
}

// valueAt follows maps only.
func valueAt(value any, key []string) (_ any, found bool) {
	for _, step := range key {
		entries, _ := asMap(value)
		if value, found = entries[step]; !found {
			return nil, false
		}
	}
	return value, true
}

// valueThroughLists is valueAt for a key that may have indexes. It returns nil for one that is not there.
func valueThroughLists(value any, key []string) any {
	for _, step := range key {
		items, _ := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(items) {
			value = items[i]
		} else {
			value, _ = valueAt(value, []string{step})
		}
	}
	return value
}

// removed, as the value for replaced, takes the key out.
type removed struct{}

// replaced copies only what lies on the way to the key.
func replaced(values any, key []string, value any) any {
	if len(key) == 0 {
		return value
	}
	if items, isList := values.([]any); isList {
		if i, err := strconv.Atoi(key[0]); err == nil && i < len(items) {
			items = slices.Clone(items)
			items[i] = replaced(items[i], key[1:], value)
		}
		return items
	}
	entries, _ := asMap(values)
	entries = maps.Collect(maps.All(entries))
	entries[key[0]] = replaced(entries[key[0]], key[1:], value)
	if _, isRemoved := entries[key[0]].(removed); isRemoved {
		delete(entries, key[0])
	}
	return entries
}

func copyValue(value any) any {
	switch value := value.(type) {
	case common.Values:
		return common.Values(copyValue(map[string]any(value)).(map[string]any))
	case map[string]any:
		copied := make(map[string]any, len(value))
		for key, inner := range value {
			copied[key] = copyValue(inner)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, inner := range value {
			copied[i] = copyValue(inner)
		}
		return copied
	}
	return value
}
