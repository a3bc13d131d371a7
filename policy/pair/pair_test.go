package pair

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	tests := []struct {
		name, current, previous string
		want                    []int
	}{
		{"the same file", "prod/a staging/a", "staging/a prod/a", []int{1, 0}},
		{"the same folder", "prod/b staging/b", "staging/a prod/a", []int{1, 0}},
		{"renamed folders", "envs/prod/a envs/staging/a", "staging/a prod/a", []int{1, 0}},
		{"the only one", "x/y", "live", []int{0}},
		{"one is new", "prod/a dev/a", "prod/a", []int{0, None}},
		{"what is left once the clear ones are taken", "prod/b qa/c", "prod/a staging/d", []int{0, 1}},
		{"two claim one", "prod/a staging/a", "live", []int{Ambiguous, Ambiguous}},
		{"one has two to choose from", "x", "a/y b/z", []int{Ambiguous}},
		{"a duplicate updates the later of two", "a a", "a a", []int{1, 1}},
		{"nothing before", "a", "", []int{None}},
	}
	for _, tt := range tests {
		if got := Match(strings.Fields(tt.current), strings.Fields(tt.previous)); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %v, want %v", tt.name, got, tt.want)
		}
	}
}

func TestTooManyThatHaveMovedAreAmbiguous(t *testing.T) {
	var current, previous []string
	for i := range mostCompared + 1 {
		current, previous = append(current, fmt.Sprint("new/", i)), append(previous, fmt.Sprint("old/", i))
	}
	if got := Match(current, previous); got[0] != Ambiguous {
		t.Errorf("got %d", got[0])
	}
}
