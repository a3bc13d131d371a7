package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
)

func TestEachLimitNamesItself(t *testing.T) {
	bomb := "a: &a [x, x, x, x, x, x, x, x, x]\n"
	for c := 'b'; c < 'n'; c++ {
		bomb += fmt.Sprintf("%c: &%[1]c [%s]\n", c, strings.Repeat(fmt.Sprintf("*%c, ", c-1), 9))
	}
	const head = "apiVersion: v1\nkind: Pod\n"
	tests := []struct {
		name, text, limit string
		line              int
	}{
		{"an alias bomb", bomb, "max-alias-bytes", 7},
		{"deep YAML", head + "a: " + strings.Repeat("[", 100_000), "max-depth", 3},
		{"deep JSON", strings.Repeat(`{"a":`, 500) + "1" + strings.Repeat("}", 500), "max-depth", 1},
		{"a long list", head + "a: [" + strings.Repeat("1,", 20_000) + "]\n", "max-list-items", 3},
		{"many values", head + "a: [" + strings.Repeat("["+strings.Repeat("1,", 1000)+"],", 210) + "]\n", "max-values", 1},
		{"too many commas to parse", head + "a: [" + strings.Repeat("1,", 700_000) + "]\n", "max-values", 1},
		{"a large object", head + "a: " + strings.Repeat("x", 4<<20) + "\n", "max-object-bytes", 1},
		{"too much text to parse", head + "a: " + strings.Repeat("x", 7<<20) + "\n", "max-object-bytes", 1},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			f := refusal(t, tt.text)
			if f.Rule != finding.Limit || f.Option.Value != tt.limit || f.Place.Line != tt.line {
				t.Errorf("got %s %q on line %d; want %s on line %d", f.Rule, f.Option.Value, f.Place.Line, tt.limit, tt.line)
			}
		})
	}
}

func TestHugeNumbers(t *testing.T) {
	for text, want := range map[string]bool{
		"1e999999999": true, "1E-99999": true, " 1e+0001000 ": true, strings.Repeat("9", 300): true,
		"1e999": false, "128Mi": false, "1Ei": false, "e": false, "12e4567f": false,
	} {
		if got := IsHugeNumber(text); got != want {
			t.Errorf("IsHugeNumber(%.20q) = %v", text, got)
		}
		if got := read(fmt.Sprintf("a: [%q]", text))[0].HugeNumber; got != want {
			t.Errorf("an object that holds %.20q: got %v", text, got)
		}
	}
}
