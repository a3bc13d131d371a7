package redact_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/test/policytest"
)

// token is in each Secret's value, and must be in nothing that is shown.
const token = "hunter2"

// layouts hold a Secret whose value is VALUE. Each has a uid, so that sanitizing makes a diff.
var layouts = []string{
	`apiVersion: v1
kind: Secret
metadata:
  name: db
  uid: u
  labels:
    app: db
stringData:
  user: admin
  password: VALUE
  port: 5432
---
apiVersion: v1
kind: ConfigMap
metadata:
  uid: u
  name: settings
data:
  mode: 1
`,
	`apiVersion: v1
data:
  password: VALUE
  tls.crt: |
    VALUE
kind: Secret
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: VALUE
  name: db
  uid: u
type: kubernetes.io/tls
`,
	`apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Secret
  metadata:
    name: db
    uid: u
  stringData:
    password: &password VALUE
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: *password
    uid: u
    labels:
      *password : *password
  spec:
    replicas: *password
    selector:
      matchLabels:
        app: *password
    template:
      spec:
        restartPolicy: *password
        containers:
        - name: *password
          image: *password
          resources:
            limits:
              memory: *password
          volumeMounts:
          - name: *password
`,
	`{
  "apiVersion": "v1",
  "kind": "Secret",
  "metadata": {"name": "db", "uid": "u"},
  "type": "kubernetes.io/dockerconfigjson",
  "stringData": {
    ".dockerconfigjson": VALUE
  }
}
`,
	`apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  uid: u
---
apiVersion: v1
kind: Secret
metadata:
  name: db
  uid: u
stringData:
  password: VALUE
`,
}

// slips are mistakes on one line. Each returns the lines that stand in its place.
var slips = []func(line string) []string{
	func(line string) []string { return []string{line} },
	func(string) []string { return nil },
	func(line string) []string { return []string{line, line} },
	func(line string) []string { return []string{"---", line} },
	func(line string) []string { return []string{" " + line} },
	func(line string) []string { return []string{"  " + line} },
	func(line string) []string { return []string{strings.TrimPrefix(line, "  ")} },
	func(line string) []string { return []string{"\t" + line} },
	func(line string) []string { return []string{strings.Replace(line, ": ", ":", 1)} },
	func(line string) []string { return []string{strings.Replace(line, ":", "", 1)} },
	func(line string) []string { return []string{strings.Replace(line, ": ", `: "`, 1)} },
	func(line string) []string { return []string{strings.Replace(line, "  ", "\u00a0\u00a0", 1)} },
	func(line string) []string { return []string{strings.Replace(line, "e", "a", 1)} },
	func(line string) []string { return []string{strings.ToLower(line)} },
	func(line string) []string { return []string{"# " + line} },
	func(line string) []string { return []string{line + ":"} },
}

func withSlip(layout string, slip, line int, value string) string {
	lines := strings.Split(layout, "\n")
	line %= len(lines)
	lines = slices.Concat(lines[:line], slips[slip%len(slips)](lines[line]), lines[line+1:])
	return strings.NewReplacer("VALUE", value, "value\n", value+"\n").Replace(strings.Join(lines, "\n"))
}

// expectNoLeak looks at the whole report of each job, at the list of sanitize's changes, and at its diff.
func expectNoLeak(t *testing.T, text string) {
	t.Helper()
	file := policytest.Files(text)[0]
	var shown []any
	for _, job := range []policy.Job{policy.Validate, policy.ExplainQoS} {
		report, err := policytest.Checker().Check(t.Context(), policy.Request{Job: job, Files: []manifest.Source{file}})
		if err != nil {
			t.Fatal(err)
		}
		shown = append(shown, report)
	}
	cleaned, err := policytest.Checker().Sanitize(t.Context(), file, nil)
	if err != nil {
		t.Fatal(err)
	}
	// A diff from nothing has every line that any diff could.
	shown = append(shown, cleaned.Changes, cleaned.Errors, cleaned.Warnings, cleaned.Skipped,
		policy.Diff(file, []byte(cleaned.Manifest), policy.DefaultLimits), policy.Diff(file, nil, policy.DefaultLimits))
	all, err := json.Marshal(shown)
	if err != nil {
		t.Fatal(err)
	}
	if at := strings.Index(strings.ToLower(string(all)), token); at >= 0 {
		t.Errorf("the value is shown in …%s… for\n%s", all[max(0, at-150):at+len(token)], text)
	}
}

func TestNoSlipShowsASecretsValue(t *testing.T) {
	for _, layout := range layouts {
		for slip := range slips {
			for line := range strings.Count(layout, "\n") {
				expectNoLeak(t, withSlip(layout, slip, line, `"Hunter2!"`))
			}
		}
	}
}

// FuzzMasking gives a Secret any value on one line, quoted or as it is, and makes one slip.
func FuzzMasking(f *testing.F) {
	for layout := range uint8(len(layouts)) {
		for _, before := range []string{"", "*", "&", "!", "{", "[", "a: ", "a #", `"`, "| ", "%", "{{ ", "a\x01<"} {
			f.Add(layout, uint8(0), uint8(0), before, "}", before == "a\x01<")
		}
	}
	f.Fuzz(func(t *testing.T, layout, slip, line uint8, before, after string, isQuoted bool) {
		value := before + token + after
		if isQuoted {
			value = strconv.Quote(value)
		} else if strings.ContainsFunc(value, func(r rune) bool { return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' }) {
			return
		}
		expectNoLeak(t, withSlip(layouts[int(layout)%len(layouts)], int(slip), int(line), value))
	})
}
