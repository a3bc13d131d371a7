package helm

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// mayNotEnd matches what only a worker can stop.
var mayNotEnd = regexp.MustCompile(`\d{3}|\de\d|0x|tpl[^}]*tpl|tpl.*\.Template`)

// FuzzSearch traces every field of a template's output in this process, where a panic shows and the fuzzer sees the code.
func FuzzSearch(f *testing.F) {
	const helpers = `{{- define "name" }}{{ printf "%s-web" .Release.Name | trunc 63 }}{{ end }}
{{- define "labels" }}
app: {{ include "name" . }}
{{- end }}`
	f.Add(`kind: Secret
metadata:
  name: {{ include "name" . }}
  labels: {{- include "labels" . | fromYaml | toYaml | nindent 4 }}
data:
  port: {{ .Values.service.port }}
  missing: {{ .Values.service.none }}
  {{- range $i, $item := .Values.list }}
  item{{ $i }}: "{{ $item.name }}-{{ $.Chart.Version }}"
  {{- end }}
  {{- tpl .Values.text . | nindent 2 }}
---
{ {{- with .Values.service }}"a": {{ toJson . }}{{ end }}}`, helpers, "service:\n  port: 80\nlist:\n  - name: a\ntext: 'b: {{ .Values.service.port }}'")
	f.Fuzz(func(t *testing.T, template, helpers, values string) {
		if mayNotEnd.MatchString(template+helpers+values) || strings.Contains(values, "tpl") || len(template)+len(helpers) > 2000 {
			t.Skip("it may not end")
		}
		files := &chartFiles{Files: []wireFile{
			{ChartFile, []byte("apiVersion: v2\nname: web\nversion: 1.0.0")},
			{ValuesFile, []byte(values)},
			{"templates/a.yaml", []byte(template)},
			{"templates/_a.tpl", []byte(helpers)},
		}}
		r := &rendering{Chart: &Chart{session: &render.Session{}}, request: request{Chart: worker.Share(worker.Key{}, files), Name: "a", HasCluster: true}}
		for _, rendered := range renderRelease(r.request).Documents {
			o := &origin{r, rendered}
			visitFields(render.NewDocument(rendered.Text, o, finding.Place{}, manifest.DefaultLimits).Top(), func(field render.Field) {
				found := trace(o.traceRequest(field), time.Now().Add(time.Minute))
				for _, h := range found.Hits {
					if h.Text != nil {
						found.Positions = append(found.Positions, *h.Text)
					}
				}
				for _, p := range found.Positions {
					if p.Start < 0 || p.End < p.Start || p.End > len(files.Files[p.File].Data) {
						t.Errorf("%s is traced to %+v, which its file lacks", field.Path(), p)
					}
				}
			})
		}
	})
}

func visitFields(field render.Field, visit func(render.Field)) {
	visit(field)
	for item := range field.Items() {
		if item.Spot.Key != nil {
			visit(item.OnItsKey())
		}
		visitFields(item, visit)
	}
}
