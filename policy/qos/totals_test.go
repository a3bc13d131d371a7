package qos_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestTotals(t *testing.T) {
	replicas := func(count int, name, resources string) string {
		return policytest.Workload("Deployment", name, container(resources)) + fmt.Sprintln("  replicas:", count)
	}
	const limited = requestsHalf + "  limits:\n    cpu: 1\n"
	tests := []struct {
		name, text string
		want       []string
	}{
		{"each replica counts, and the highest class comes first", replicas(2, "a", "") + replicas(3, "b", guaranteed) + replicas(1, "c", guaranteed),
			[]string{"Guaranteed: 4 pods, cpu 4 to 4", "BestEffort: 2 pods, cpu  to "}},
		{"limits add up", replicas(2, "a", limited) + replicas(1, "b", limited), []string{"Burstable: 3 pods, cpu 1500m to 3"}},
		{"one pod with no limit leaves the class without", replicas(1, "a", limited) + replicas(1, "b", requestsHalf) + replicas(1, "c", limited),
			[]string{"Burstable: 3 pods, cpu 1500m to "}},
		{"no replicas cost nothing", replicas(0, "a", guaranteed) + replicas(-1, "b", guaranteed), nil},
		{"a PodTemplate runs no pod", object("v1", "PodTemplate", "a", "template:\n  spec:\n"+policytest.Indent(container(guaranteed), 4)), nil},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var got []string
			for _, total := range explained(t, tt.text, policy.Options{}).QosTotals {
				request, limit := total.Resources.Requests["cpu"], total.Resources.Limits["cpu"]
				got = append(got, fmt.Sprintf("%s: %d pods, cpu %s to %s", total.QosClass, total.Pods, request.Quantity, limit.Quantity))
			}
			if !slices.Equal(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

const requestsHalf = "resources:\n  requests:\n    cpu: 500m\n"
