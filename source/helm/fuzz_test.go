package helm_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

// FuzzTracing holds for any template, helper and values that each finding stands at a line of the chart.
func FuzzTracing(f *testing.F) {
	seed := rendertest.Files(web, pod)
	for _, values := range []string{"name: Bad_Name", "probe:\n  period: 5", "ports:\n  - name: a", "sidecars: '- name: {{ .Values.a }}'\nmode: '1'"} {
		f.Add(seed["templates/pod.yaml"].Data, seed["templates/_helpers.tpl"].Data, []byte(values))
	}
	f.Fuzz(func(t *testing.T, template, helpers, values []byte) {
		files := rendertest.Files(web, pod, "-- values-prod.yaml --")
		files["templates/pod.yaml"].Data, files["templates/_helpers.tpl"].Data, files["values-prod.yaml"].Data = template, helpers, values
		rendertest.ExpectRealPlaces(t, files)
	})
}
