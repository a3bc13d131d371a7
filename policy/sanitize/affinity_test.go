package sanitize_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/test/policytest"
)

func withAffinity(annotation, mark, spec string) string {
	return object("v1", "Pod", "web", `
  annotations:
    note: kept
    scheduler.alpha.kubernetes.io/affinity: '`+annotation+`' `+mark+`
spec:
`+policytest.Indent(container("")+spec, 2))
}

func TestAnAffinityThatCannotMove(t *testing.T) {
	expect(t, api.StepAffinity, policytest.Examples{
		"an empty section of the spec wins": withAffinity(`{"podAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": []}}`, "# goes",
			"affinity:\n  podAffinity: {} # warns"),
		"an annotation with an unknown field stays": withAffinity(`{"nodeAfinity": {}}`, "# warns", ""),
		"one that is no JSON stays":                 withAffinity(`{nodeAffinity`, "# warns", ""),
	})
}

func TestTheAnnotationFillsTheSectionsThatTheSpecLacks(t *testing.T) {
	for spec, want := range map[string]string{
		"":                              "  affinity:\n    podAffinity: {}\n",
		"affinity:\n  nodeAffinity: {}": "  affinity:\n    nodeAffinity: {}\n    podAffinity: {}\n",
	} {
		got := sanitized(t, withAffinity(`{"podAffinity": {}}`, "", spec), api.StepAffinity).Manifest
		if !strings.HasSuffix(got, want) || strings.Contains(got, "scheduler.alpha") {
			t.Errorf("got\n%s\nwant it to end in\n%s", got, want)
		}
	}
}
