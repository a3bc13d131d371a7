package finding

import (
	"slices"
	"testing"
)

func TestAPathIsBuiltAndTakenApart(t *testing.T) {
	tests := []struct {
		steps                     []string
		path, parent, withoutItem Path
	}{
		{[]string{"spec"}, "spec", "", "spec"},
		{[]string{"spec", "containers", "0", "image"}, "spec.containers[0].image", "spec.containers[0]", "spec.containers[].image"},
		{[]string{"labels", "example.com/tier"}, "labels[example.com/tier]", "labels", "labels[example.com/tier]"},
		{[]string{"1", "2"}, "[1][2]", "[1]", "[][]"},
	}
	for _, tt := range tests {
		var built Path
		for _, step := range tt.steps {
			built = built.Step(step)
		}
		if built != tt.path || !slices.Equal(built.Steps(), tt.steps) {
			t.Errorf("%q gives %s, and that %q", tt.steps, built, built.Steps())
		}
		if built.Parent() != tt.parent || built.Last() != tt.steps[len(tt.steps)-1] || built.WithoutIndexes() != tt.withoutItem {
			t.Errorf("%s: got the parent %s, the last step %s, and %s without indexes", built, built.Parent(), built.Last(), built.WithoutIndexes())
		}
	}
}

func TestBelowStopsOnlyBetweenSteps(t *testing.T) {
	tests := []struct {
		path, parent, rest Path
		isBelow            bool
	}{
		{"spec.ports[0].name", "spec", "ports[0].name", true},
		{"spec.ports[0].name", "spec.ports", "[0].name", true},
		{"spec.ports", "spec.ports", "", true},
		{"spec", "", "spec", true},
		{"spec.ports", "spec.port", "", false},
		{"spec", "spec.ports", "", false},
	}
	for _, tt := range tests {
		rest, isBelow := tt.path.Below(tt.parent)
		if rest != tt.rest || isBelow != tt.isBelow || isBelow && tt.parent.Join(rest) != tt.path {
			t.Errorf("%s below %s: got %q, %v", tt.path, tt.parent, rest, isBelow)
		}
	}
}

func TestAKeyWithDotsHasSeveralReadings(t *testing.T) {
	var got []string
	for name, rest := range Path("a.b[0]").FirstSteps() {
		got = append(got, name+" "+string(rest))
	}
	if want := []string{"a b[0]", "a.b [0]", "a.b[0] "}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
