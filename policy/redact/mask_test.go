package redact_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/redact"
)

func TestFile(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{"only what names a Secret is shown", `
apiVersion: v1
kind: Secret
metadata:
  name: db
  labels:
    password: hunter2
type: Opaque
stringData:
  # it was hunter1
  password: "hunter2"
  key: |
    one
    two
`, `
apiVersion: v1
kind: Secret
metadata:
  name: db
  labels:
    password: ***
type: Opaque
stringData:
  # ***
  password: "***"
  key: ***
    ***
    ***
`},
		{"a ConfigMap is shown", `
kind: ConfigMap
data:
  mode: fast # why
`, `
kind: ConfigMap
data:
  mode: fast # why
`},
		{"a value that comes by an alias", `
kind: List
items:
- kind: ConfigMap
  data:
    copy: &value hunter2
- kind: Secret
  stringData:
    password: *value
`, `
kind: List
items:
- kind: ConfigMap
  data:
    copy: ***
- kind: Secret
  stringData:
    password: *value
`},
		{"a Secret that does not parse", `
kind: Secret
data:
  a: hunter2
   b: c
`, `
***
***
  ***
   ***
`},
		{"the pieces that separators have cut off", `
kind: Secret
data:
---
  a: hunter2
---
  b: hunter2
---
hunter2
`, `
kind: Secret
data:
---
  a: ***
---
  b: ***
---
***
`},
		{"a value that is read as a key", `{"kind": Secret, "data": {a:hunter2}}`, `{"kind": Secret, "data": {***}}`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := redact.File([]byte(tt.text), manifest.DefaultLimits); got != tt.want {
				t.Errorf("got %s\nwant %s", got, tt.want)
			}
		})
	}
}

func TestALongLineIsCutAroundTheMark(t *testing.T) {
	text := "first\n" + strings.Repeat("é", 100) + "x" + "MARK" + strings.Repeat("b", 200) + "\nlast"
	at := strings.Index(text, "MARK")
	got := *redact.Excerpt([]byte(text), manifest.Span{Start: at, End: at + 4})
	want := finding.Excerpt{Before: "…" + strings.Repeat("é", 39) + "x", Marked: "MARK", After: strings.Repeat("b", 80) + "…"}
	if got != want {
		t.Errorf("got %q", got)
	}
}

func TestWithhold(t *testing.T) {
	tests := []struct{ name, value, message, want string }{
		{"a long value goes wherever it stands", "hunter2", "no volume hunter2 here", "no volume *** here"},
		{"a short value goes where it is quoted", "a", `Invalid value: "a": must be a number`, `Invalid value: "***": must be a number`},
		{"a short number goes where it is the value", "63", "Invalid value: 63: at most 63", "Invalid value: ***: at most 63"},
		{"Go's escapes", "a\x01b\n", `Invalid value: "a\x01b\n"`, `Invalid value: "***"`},
		{"JSON's escapes", "a\x01<b", `Invalid value: {"k":"a\u0001\u003cb"}`, `Invalid value: {"k":"***"}`},
	}
	for _, tt := range tests {
		if got := (redact.Values{tt.value}).Withhold(tt.message); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestAHintThatIsMadeOfASecretGoes(t *testing.T) {
	f := finding.Finding{Message: `Invalid value: "Hunter_2"`, Value: "Hunter_2", Hint: `A name such as "hunter-2" would pass.`}
	if (redact.Values{"Hunter_2"}).Finding(&f); f.Hint != "" {
		t.Errorf("got %+v", f)
	}
}
