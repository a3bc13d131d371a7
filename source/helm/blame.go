package helm

import (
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
		again := failureWith(q, replaced(given, key, removed{}))
		if again == nil || again.File != failed.File || again.Line != failed.Line {
			failed.Key = key
			return
		}
	}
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
