package helm_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

const db = `
-- charts/db/Chart.yaml --
apiVersion: v2
name: db
version: 2.0.0
-- charts/db/values.yaml --
port: 5432
-- charts/db/templates/service.yaml --
apiVersion: v1
kind: Service
metadata:
  name: {{ .Chart.Name }}
spec:
  ports:
    - port: {{ (.Values.global).port | default .Values.port }}
`

func TestSubcharts(t *testing.T) {
	rendertest.Run(t, web+db, []rendertest.Case{
		{Name: "a default of a subchart is placed there", Files: `
-- charts/db/values.yaml --
port: 70000
`, Want: []string{"charts/db/values.yaml:1 error apiserver … (template charts/db/templates/service.yaml:7)"}},
		{Name: "the value of a parent wins", Files: `
-- values.yaml --
service:
  port: 80
db:
  port: 70000
`, Want: []string{"values.yaml:4 error apiserver"}},
		{Name: "a global value is the top chart's", Files: `
-- values.yaml --
service:
  port: 80
global:
  port: 70000
`, Want: []string{"values.yaml:4 error apiserver"}},
		{Name: "each alias has its own values", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
dependencies:
  - name: db
    version: 2.x
    alias: first
  - name: db
    version: 2.x
    alias: second
-- values.yaml --
service:
  port: 80
first:
  port: 1
second:
  port: 70000
`, Want: []string{"values.yaml:6 error apiserver"}, Renders: []string{"name: first", "name: second"}},
		{Name: "a condition switches one off", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
dependencies:
  - name: db
    version: 2.x
    condition: db.enabled
-- values.yaml --
service:
  port: 80
db:
  enabled: false
  port: 70000
`, Lacks: []string{"name: db"}},
		{Name: "the .helmignore of the parent holds for it", Files: `
-- .helmignore --
draft.yaml
-- charts/db/templates/draft.yaml --
{{ broken
`},
		{Name: "its own .helmignore does not", Files: `
-- charts/db/.helmignore --
service.yaml
`, Renders: []string{"name: db"}},
		{Name: "its values must be a map", Files: `
-- values-prod.yaml --
db: off
`, Want: []string{"values-prod.yaml:1 error render: the values of a subchart must be a map"}},
		{Name: "its Chart.yaml is placed", Files: `
-- charts/db/Chart.yaml --
apiVersion: v2
name: db
version: two
`, Want: []string{"charts/db/Chart.yaml:3 error render"}},
		{Name: "Helm takes every file in charts for a chart", Files: `
-- charts/README.md --
Subcharts.
`, Want: []string{"Chart.yaml:1 error render: charts/README.md is no chart"}},
	})
}

func TestLocalDependencies(t *testing.T) {
	rendertest.Run(t, web, []rendertest.Case{
		{Name: "a file:// one is read from its folder", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
dependencies:
  - name: parts
    version: 1.x
    repository: file://parts
-- parts/Chart.yaml --
apiVersion: v2
name: parts
version: 1.0.0
type: library
-- parts/templates/_name.tpl --
{{- define "name" -}}
Bad_Name
{{- end }}
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "name" . }}

`, Want: []string{"parts/templates/_name.tpl:2 error apiserver"}},
		{Name: "a missing one is placed at its entry", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
dependencies:
  - name: parts
    repository: file://parts
`, Want: []string{"Chart.yaml:6 error render: cannot read parts"}},
		{Name: "none may lie outside the tree", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
dependencies:
  - name: a
    repository: file://../a
  - name: b
    repository: file:///b
`, Want: []string{
			"Chart.yaml:6 error render … outside the tree",
			"Chart.yaml:8 error render … outside the tree",
		}},
		{Name: "a cycle ends", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
dependencies:
  - name: again
    repository: file://.
`, Want: []string{"Chart.yaml:6 error render … cycle"}},
	})
}

func TestAbsentDependencies(t *testing.T) {
	rendertest.Run(t, web+`
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
dependencies:
  - name: redis
    version: 1.0.0
    repository: https://charts.example.com
    condition: redis.enabled
`, []rendertest.Case{
		{Name: "it is skipped by name, and the rest is checked", Files: `
-- values.yaml --
service:
  port: 70000
`, Want: []string{
			"Chart.yaml:5 skip not-pulled … redis",
			"values.yaml:2 error apiserver",
		}},
		{Name: "one that is switched off is not missed", Files: `
-- values.yaml --
service:
  port: 80
redis:
  enabled: false
`},
		{Name: "a template that needs its helper is skipped", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "redis.name" . }}

`, Want: []string{
			"Chart.yaml:5 skip not-pulled",
			"templates/settings.yaml:1 skip not-pulled",
		}, Renders: []string{"port: 80"}},
		{Name: "a field that needs its default is excused", Files: `
-- values.yaml --
redis:
  enabled: true
-- templates/service.yaml --
apiVersion: v1
kind: Service
metadata:
  name: cache
spec:
  ports:
    - port: {{ .Values.redis.port }}
`, Want: []string{
			"Chart.yaml:5 skip not-pulled",
			"templates/service.yaml:2 skip not-pulled",
		}},
		{Name: "a demand for its default is excused", Files: `
-- values.yaml --
service:
  port: 80
redis:
  enabled: true
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ required "a name" .Values.redis.name }}

`, Want: []string{
			"Chart.yaml:5 skip not-pulled",
			"templates/settings.yaml:1 skip not-pulled",
		}},
	})
}
