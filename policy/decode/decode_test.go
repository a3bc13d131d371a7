package decode

import (
	"reflect"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	kubejson "sigs.k8s.io/json"

	"github.com/kubevet/kubevet/policy/manifest"
)

// FuzzDecodesAsKubernetes holds the decoder to the API server's: the same verdict, and the same values.
func FuzzDecodesAsKubernetes(f *testing.F) {
	for _, sample := range []string{
		`{"metadata":{"name":"a","labels":{"b":null},"creationTimestamp":null},"data":{"k":"aG\nk=","l":[104,105]},"immutable":true}`,
		`{"spec":{"replicas":1,"strategy":{"rollingUpdate":{"maxSurge":"5%"}},"template":{"spec":{"containers":[null,{"resources":{"limits":{"cpu":0.5}}}]}}}}`,
		`{"spec":{"Replicas":1,"paused":"true","selector":[],"template":{"spec":{"volumes":[{"name":1,"emptyDir":{}}]}}}}`,
		`{"spec":{"replicas":2147483648},"metadata":{"generation":1.5,"deletionTimestamp":"soon"},"data":{"k":"not base64"}}`,
	} {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, text string) {
		input := jsontext.Value(text)
		if !input.IsValid() || input.Compact() != nil || input.Kind() != '{' || manifest.HoldsHugeNumber(text) {
			return
		}
		for _, pair := range [][2]any{{&appsv1.Deployment{}, &appsv1.Deployment{}}, {&corev1.Secret{}, &corev1.Secret{}}} {
			got, want := pair[0], pair[1]
			found := new(Decoder).Into(got, manifest.Content{JSON: input}).Findings
			unknown, err := kubejson.UnmarshalStrict(input, want)
			if refused := err != nil || len(unknown) > 0; refused != (len(found) > 0) {
				t.Fatalf("%T: got %v, and Kubernetes gives %v, %v", got, found, unknown, err)
			}
			if err == nil && !reflect.DeepEqual(got, want) {
				t.Fatalf("got %v, and Kubernetes gives %v", got, want)
			}
		}
	})
}

func TestDifferences(t *testing.T) {
	const spec = "k8s.io/api/core/v1.PodSpec"
	decoder := New(map[Field]Difference{{spec, "hostname"}: {Since: "1.99"}, {spec, "priority"}: {Gate: "Some"}, {spec, "gone"}: {Removed: true}})
	tests := []struct{ spec, rule, gate string }{
		{`{"subdomain":"a"}`, "", ""},
		{`{"hostname":"a"}`, "newer-field", ""},
		{`{"hostname":null}`, "newer-field", ""},
		{`{"priority":0}`, "", "Some"},
		{`{"gone":1}`, "feature-gate", ""},
	}
	for _, tt := range tests {
		result, rule, gate := decoder.Into(&corev1.Pod{}, manifest.Content{JSON: []byte(`{"spec":` + tt.spec + `}`)}), "", ""
		for _, f := range result.Findings {
			rule += string(f.Rule)
		}
		for _, gated := range result.Gated {
			gate += gated.Gate
		}
		if rule != tt.rule || gate != tt.gate {
			t.Errorf("%s: got rule %q and gate %q", tt.spec, rule, gate)
		}
	}
}
