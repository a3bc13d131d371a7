package cost

import (
	"strings"
	"testing"
)

func TestAffordable(t *testing.T) {
	prose, repeats := strings.Repeat(`{"some": "text"} `, 20_000), strings.Repeat("(a|b){1000}", 5)
	tests := []struct {
		name, expression string
		values           []any
		want             bool
	}{
		{"no pattern", "self.a == '" + repeats + "'", []any{prose}, true},
		{"a usual pattern", `self.matches('^[a-z]{1,63}$')`, []any{prose}, true},
		{"many repeats on a short text", "self.matches('" + repeats + "')", []any{"a"}, true},
		{"many repeats on a long text", "self.matches('" + repeats + "')", []any{prose}, false},
		{"the same as a function", "matches(self, '" + repeats + "')", []any{prose}, false},
		{"a usual pattern from the data", "self.a.matches(self.b)", []any{prose, "^a+$"}, true},
		{"many repeats from the data", "self.a.matches(self.b)", []any{map[string]any{"a": prose, "b": repeats}}, false},
		{"repeats in data that is no pattern", "matches(self.a, 'a')", []any{prose, repeats}, true},
		{"a huge quantity in the data", "quantity(self).isInteger()", []any{"1e999999999"}, false},
		{"a huge quantity in the rule", "quantity('1e-999999999').isInteger()", []any{"a"}, false},
	}
	for _, tt := range tests {
		var rules Rules
		if rules.Add(tt.expression); rules.Affordable(tt.values...) != tt.want {
			t.Errorf("%s: want %v", tt.name, tt.want)
		}
	}
}
