package helm_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

func TestAPlaceholderExcusesOnlyItsOwnFailure(t *testing.T) {
	const schema = `
-- values.schema.json --
{"properties": {"copies": {"type": "integer"}, "args": {"type": "array"}, "mode": {"enum": ["a"]}}}
`
	values := func(text string) string { return "-- values-prod.yaml --\n" + text + "\n" }
	template := func(text string) string { return "-- templates/more.yaml --\n" + text + "\n" }
	rendertest.Run(t, web, []rendertest.Case{
		{Name: "the schema refuses its type", Files: schema + values("copies: ${COPIES}"), Want: []string{"values-prod.yaml:1 skip template"}},
		{Name: "the schema refuses its text", Files: schema + values("mode: ${MODE}"), Want: []string{"values-prod.yaml:1 skip template"}},
		{Name: "the schema refuses another key too", Files: schema + values("copies: ${COPIES}\nmode: b"), Want: []string{"values-prod.yaml:2 error render"}},
		{Name: "text around it stays text", Files: schema + values("args: echo ${HOME}"), Want: []string{"values-prod.yaml:1 error render"}},
		{Name: "braces for tpl are none", Files: schema + values(`copies: "{{ .Values.a }}"`), Want: []string{"values-prod.yaml:1 error render"}},
		{
			Name: "a template needs a number", Files: values("copies: ${COPIES}") + template("{{ if gt (.Values.copies | default 1.0) 9.0 }}{{ end }}"),
			Want: []string{"values-prod.yaml:1 skip template"},
		},
		{
			Name: "a template tests it", Files: values("mode: ${MODE}") + template("{{ if ne (.Values.mode | default `a`) `a` }}\n{{ fail `bad mode` }}\n{{ end }}"),
			Want: []string{"templates/more.yaml:2 skip template"},
		},
		{
			Name: "a required value is missing", Files: values("name: ${NAME}\nopen: true") + template("{{ if .Values.open }}\n{{ required `give a host` .Values.host }}\n{{ end }}"),
			Want: []string{"templates/more.yaml:2 error render: give a host"},
		},
		{
			Name: "a template is broken, and the schema refuses only the placeholder", Files: schema + values("copies: ${COPIES}\nopen: true") + template("{{ if .Values.open }}\n# {{ .Values.copies }} {{ div 1 0 }}\n{{ end }}"),
			Want: []string{"templates/more.yaml:2 error render"},
		},
		{
			Name: "a template tests it through a variable", Files: values("key: ${KEY}") + template("{{ with $k := .Values.key }}\n{{ if lt (len $k) 32 }}{{ fail `too short` }}{{ end }}\n{{ end }}"),
			Want: []string{"templates/more.yaml:2 skip template"},
		},
		{Name: "it stands for a list", Files: values("hosts: ${HOSTS}") + template("{{ range .Values.hosts }}{{ end }}"), Want: []string{"values-prod.yaml:1 skip template"}},
		{Name: "it stands for a map", Files: values("db: ${DB}") + template("{{ with .Values.db }}\n# {{ .host }}\n{{ end }}"), Want: []string{"values-prod.yaml:1 skip template"}},
		{
			Name: "a template takes it apart", Files: values("address: ${ADDRESS}") + template("# {{ index (splitList `:` (.Values.address | default `a:1`)) 1 }}"),
			Want: []string{"values-prod.yaml:1 skip template"},
		},
		{
			Name: "the schema chooses its demands by it", Want: []string{"values-prod.yaml:2 skip template"},
			Files: values("mode: ${MODE}\nsize: 100") + `-- values.schema.json --
{"if": {"properties": {"mode": {"const": "large"}}}, "else": {"$ref": "#/$defs/small"}, "$defs": {"small": {"properties": {"size": {"maximum": 10}}}}}
`,
		},
		{
			Name: "it is a key", Want: []string{"values-prod.yaml:2 skip template"},
			Files: values("hosts:\n  ${HOST}: a") + `-- values.schema.json --
{"properties": {"hosts": {"additionalProperties": false}}}
`,
		},

		{Name: "it breaks the syntax", Files: schema + values("copies: {{ copies }}"), Want: []string{"values-prod.yaml:1 skip template"}},
		{
			Name: "it does, and may stand for several items", Want: []string{"values-prod.yaml:1 skip template"},
			Files: values("hosts: [ {{ hosts }} ]") + "-- values.schema.json --\n" + `{"properties": {"hosts": {"minItems": 2}}}` + "\n",
		},
		{Name: "it does, beside a key that the schema refuses", Files: schema + values("copies: {{ copies }}\nmode: b"), Want: []string{"values-prod.yaml:2 error render"}},
		{Name: "it does, beside another syntax error", Files: values("copies: {{ copies }}\n---\na: b\n c: d"), Want: []string{"values-prod.yaml:4 error render"}},
		{Name: "it does, and switches a broken template on", Files: values("copies: {{ copies }}\nname: web") + template("{{ if .Values.name }}\n{{ div 1 0 }}\n{{ end }}"), Want: []string{"templates/more.yaml:2 error render"}},
		{Name: "it does, and the defaults fail as well", Files: values("copies: {{ copies }}") + template("{{ div 1 0 }}"), Want: []string{"templates/more.yaml:1 error render"}},
		{
			Name: "it does, and mends the defaults", Files: values("db:\n  host: {{ host }}") + template("# {{ .Values.db.host }}"),
			Want: []string{"templates/more.yaml:1 skip needs-values", "values-prod.yaml:2 skip template"},
		},
		{
			Name: "a file with actions mends nothing", Files: values("{{ if a }}\nb: c\n{{ end }}") + template("{{ div 1 0 }}"),
			Want: []string{"templates/more.yaml:1 error render", "values-prod.yaml:2 skip template"},
		},
	})
}
