package manifest

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
)

// fixture lets a test's YAML start on the line below its opening quote.
func fixture(text string) string { return strings.TrimPrefix(text, "\n") }

func documentsOf(text string) (documents []*Document) {
	for document := range Split("a.yaml", NewSource("", []byte(text)).Text, DefaultLimits) {
		documents = append(documents, document)
	}
	return documents
}

func read(text string) (objects []*Object) {
	for _, document := range documentsOf(text) {
		objects = append(objects, document.Parse(DefaultLimits).Objects...)
	}
	return objects
}

// refusal returns the one fault of the text's last object, with its place.
func refusal(t *testing.T, text string) finding.Finding {
	t.Helper()
	objects := read(text)
	o := objects[len(objects)-1]
	if !o.Unreadable || len(o.Faults()) != 1 {
		t.Fatalf("got the faults %+v, want the object to be unreadable for one:\n%s", o.Faults(), text)
	}
	f := o.Faults()[0]
	f.Place = o.Locate(&f).Place()
	return f
}
