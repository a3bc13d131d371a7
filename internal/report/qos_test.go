package report

import (
	"slices"
	"testing"

	"github.com/kubevet/kubevet/api"
)

func TestARowShowsEachTargetBesideItsRequestAndRoundsBareBytes(t *testing.T) {
	resources := api.Resources{
		Requests: map[string]api.Amount{"memory": {Quantity: "1Gi", Value: 1 << 30}},
		Limits:   map[string]api.Amount{"cpu": {Quantity: "2", Value: 2}, "memory": {Quantity: "1299570944", Value: 1299570944}},
	}
	targets := map[string]api.Amount{"cpu": {Quantity: "350m", Value: 0.35}, "memory": {Quantity: "262144k", Value: 262144000}}
	if got, want := row("app", resources, targets), []string{"app", "- -> 350m", "2", "1Gi -> 262144k", "~1239Mi"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
