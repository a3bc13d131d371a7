package kustomize_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

func TestHelmCharts(t *testing.T) {
	rendertest.Run(t, overlay+`
-- prod/charts/db/Chart.yaml --
apiVersion: v2
name: db
version: 1.0.0
-- prod/charts/db/values.yaml --
port: 5432
-- prod/charts/db/templates/service.yaml --
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-{{ .Release.Namespace }}
spec:
  ports:
    - port: {{ .Values.port }}
`, []rendertest.Case{
		{Name: "a release has its name, and the namespace of the kustomization", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
namespace: shop
helmCharts:
  - name: db
    releaseName: db
`, Renders: []string{"name: db-shop"}},
		{Name: "an inline value is placed", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
helmCharts:
  - name: db
    valuesInline:
      port: 70000
`, Want: []string{"prod/kustomization.yaml:6 error apiserver … (template prod/charts/db/templates/service.yaml:7)"}},
		{Name: "so is one in a file", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
helmCharts:
  - name: db
    additionalValuesFiles:
      - db.yaml
-- prod/db.yaml --
port: 70000
`, Want: []string{"prod/db.yaml:1 error apiserver"}},
		{Name: "with merge, the values of the chart win", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
helmCharts:
  - name: db
    valuesMerge: merge
    valuesInline:
      port: 70000
`, Renders: []string{"port: 5432"}},
		{Name: "a test is left out on request", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
helmCharts:
  - name: db
    skipTests: true
-- prod/charts/db/templates/test.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations:
    helm.sh/hook: post-install,test
`, Lacks: []string{"settings"}},
		{Name: "output that Kustomize refuses is placed in its template", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
helmCharts:
  - name: db

-- prod/charts/db/templates/a.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  a: b
  a: c
`, Want: []string{"prod/charts/db/templates/a.yaml:7 error render"}},
		{Name: "a remote one is skipped", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
helmCharts:
  - name: cache
    repo: https://charts.example.com
`, Want: []string{"prod/kustomization.yaml:4 skip not-pulled"}, Renders: []string{"name: web"}},
	})
}
