package policy_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy"
)

func TestAPlaceholderExcusesOnlyItsOwnValue(t *testing.T) {
	with := func(from, to string) repository { return repository{"a.yaml": strings.Replace(web, from, to, 1)} }
	chart := repository{"Chart.yaml": chartFile, "templates/a.yaml": strings.Replace(web, "name: web", "name: {{ .Values.name }}", 1)}
	expectPlaces(t, policy.Request{}, []walked{
		{"in place of a number", with("3", "${REPLICAS}"), "a.yaml skipped as template"},
		{"in a name", with("name: web", "name: web-${STAGE}"), "a.yaml skipped as template"},
		{"in braces that break the syntax", with("name: web", "name: {{ name }}-web"), "a.yaml skipped as template"},
		{"where any text is sound", repository{"a.yaml": web + "          args: [\"${HOME}\"]\n"}, ""},
		{"beside another fault", repository{"a.yaml": strings.Replace(web, "3", "${REPLICAS}", 1) + "          tty: maybe\n"}, "a.yaml:18 wrong-type"},
		{"in a string where a list belongs", repository{"a.yaml": web + "          args: echo ${HOME}\n"}, "a.yaml:18 wrong-type"},
		{"in a comment", repository{"a.yaml": "# .Values.a {{ b }}\n" + web + "         tty: true\n"}, "a.yaml:19 syntax"},
		{"on a line of its own, which may add fields", with("          image: nginx:1.29\n", "{{ include \"image\" . }}\n"), "a.yaml skipped as template"},
		{"under a key that is invalid", repository{"a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  a/b: ${HOME}\n"}, "a.yaml:6 apiserver"},
		{"in a chart's values", chart.with("values.yaml", "name: web-${STAGE}\n"), "templates/a.yaml skipped as template"},
		{"but not braces that have missed their tpl", chart.with("values.yaml", "name: web-{{ .Release.Name }}\n"), "values.yaml:1 apiserver"},
		{"in a values file that is a template", chart.with("values.yaml", "name: web\n", "values.tpl.yaml", "name: {{ name }}\n"), "values.tpl.yaml skipped as template"},
		{"in a bare overlay", with("3", "${REPLICAS}").with("kustomization.yaml", kustomizationOf("a.yaml")), "a.yaml skipped as template"},
	})
	if got := placesOf(check(t, policy.Request{Tree: with("3", "${REPLICAS}").tree("a.yaml")})); got != "a.yaml:6 wrong-type" {
		t.Errorf("a file that is named gives %s", got)
	}
}

func TestWhatAWalkDoesNotCount(t *testing.T) {
	files := repository{
		"web.yaml": web, "empty.yaml": "# nothing\n", "ci.yaml": "on: push\n", "kind.yaml": "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n",
		"chart/Chart.yaml": chartFile, "chart/values.yaml": "port: 80\n", "chart/templates/service.yaml": strings.Replace(webService, "80", "{{ .Values.port }}", 1),
	}
	if report := check(t, policy.Request{Tree: files.tree()}); report.Summary.Objects != 2 || report.Summary.Valid != 2 || report.Summary.Units != 1 {
		t.Errorf("got %+v", report.Results)
	}
	report := check(t, policy.Request{Tree: files.tree("chart/values.yaml", "chart/templates/service.yaml", "ci.yaml")})
	if want := "chart/values.yaml skipped as not-a-manifest; chart/templates/service.yaml skipped as not-a-manifest; ci.yaml skipped as not-a-manifest"; placesOf(report) != want {
		t.Errorf("files that are named give %s", placesOf(report))
	}
}

func TestAChartWhoseDefaultsFail(t *testing.T) {
	chart := repository{"Chart.yaml": chartFile, "values.yaml": "port: 0\n", "templates/service.yaml": strings.Replace(webService, "- port: 80", "- targetPort: 80\n      port: {{ .Values.port }}", 1)}
	mended := chart.with("values-prod.yaml", "port: 80\n")
	expectPlaces(t, policy.Request{}, []walked{
		{"with no values file", chart, "values.yaml:1 apiserver"},
		{"only where each values file mends them", mended, "templates/service.yaml skipped as needs-values"},
		{"where the only one is a template", chart.with("values-dev.yaml", "name: {{ name }}\n"), "values.yaml:1 apiserver; values-dev.yaml skipped as template"},
		{"where one does not", mended.with("values-dev.yaml", "{}\n"), "values.yaml:1 apiserver; values.yaml:1 apiserver"},
	})
}
