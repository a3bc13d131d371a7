package decode

import (
	"reflect"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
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
	f.Add(`{"spec":{"ports":[{"port":80,"targetPort":"http"}],"selector":{"a":1}},"status":{"conditions":[{"lastTransitionTime":"2024-01-01T00:00:00Z"}]}}`)
	f.Add(`{"spec":{"versions":[{"schema":{"openAPIV3Schema":{"items":[{"maximum":1e3}],"default":{"a":[]},"additionalProperties":true}}}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		input := jsontext.Value(text)
		if input.Kind() != '{' {
			return
		}
		// The decoder is given what the reader makes of a file.
		objects := manifest.ParseValue(input, manifest.DefaultLimits).Objects
		if len(objects) != 1 || objects[0].JSON == nil || objects[0].HugeNumber {
			return
		}
		input = objects[0].JSON
		for _, kind := range []any{appsv1.Deployment{}, corev1.Secret{}, corev1.Service{}, apiextensionsv1.CustomResourceDefinition{}} {
			got, want := reflect.New(reflect.TypeOf(kind)).Interface(), reflect.New(reflect.TypeOf(kind)).Interface()
			found := new(Decoder).Into(got, manifest.Content{JSON: input}).Findings
			unknown, err := kubejson.UnmarshalStrict(input, want)
			if refused := err != nil || len(unknown) > 0; refused != (len(found) > 0) {
				t.Fatalf("%T: got %v, and Kubernetes gives %v, %v", got, found, unknown, err)
			}
			if err == nil && !reflect.DeepEqual(got, want) {
				t.Fatalf("got %v, and Kubernetes gives %v", got, want)
			}
		}
		var want map[string]any
		if err := kubejson.UnmarshalCaseSensitivePreserveInts(input, &want); err != nil {
			t.Fatal(err)
		}
		delete(want, "metadata")
		if got, _ := Generic(input); !reflect.DeepEqual(got, want) {
			t.Fatalf("as maps and lists, got %#v, and Kubernetes gives %#v", got, want)
		}
	})
}
