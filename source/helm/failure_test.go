package helm_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

// Each pattern for the words of Helm's errors has a case here that needs it.
func TestFailuresOfTemplates(t *testing.T) {
	rendertest.Run(t, web, []rendertest.Case{
		{Name: "a template that does not parse", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  a: {{ if }}
`, Want: []string{"templates/settings.yaml:6 error render: the template does not parse: missing value for if"}},
		{Name: "a failing action, and the value that it reads", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  a: {{ .Values.service.tls.name }}
`, Want: []string{"templates/settings.yaml:6 error render: the template fails at .Values.service.tls.name: nil pointer … (values values.yaml:1)"}},
		{Name: "a failing helper, and its caller", Files: `
-- templates/_a.tpl --
{{- define "a" }}
{{ div 1 0 }}
{{- end }}
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  a: {{ include "a" . }}
`, Want: []string{"templates/_a.tpl:2 error render: the template fails at div 1 0 … (template templates/settings.yaml:6)"}},
		{Name: "tpl does not quote its text", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  a: {{ tpl "{{ nothing }}" . }}
`, Want: []string{`templates/settings.yaml:6 error render … error calling tpl: function "nothing" not defined`}},
		{Name: "the environment is out of reach", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  a: {{ env "HOME" }}
`, Want: []string{"templates/settings.yaml:6 error render … no chart read the environment"}},
		{Name: "output that is no YAML", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  a: {{ "b: c" }}
`, Want: []string{"templates/settings.yaml:6 error syntax"}},
		{Name: "a values file that empties a map is to blame", Files: `
-- values-prod.yaml --
# Production.
service:
`, Want: []string{"values-prod.yaml:2 error render … (template templates/service.yaml:6)"}},
		{Name: "a switch is not to blame for a broken template", Files: `
-- values-prod.yaml --
extra: true
-- templates/extra.yaml --
{{ if .Values.extra }}{{ div 1 0 }}{{ end }}
`, Want: []string{"templates/extra.yaml:1 error render"}},
	})
}

func TestAValueOfTheWrongShapeIsToBlame(t *testing.T) {
	files := func(values, template string) string {
		return "-- values-prod.yaml --\n# Production.\n" + values + "\n-- templates/more.yaml --\n" + template + "\n"
	}
	within := func(action string) string { return "{{ with .Values.extra }}\n# " + action + "\n{{ end }}" }
	atValue := []string{"values-prod.yaml:2 error render … (template templates/more.yaml:2)"}
	rendertest.Run(t, web, []rendertest.Case{
		{Name: "a string that is ranged over", Files: files("extra: a", within("{{ range $k, $v := . }}{{ end }}")), Want: atValue},
		{Name: "a string whose field is read", Files: files("extra: a", within("{{ .name }}")), Want: atValue},
		{Name: "a number that is indexed", Files: files("extra: 1", within("{{ index . `a` }}")), Want: atValue},
		{Name: "a list that is indexed by a key", Files: files("extra: [a]", within("{{ index . `a` }}")), Want: atValue},
		{Name: "a string that a function takes for a map", Files: files("extra: a", within("{{ keys . }}")), Want: atValue},
		{
			Name: "an item of a list", Files: files("hosts:\n  - name: a\n  - b", "{{ range .Values.hosts }}\n# {{ .name }}\n{{ end }}"),
			Want: []string{"values-prod.yaml:4 error render … (template templates/more.yaml:2)"},
		},
		{
			Name: "but not one that only chooses the branch", Want: []string{"templates/more.yaml:2 error render"},
			Files: files("mode: ha", "{{ if eq (toString .Values.mode) `ha` }}\n# {{ .Values.service.port.number }}\n{{ end }}"),
		},
		{Name: "nor one where the template has lost its dot", Files: files("extra: a", within("{{ .Release }}")), Want: []string{"templates/more.yaml:2 error render"}},
		{Name: "nor one that only switches the fault on", Files: files("extra: a", within("{{ $.Release.Name.first }}")), Want: []string{"templates/more.yaml:2 error render"}},
	})
}

func TestFailuresOfChartYAML(t *testing.T) {
	rendertest.Run(t, web, []rendertest.Case{
		{Name: "a version that is none", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: one
`, Want: []string{"Chart.yaml:3 error render … invalid"}},
		{Name: "a wrong type", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
keywords: web
`, Want: []string{"Chart.yaml:4 error render"}},
		{Name: "an empty maintainer", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
maintainers:
  -
`, Want: []string{"Chart.yaml:4 error render"}},
		{Name: "a bad alias", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
dependencies:
  - name: db
    alias: d.b
`, Want: []string{"Chart.yaml:4 error render"}},
		{Name: "a kubeVersion that the target is not", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
kubeVersion: "<1.20"
`, Want: []string{"Chart.yaml:4 error render: the chart requires kubeVersion"}},
	})
}

func TestDemands(t *testing.T) {
	rendertest.Run(t, web+`
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ required "give a name" .Values.name }}

`, []rendertest.Case{
		{Name: "defaults that lack a value are skipped", Want: []string{"templates/settings.yaml:4 skip needs-values … give a name"}},
		{Name: "a values file that lacks it fails", Files: `
-- values-prod.yaml --
service:
  port: 81
`, Want: []string{
			"templates/settings.yaml:4 skip needs-values",
			"templates/settings.yaml:4 error render: give a name",
		}},
	})
}

func TestDefaultsThatEachValuesFileMends(t *testing.T) {
	rendertest.Run(t, web+`
-- values.yaml --
service:
  port: 0
`, []rendertest.Case{
		{Name: "are skipped", Files: `
-- ci/a-values.yaml --
service:
  port: 81
`, Want: []string{"templates/service.yaml:2 skip needs-values"}},
		{Name: "fail if one does not", Files: `
-- ci/a-values.yaml --
service:
  port: 81
-- ci/b-values.yaml --
service:
  type: NodePort
`, Want: []string{"values.yaml:2 error apiserver"}},
	})
}
