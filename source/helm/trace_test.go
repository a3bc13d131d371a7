package helm_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

const pod = `
-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "name" . }}
  labels:
    version: {{ .Chart.AppVersion | quote }}
    {{- include "labels" . | fromYaml | toYaml | nindent 4 }}
spec:
  containers:
    - name: web
      image: web
      {{- with .Values.probe }}
      livenessProbe:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      ports:
        {{- range .Values.ports }}
        - containerPort: {{ .containerPort }}
        {{- end }}
      env:
        - name: MODE
          value: {{ .Values.mode | default "plain" }}
    {{- tpl (.Values.sidecars | default "") . | nindent 4 }}
-- templates/_helpers.tpl --
{{- define "name" -}}
{{- printf "%s-pod" (tpl (.Values.name | default .Release.Name) .) | trunc 63 -}}
{{- end }}
{{- define "labels" -}}
tier: front
{{- end }}
`

func TestTracingToValues(t *testing.T) {
	rendertest.Run(t, web+pod, []rendertest.Case{
		{Name: "the last file that sets a value", Files: `
-- values-prod.yaml --
service:
  port: 70000
`, Want: []string{"values-prod.yaml:2 error apiserver … (template templates/service.yaml:8)"}},
		{Name: "a key within toYaml", Files: `
-- values-prod.yaml --
probe:
  tcpSocket:
    port: 80
  period: 5
`, Want: []string{"values-prod.yaml:4 error unknown-field … (template templates/pod.yaml:14)"}},
		{Name: "a map that lacks a field", Files: `
-- values-prod.yaml --
# Production.
probe:
  periodSeconds: 5
`, Want: []string{"values-prod.yaml:2 error apiserver"}},
		{Name: "an item of a range", Files: `
-- values-prod.yaml --
ports:
  - containerPort: 80
  - containerPort: 70000
`, Want: []string{"values-prod.yaml:3 error apiserver"}},
		{Name: "an item that lacks the key that is read", Files: `
-- values-prod.yaml --
ports:
  - containerPort: 80
  - name: http
`, Want: []string{"values-prod.yaml:3 error apiserver"}},
		{Name: "a misspelt key", Files: `
-- values.yaml --
service:
  type: ClusterIP
  prot: 80
`, Want: []string{"values.yaml:3 error apiserver"}},
		{Name: "a list in the place of a number", Files: `
-- values-prod.yaml --
service:
  port: [80]
`, Want: []string{"values-prod.yaml:2 error wrong-type"}},
		{Name: "a part of a name", Files: `
-- values-prod.yaml --
name: Bad_Name
`, Want: []string{"values-prod.yaml:1 error apiserver"}},
		{Name: "a value that another takes in", Files: `
-- values-prod.yaml --
name: "{{ .Values.team }}-web"
team: Bad_Team
`, Want: []string{"values-prod.yaml:2 error apiserver"}},
		{Name: "a line of YAML in a text", Files: `
-- values-prod.yaml --
sidecars: |
  - name: proxy
    image: proxy
    imagePullPolicy: Sometimes
`, Want: []string{"values-prod.yaml:4 error apiserver"}},
		{Name: "a version in Chart.yaml", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
appVersion: 1.0+build
`, Want: []string{"Chart.yaml:4 error apiserver … (template templates/pod.yaml:6)"}},
	})
}

func TestTracingToTemplates(t *testing.T) {
	rendertest.Run(t, web+pod, []rendertest.Case{
		{Name: "the labels that the server makes of a Job's name", Files: `
-- templates/job.yaml --
apiVersion: batch/v1
kind: Job
metadata:
  name: a job
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: a
          image: a
`, Want: []string{"templates/job.yaml:4 error apiserver … subdomain", "templates/job.yaml:4 error apiserver … a valid label"}},
		{Name: "a template that drops the quotes of a sound value", Files: `
-- values-prod.yaml --
mode: "1"
`, Want: []string{"templates/pod.yaml:22 error wrong-type … Add | quote there. (values values-prod.yaml:1)"}},
		{Name: "a number that quotes alone would not mend", Files: `
-- values-prod.yaml --
mode: 1
`, Want: []string{"values-prod.yaml:1 error wrong-type … Add | quote there. (template templates/pod.yaml:22)"}},
		{Name: "a misspelt action", Files: `
-- templates/service.yaml --
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: {{ .Values.service.prot }}
      targetPort: 8080
`, Want: []string{"templates/service.yaml:7 error apiserver … (values values.yaml:2)"}},
		{Name: "a block where a scalar belongs", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels:
    service:
      {{- toYaml .Values.service | nindent 6 }}
`, Want: []string{"templates/settings.yaml:6 error wrong-type"}},
		{Name: "text of a helper that passes through trunc", Files: `
-- templates/_helpers.tpl --
{{- define "name" -}}
{{- printf "%s-Bad_Pod" (tpl (.Values.name | default .Release.Name) .) | trunc 63 -}}
{{- end }}
{{- define "labels" -}}
tier: front
{{- end }}
`, Want: []string{"templates/_helpers.tpl:2 error apiserver … (template templates/pod.yaml:4)"}},
		{Name: "text of a helper that passes through fromYaml", Files: `
-- templates/_helpers.tpl --
{{- define "name" -}}
{{- printf "%s-pod" (tpl (.Values.name | default .Release.Name) .) | trunc 63 -}}
{{- end }}
{{- define "labels" -}}
tier: not a label
{{- end }}
`, Want: []string{"templates/_helpers.tpl:5 error apiserver … (template templates/pod.yaml:7)"}},
		{Name: "a file that a template reads", Files: `
-- files/extra.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: Bad_Name
-- templates/extra.yaml --
{{ .Files.Get "files/extra.yaml" }}
`, Want: []string{"files/extra.yaml:4 error apiserver"}},
		{Name: "an empty value is not blamed for its default", Files: `
-- values.yaml --
service:
  port: 80
title: ""
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Values.title | default "Bad_Name" }}

`, Want: []string{"templates/settings.yaml:4 error apiserver"}},
		{Name: "a template in JSON", Files: `
-- templates/a.json --
{"apiVersion": "v1", "kind": "ConfigMap",
 "metadata": { {{- if true }}
  "name": "Bad_Name"{{ end }}}}
`, Want: []string{"templates/a.json:3 error apiserver"}},
	})
}

func TestOnlyValuesAreFixed(t *testing.T) {
	for name, c := range map[string]struct {
		files   string
		isFixed bool
	}{
		"a value":                       {"-- values.yaml --\nservice:\n  port: 80\n  type: nodeport", true},
		"a value that a function turns": {"-- values.yaml --\nservice:\n  type: NodePort\n-- templates/service.yaml --\n" + service("{{ .Values.service.type | lower }}"), false},
		"a template":                    {"-- templates/service.yaml --\n" + service("nodeport"), false},
	} {
		if found := rendertest.Findings(rendertest.Check(t, rendertest.Files(web, c.files))); len(found) != 1 || (found[0].Fix != nil) != c.isFixed {
			t.Errorf("%s: got %+v, want one finding with a fix: %v", name, found, c.isFixed)
		}
	}
}

func service(kind string) string {
	return "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  ports:\n    - port: 80\n  type: " + kind
}
