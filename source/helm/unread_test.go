package helm_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

func TestUnreadKeys(t *testing.T) {
	rendertest.Run(t, web+db, []rendertest.Case{
		{Name: "a slip gets a suggestion", Files: `
-- values-prod.yaml --
service:
  prot: 81
`, Want: []string{`values-prod.yaml:2 warning unread-value … Did you mean "port"`}},
		{Name: "so does one in the values of a subchart", Files: `
-- values-prod.yaml --
db:
  prot: 81
`, Want: []string{`values-prod.yaml:2 warning unread-value … Did you mean "port"`}},
		{Name: "the keys of a subchart are read", Files: `
-- values-prod.yaml --
db:
  port: 81
`},
		{Name: "a map that is used whole may have any key", Files: `
-- values-prod.yaml --
data:
  any: thing
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data: {{ toJson .Values.data }}
`},
		{Name: "so may values that are used whole", Files: `
-- values-prod.yaml --
any: thing
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  all: {{ .Values.AsMap | toJson | quote }}
`},
		{Name: "a value may read another", Files: `
-- values-prod.yaml --
text: "{{ .Values.other }}"
other: thing
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  text: a{{ tpl (.Values.text | default "") . }}
`},
		{Name: "an anchor is read by YAML", Files: `
-- values-prod.yaml --
common: &port 81
service:
  port: *port
`},
		{Name: "a condition reads its key", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
dependencies:
  - name: db
    version: 2.x
    condition: withDatabase
-- values-prod.yaml --
withDatabase: true
`},
		{Name: "an absent dependency may read any key", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
dependencies:
  - name: redis
    version: 1.0.0
    repository: https://charts.example.com

-- values-prod.yaml --
any: thing
`, Want: []string{"Chart.yaml:5 skip not-pulled"}},
	})
}
