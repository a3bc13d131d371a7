package manifest

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// lineSlip is a mistake that can be made on any line that its pattern matches.
type lineSlip struct{ name, pattern, replacement, hint string }

var yamlSlips = []lineSlip{
	{"a double quote left open", `"([^"]*)$`, "$1", "closing quote"},
	{"a single quote left open", `'([^']*)$`, "$1", "closing quote"},
	{"a quote left open in brackets", `", "`, `, "`, "closing quote"},
	{"a bracket left open", `[\]}]$`, "", "Add the closing"},
	{"no space after the colon", `: `, ":", "space after the colon"},
	{"no colon", `: `, " ", "Put a colon"},
	{"no colon after a parent", `:$`, "", "Put a colon"},
	{"an equals sign", `: `, "=", "in place of the ="},
	{"no space after the dash", `^( *)- +`, "$1-", "space after the dash"},
	{"one space more", `^`, " ", "Line this up|indentation of this line"},
	{"one space less", `^ `, "", "Line this up|indentation of this line"},
	{"a tab", `^ +`, "\t", "Indent with spaces"},
	{"no-break spaces as indentation", `^ +`, "\u00a0\u00a0", "no-break"},
	{"a no-break space after the colon", `: `, ":\u00a0", "no-break"},
}

var jsonSlips = []lineSlip{
	{"a quote left open", `"([^"]*)$`, "$1", "closing quote"},
	{"no comma", `,$`, "", "Put a comma"},
	{"no colon", `": `, `" `, "Put a colon"},
	{"no-break spaces as indentation", `^ +"`, "\u00a0\u00a0\"", "no-break"},
}

// expectSlips makes each slip on each line in turn. What still parses is for the decoder to report.
func expectSlips(t *testing.T, slips []lineSlip, text, newline string) {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for _, slip := range slips {
		pattern, hint, refused := regexp.MustCompile(slip.pattern), regexp.MustCompile(slip.hint), 0
		for i, line := range lines {
			isText := strings.HasPrefix(strings.TrimSpace(line), "echo") || isBlank([]byte(line))
			if isText || !pattern.MatchString(line) {
				continue
			}
			changed := slices.Clone(lines)
			changed[i] = pattern.ReplaceAllString(line, slip.replacement)
			broken := strings.Join(changed, newline) + newline
			if documentsOf(broken)[0].Parse(DefaultLimits).Root != nil {
				continue
			}
			refused++
			if f := refusal(t, broken); f.Place.Line != i+1 || !hint.MatchString(f.Hint) {
				t.Errorf("%s on line %d, %q: got line %d, %q, %q", slip.name, i+1, changed[i], f.Place.Line, f.Message, f.Hint)
			}
		}
		if refused == 0 {
			t.Errorf("%s never broke the text", slip.name)
		}
	}
}

func TestASlipIsReportedOnItsOwnLineWithItsOwnHint(t *testing.T) {
	data, err := os.ReadFile("testdata/deployment.yaml")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	inList := "apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(text, "\n", "\n  ")
	byFour := regexp.MustCompile(`(?m)^( *)`).ReplaceAllString(strings.ReplaceAll(text, " - ", " -   "), "$1$1")
	var asJSON bytes.Buffer
	if err := json.Indent(&asJSON, read(text)[0].JSON, "", "  "); err != nil {
		t.Fatal(err)
	}
	t.Run("YAML", func(t *testing.T) { expectSlips(t, yamlSlips, text, "\n") })
	t.Run("CRLF", func(t *testing.T) { expectSlips(t, yamlSlips, text, "\r\n") })
	t.Run("a List", func(t *testing.T) { expectSlips(t, yamlSlips, inList, "\n") })
	t.Run("indented by four", func(t *testing.T) { expectSlips(t, yamlSlips, byFour, "\n") })
	t.Run("JSON", func(t *testing.T) { expectSlips(t, jsonSlips, asJSON.String(), "\n") })
}

func TestTheUnusualLineIsBlamedForBadIndentation(t *testing.T) {
	tests := []struct {
		name, text string
		line       int
	}{
		{"the first key is one space short", `
spec:
 replicas: 2
  paused: true
`, 2},
		{"the first key is a level too deep", `
metadata:
  name: web
spec:
    replicas: 2
  paused: true
`, 4},
		{"the second key is off, in a file indented by three", `
metadata:
   name: web
spec:
   replicas: 2
    paused: true
`, 5},
		{"the first key is off, in a file indented by three", `
metadata:
   name: web
   namespace: shop
spec:
  replicas: 2
   paused: true
`, 5},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if f := refusal(t, fixture(tt.text)); f.Place.Line != tt.line {
				t.Errorf("got line %d, %q; want line %d", f.Place.Line, f.Message, tt.line)
			}
		})
	}
}

func TestTheFirstOfTwoSlipsIsReported(t *testing.T) {
	f := refusal(t, "spec:\n  replicas:2\n  paused: true\n"+strings.Repeat("# far below\n", 10)+"status:\n  a: 1\n b: 2\n")
	if f.Place.Line != 2 {
		t.Errorf("got line %d, %q", f.Place.Line, f.Message)
	}
}

func TestANoBreakSpaceInAValueIsText(t *testing.T) {
	if got := read("note: 10\u00a0km\n")[0].Root.Text("note"); got != "10\u00a0km" {
		t.Errorf("got %q", got)
	}
}
