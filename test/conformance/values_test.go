package conformance

import (
	"encoding/json"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

type number = json.Number

// oddTexts are near the edges of the formats that Kubernetes checks.
var oddTexts = []string{
	" padded ", "Upper", "under_score", "a.b", "a/b", "a:b", "-dash", "dot.", "..", "../up", "/absolute", "*", "a b", "é", "0", "80", "101%",
	"192.0.2.01", "::ffff:192.0.2.1", "2001:DB8:0::1", "127.0.0.1", "192.0.2.1/24", "None", "system-x", "kubernetes.io/x", "$(VAR)", "a\nb",
}

// meaningfulKeys are the labels, annotations and resources that some rule looks for.
var meaningfulKeys = []string{
	"cpu", "memory", "storage", "hugepages-1Gi", "example.com/gpu", "requests.cpu", "app",
	"beta.kubernetes.io/os", "kubernetes.io/metadata.name", "kubernetes.io/ingress.class", "batch.kubernetes.io/job-name",
	"kubernetes.io/config.mirror", "controller.kubernetes.io/pod-deletion-cost", "scheduler.alpha.kubernetes.io/tolerations",
	"scheduler.alpha.kubernetes.io/preferAvoidPods", "seccomp.security.alpha.kubernetes.io/pod",
	"container.apparmor.security.beta.kubernetes.io/app", "pod-security.kubernetes.io/warn", "api-approved.kubernetes.io",
	"service.kubernetes.io/topology-mode", "service.beta.kubernetes.io/load-balancer-source-ranges",
	"volume.beta.kubernetes.io/storage-class", "autoscaling.alpha.kubernetes.io/metrics", "deprecated.daemonset.template.generation",
	"kubernetes.io/enforce-mountable-secrets",
}

var (
	smallNumbers = []any{number("0"), number("1"), number("2"), number("7"), number("100"), number("101"), number("3600"), number("30080")}
	largeNumbers = []any{number("65536"), number("2147483647"), number("2147483648"), number("9223372036854775807"), number("9223372036854775808")}
	everyType    = []any{"text", "1", "true", number("1"), number("1.5"), true, []any{}, []any{"text"}, map[string]any{}, map[string]any{"key": "text"}}

	// scalarSamples are by the name of a type that decodes itself.
	scalarSamples = map[string][]any{
		"Quantity":    {"1", "3", "250m", "1500m", "0.1m", "64Mi", "3Gi", "1e3", number("2")},
		"IntOrString": {number("1"), number("8080"), "10%", "http"},
		"Time":        {"2026-01-01T00:00:00Z"},
		"MicroTime":   {"2026-01-01T00:00:00.000000Z"},
	}
)

func someKey(mapType reflect.Type) string {
	if mapType.Key() == reflect.TypeFor[corev1.ResourceName]() {
		return "cpu"
	}
	return "key"
}

func pick[T any](d *dice, choices []T) T { return choices[d.IntN(len(choices))] }

func (d *dice) pickValue(choices []any) any { return runtime.DeepCopyJSONValue(pick(d, choices)) }

// plausible makes a value that the server might accept: one from a seed, or else one by the type.
func (d *dice) plausible(field fieldID, t reflect.Type) any {
	if seen := d.seen[usage{field, t}]; len(seen) > 0 && d.IntN(4) > 0 {
		return d.pickValue(seen)
	}
	if samples, ok := scalarSamples[t.Name()]; ok {
		return d.pickValue(samples)
	}
	if values := d.enumOf(t); len(values) > 0 {
		return pick(d, values)
	}
	switch kind := t.Kind(); {
	case kind == reflect.String:
		return pick(d, []string{"app", "other", "example.com/name"})
	case kind == reflect.Bool:
		return d.IntN(3) > 0
	case t == reflect.TypeFor[[]byte]():
		return "ZXhhbXBsZQ=="
	case isScalar(t) && kind == reflect.Struct:
		return map[string]any{"type": "string"}
	case isScalar(t):
		return d.pickValue(smallNumbers)
	case kind == reflect.Slice:
		return []any{d.plausible(field, indirect(t.Elem()))}
	case kind == reflect.Map:
		return map[string]any{someKey(t): d.plausible(field, indirect(t.Elem()))}
	}
	fields := map[string]any{}
	eachField(t, func(id fieldID, t reflect.Type, optional bool) {
		if !optional {
			fields[id.name] = d.plausible(id, t)
		}
	})
	return fields
}

func (d *dice) enumOf(t reflect.Type) []string { return d.enums[t.PkgPath()+"."+t.Name()] }

// misspell changes a word's case, drops a letter or adds one.
func (d *dice) misspell(word string) string {
	if len(word) < 2 {
		return word + "x"
	}
	flipped := strings.ToUpper(word[:1])
	if flipped == word[:1] {
		flipped = strings.ToLower(flipped)
	}
	return strings.ToValidUTF8(pick(d, []string{flipped + word[1:], word[:len(word)-1], word + "s"}), "")
}
