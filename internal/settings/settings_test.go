package settings

import (
	"reflect"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/manifest"
)

func parse(text string) ([]Setting, error) { return Parse(manifest.NewSource("a.yaml", []byte(text))) }

func TestValuesAreKeptAsTheyAreWritten(t *testing.T) {
	got, err := parse(`
kubernetes-version: 1.40
ignore-rule: &rules
  - apply-size
  - limit
feature-gates:
  ImageVolume: true
namespace:
ignore-kind: *rules
`)
	want := []Setting{
		{"kubernetes-version", []string{"1.40"}, "a.yaml:2"},
		{"ignore-rule", []string{"apply-size", "limit"}, "a.yaml:3"},
		{"feature-gates", []string{"ImageVolume=true"}, "a.yaml:7"},
		{"namespace", nil, "a.yaml:8"},
		{"ignore-kind", []string{"apply-size", "limit"}, "a.yaml:9"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAFileCannotWriteOrConnect(t *testing.T) {
	for _, name := range []string{"fix", "report", "server", "pull", "pull-host", "cache-dir"} {
		if _, err := parse(name + ": a\n"); err == nil || !strings.Contains(err.Error(), "only be given as a flag") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
