package manifest

import "testing"

func TestParseTemplate(t *testing.T) {
	tests := []struct {
		name, text string
		want       Templating
		// json is "" for text that stays unreadable.
		json string
	}{
		{"a placeholder that YAML reads", "a: ${A}\n", AsWritten, `{"a":"${A}"}`},
		{"braces that YAML does not read", "a: {{ .A }}\nb: 1\n", WithPlaceholders, `{"a":"{{ .A }}","b":1}`},
		{"placeholders in a flow list", "a: [${A}, x-${B}]\n", WithPlaceholders, `{"a":["${A}","x-${B}"]}`},
		{"lines of actions are left out", "a: 1\n{{- if .B }}\nb: 2\n{{- end }}\n", WithActions, `{"a":1,"b":2}`},
		{"a comment excuses no syntax error", "# {{ .Values.a }}\na: 1\n b: 2\n", AsWritten, ""},
		{"a placeholder excuses no other syntax error", "a: {{ .A }}\nb: 1\n c: 2\n", AsWritten, ""},
		{"an alert's variable lacks its quotes", "summary: {{ $labels.pod }} is down\n", AsWritten, ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			tree := documentsOf(tt.text)[0].ParseTemplate(DefaultLimits)
			if got := string(tree.Objects[0].JSON); tree.Template != tt.want || got != tt.json {
				t.Errorf("got %d %s, want %d %s", tree.Template, got, tt.want, tt.json)
			}
		})
	}
}

func TestPlaceholders(t *testing.T) {
	tests := []struct {
		text    string
		has, is bool
	}{
		{"${A}", true, true},
		{"{{ a }} {% b %}", true, true},
		{"web-${A}", true, false},
		{"$(A)", false, false},
		{"{a}", false, false},
		{"", false, false},
	}
	for _, tt := range tests {
		if has, is := HasPlaceholder(tt.text), IsPlaceholder(tt.text); has != tt.has || is != tt.is {
			t.Errorf("%q: has one: %v; is one: %v", tt.text, has, is)
		}
	}
}
