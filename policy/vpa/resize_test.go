package vpa_test

import (
	"fmt"
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/policy/vpa"
	"github.com/kubevet/kubevet/test/policytest"
)

func decoded[T any](t *testing.T, text string) *T {
	t.Helper()
	value := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestResized(t *testing.T) {
	const limited = `
resources:
  requests:
    cpu: 100m
  limits:
    cpu: 200m
`
	tests := []struct{ name, resources, policy, want string }{
		{"the limit keeps its proportion", limited, "", "400m to 800m"},
		{"a container with no resources gets only a request", "", "", "400m to 0"},
		{"with requests only, the limit caps the target", limited, "controlledValues: RequestsOnly", "200m to 200m"},
		{"the policy's bounds cap the target", limited, "maxAllowed:\n  cpu: 300m", "300m to 600m"},
		{"a resource that is not controlled stays", limited, "controlledResources: [memory]", "100m to 200m"},
		{"a container that is Off stays", limited, "mode: 'Off'", "100m to 200m"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			text := withPolicies("- containerName: app\n"+policytest.Indent(tt.policy, 2)) + recommending("target:\n  cpu: 400m")
			autoscaler, pod := decoded[vpa.Object](t, text), decoded[corev1.Pod](t, policytest.Pod(policytest.Container(tt.resources)))
			given, givenPod := autoscaler.DeepCopy(), pod.DeepCopy()
			resized, _ := vpa.Resized(autoscaler, pod)
			resources := resized.Spec.Containers[0].Resources
			if got := fmt.Sprint(resources.Requests.Cpu(), " to ", resources.Limits.Cpu()); got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
			if !reflect.DeepEqual(autoscaler, given) || !reflect.DeepEqual(pod, givenPod) {
				t.Error("the arguments were changed")
			}
		})
	}
}
