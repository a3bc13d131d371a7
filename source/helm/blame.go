package helm

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/source/render"
)

// This file runs in a worker.

// blameValues looks for a value of the release without which the template would not fail.
// One that only switches a broken template on is not to blame.
func (p *prepared) blameValues(q request, failed *failure) {
	const mostTries = 8
	if failed.IsSyntax || failed.IsDemand || failed.File == noFile {
		return
	}
	given, _ := givenValues(q) // they have been merged before
	suspects := p.suspects(given, p.lineAt(*failed))
	for _, key := range suspects[:min(len(suspects), mostTries)] {
		if !failed.isRepeatedBy(failureWith(q, replaced(given, key, removed{}))) {
			failed.Key = key
			return
		}
	}
	if failed.IsOfType {
		failed.Key = p.misshapenValue(q, given, *failed)
	}
}

// misshapenValue looks for a value of the release that should be a map or a list: the whole chart renders if it is one.
// The stand-ins are not empty, since that would only switch off the part that fails.
func (p *prepared) misshapenValue(q request, given map[string]any, failed failure) []string {
	const mostTries = 3
	someMap := map[string]any{"a": "a"}
	suspects := p.shapeSuspects(given, failed)
	for _, key := range suspects[:min(len(suspects), mostTries)] {
		givenType := reflect.TypeOf(valueThroughLists(given, key))
		// If other text mends it too, the value only chooses the branch that fails.
		if givenType.Kind() != reflect.Slice && !failed.isRepeatedBy(failureWith(q, replaced(given, key, "other"))) {
			continue
		}
		for _, standIn := range []any{someMap, []any{someMap}} {
			if reflect.TypeOf(standIn) != givenType && failureWith(q, replaced(given, key, standIn)) == nil {
				return key
			}
		}
	}
	return nil
}

// shapeSuspects are the given values that the failing template or its caller names, the deepest first.
// One that has its default's type is as the chart's author meant it.
func (p *prepared) shapeSuspects(given map[string]any, failed failure) (keys [][]string) {
	text := p.templatesOf(failed)
	visitValues(nil, given, func(key []string, value any) {
		name := key[len(key)-1]
		if _, isItem := valueThroughLists(given, key[:len(key)-1]).([]any); isItem {
			name = key[len(key)-2]
		}
		standard := valueThroughLists(p.files.chart.Values, key)
		if value != nil && reflect.TypeOf(value) != reflect.TypeOf(standard) && namesStep(text, name) {
			keys = append(keys, slices.Clone(key))
		}
	})
	slices.SortFunc(keys, func(a, b []string) int { return cmp.Or(len(b)-len(a), slices.Compare(a, b)) })
	return keys
}

// failureWith renders the release with another map of values. It returns nil if no template fails.
func failureWith(q request, values any) *failure {
	other, failed := prepareWith(q, values.(map[string]any))
	if failed == nil {
		_, failed = other.renderWhatCan()
	}
	return failed
}

// suspects are the given values whose type is not their default's, and the scalars that the failing line names.
// Those that it names come first.
func (p *prepared) suspects(given map[string]any, line string) [][]string {
	var named, others [][]string
	visitValues(nil, given, func(key []string, value any) {
		if _, isInMaps := valueAt(given, key); !isInMaps {
			return
		}
		standard, _ := valueAt(p.files.chart.Values, key)
		_, isMap := asMap(value)
		_, isSwitch := value.(bool)
		text, _ := value.(string)
		hasOtherType := standard != nil && reflect.TypeOf(standard) != reflect.TypeOf(value)
		switch {
		case namesStep(line, key[len(key)-1]) && (hasOtherType || !isMap && !isSwitch):
			named = append(named, slices.Clone(key))
		case hasOtherType, strings.Contains(text, "{{") && strings.Contains(line, "tpl"):
			others = append(others, slices.Clone(key))
		}
	})
	slices.SortFunc(named, slices.Compare)
	slices.SortFunc(others, slices.Compare)
	return append(named, others...)
}

// namesStep reports whether some text of a template has a key of the values, as .key or as "key".
func namesStep(text, step string) bool {
	return render.IndexOfWord(text, "."+step) >= 0 || strings.Contains(text, `"`+step+`"`)
}
