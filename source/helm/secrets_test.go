package helm_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

func TestValuesOfSecretsAreNeverShown(t *testing.T) {
	rendertest.ExpectHidden(t, web+`
-- templates/secret.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: db
data:
  dsn: {{ .Values.db.dsn | toString | b64enc }}
-- values.yaml --
service:
  port: 80
db:
  dsn: Hunter2_Hunter2
`, map[string]string{
		"one that is not encoded": `
-- templates/secret.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: db
data:
  dsn: {{ .Values.db.dsn }}
`,
		"one that another object has too": `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels:
    dsn: {{ .Values.db.dsn }}!
`,
		"one on the line of a fault": `
-- values.yaml --
service: {port: 70000, note: Hunter2_Hunter2}
db: {dsn: x}
`,
		"one under a misspelt key": `
-- values-prod.yaml --
bd: {dsn: Hunter2_Hunter2}
dsn: Hunter2_Hunter2
`,
		"one that the schema refuses": `
-- values-prod.yaml --
db:
  dsn: Hunter2_Hunter2
-- values.schema.json --
{"properties": {"db": {"properties": {"dsn": {"pattern": "^postgres:"}}}}}
`,
		"one that the schema refuses while a template fails": `
-- values-prod.yaml --
db:
  dsn: Hunter2_Hunter2
service: 3
-- values.schema.json --
{"properties": {"db": {"properties": {"dsn": {"pattern": "^postgres:"}}}}}
`,
		"one that tpl cannot parse": `
-- values-prod.yaml --
db:
  dsn: "Hunter2{{"
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  a: {{ tpl .Values.db.dsn . | len | quote }}
`,
		"one of which tpl takes a part for a function": `
-- values-prod.yaml --
db:
  dsn: "{{ .Release.Name }}:a{{Hunter2}}"
-- templates/settings.yaml --
a: {{ tpl .Values.db.dsn . | len | quote }}
`,
		"one of which tpl takes a part for a field": `
-- values-prod.yaml --
db:
  dsn: "a{{.Hunter2.b}}"
-- templates/settings.yaml --
a: {{ tpl .Values.db.dsn . | len | quote }}
`,
		"one that a chart quotes when it fails": `
-- values-prod.yaml --
password: Hunter2_Hunter2
-- templates/check.yaml --
{{ with .Values.password }}{{ fail (print "weak: " .) }}{{ end }}
`,
		"one in a file that does not parse": `
-- values-prod.yaml --
db:
  dsn: Hunter2: Hunter2
`,
		"one in a file that is no map": `
-- values-prod.yaml --
Hunter2_Hunter2
`,
	}, "Hunter2", "SHVudGVy")
}
