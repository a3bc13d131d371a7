package manifest

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	clean := fixture(`
apiVersion: v1
kind: ConfigMap
data:
  é: |
    one
    two
---
apiVersion: v1
kind: Secret
`)
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	littleEndian, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	bigEndian, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, saved := range map[string]string{
		"CRLF":               windows,
		"CR":                 strings.ReplaceAll(clean, "\n", "\r"),
		"byte order mark":    "\ufeff" + clean,
		"UTF-16":             littleEndian,
		"UTF-16 big-endian":  bigEndian,
		"no last line break": strings.TrimSuffix(clean, "\n"),
		"joined with cat":    "\ufeff" + strings.Replace(clean, "---\n", "---\n\ufeff", 1),
	} {
		objects := read(saved)
		if len(objects) != 2 || objects[0].Root.Text("data.é") != "one\ntwo\n" || objects[1].Kind != "Secret" || objects[1].Line() != 8 {
			t.Errorf("%s: got %+v", name, objects)
		}
	}
}

func TestDocumentsKnowTheirLineAndTheirHelmTemplate(t *testing.T) {
	var got []string
	for _, d := range documentsOf(fixture(`
---
# Source: chart/templates/empty.yaml
---
# Source: chart/templates/service.yaml
kind: Service
--- # a comment
broken: [
---
kind: Pod
`)) {
		got = append(got, fmt.Sprint(d.Line(), " ", d.Template))
	}
	if want := "5 chart/templates/service.yaml; 7 ; 9 "; strings.Join(got, "; ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFileOfCommentsAndSeparatorsIsEmpty(t *testing.T) {
	for text, want := range map[string]bool{"": true, "# a\n---\n\n---\n": true, "\ufeff\n": true, "---\nnull\n": false, "{}": false} {
		if got := NewSource("", []byte(text)).IsEmpty(); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestMayHoldAllowsForEscapes(t *testing.T) {
	for text, want := range map[string]bool{"kind: LimitRange": true, `kind: "\u004cimitRange"`: true, "kind: Pod": false} {
		if got := documentsOf(text)[0].MayHold("LimitRange"); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestLargeListsAreReadItemByItem(t *testing.T) {
	const count = 4000
	const jsonItem = "{\"metadata\":\n{\"name\": \"a-long-enough-name\"}}"
	for name, text := range map[string]string{
		"YAML": "apiVersion: v1\nitems:\n" + strings.Repeat("- metadata:\n    name: a-long-enough-name\n", count) + "kind: PodList\n",
		"JSON": "{\"apiVersion\": \"v1\",\n\"items\": [\n" + strings.Repeat(jsonItem+",\n", count-1) + jsonItem + "], \"kind\": \"PodList\"}",
	} {
		objects := read(text)
		final := objects[len(objects)-1]
		if len(objects) != count || final.Kind != "Pod" || final.Line() != 2*count+1 || final.Tree == objects[0].Tree {
			t.Errorf("%s: got %d objects, the last a %q on line %d", name, len(objects), final.Kind, final.Line())
		}
	}
}

func TestABrokenItemOfALargeListSparesTheOthers(t *testing.T) {
	items := strings.Repeat("- kind: Pod\n  metadata:\n    name: a-long-enough-name\n", 2000)
	objects := read("kind: List\nitems:\n" + items + "- kind: Pod\n  spec: [\n" + items)
	for i, o := range objects {
		if o.Unreadable != (i == 2000) {
			t.Fatalf("item %d of %d: unreadable is %v", i, len(objects), o.Unreadable)
		}
	}
}
