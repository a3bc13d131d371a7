package policy_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/catalog"
)

func TestWhichCRDJudges(t *testing.T) {
	roomy := strings.Replace(widgetCRD, "maximum: 10", "maximum: 100", 1)
	environments := repository{"prod/widget.yaml": widget, "staging/widget.yaml": widget}
	expectPlaces(t, policy.Request{}, []walked{
		{"none", repository{"widget.yaml": widget}, "widget.yaml skipped as no-schema"},
		{"one from any cluster", environments.with("prod/crd.yaml", widgetCRD), "prod/widget.yaml:5 crd-schema; staging/widget.yaml:5 crd-schema"},
		{"the cluster's own", environments.with("prod/crd.yaml", widgetCRD, "staging/crd.yaml", roomy), "prod/widget.yaml:5 crd-schema"},
		{"one that a chart installs", repository{"chart/Chart.yaml": chartFile, "chart/templates/crd.yaml": widgetCRD, "widget.yaml": widget}, "widget.yaml:5 crd-schema"},
	})
	expectPlaces(t, policy.Request{Context: files(roomy)}, []walked{
		{"the input's replaces the context's", repository{"crd.yaml": widgetCRD, "widget.yaml": widget}, "widget.yaml:5 crd-schema"},
		{"but not from a crds folder, which Helm never updates", repository{"Chart.yaml": chartFile, "crds/crd.yaml": widgetCRD, "templates/widget.yaml": widget}, ""},
	})
}

func TestAChartSeesTheCRDsAtHand(t *testing.T) {
	chart := repository{
		"chart/Chart.yaml":            chartFile,
		"chart/templates/web.yaml":    web,
		"chart/templates/widget.yaml": `{{ if .Capabilities.APIVersions.Has "example.com/v1/Widget" }}` + "\n" + widget + "{{ end }}\n",
	}
	expectPlaces(t, policy.Request{}, []walked{
		{"without the CRD", chart, ""},
		{"with it", chart.with("crds/widget.yaml", widgetCRD), "chart/templates/widget.yaml:6 crd-schema"},
	})
}

func TestACatalog(t *testing.T) {
	const schema = `{"type": "object", "properties": {"size": {"type": "integer", "maximum": 10}, "colour": {"type": "string"}}, "additionalProperties": false}`
	schemas := repository{"example.com/widget_v1.json": schema}
	withCatalog, err := policy.New(policy.Config{Catalogs: []*catalog.Catalog{catalog.Folder("schemas", schemas.tree().View(), ".")}})
	if err != nil {
		t.Fatal(err)
	}
	small := strings.Replace(widget, "20", "2", 1)
	for _, e := range []walked{
		{"its schema judges", repository{"a.yaml": widget}, "a.yaml:5 crd-schema"},
		{"a CRD comes first", repository{"a.yaml": widget, "crd.yaml": strings.Replace(widgetCRD, "maximum: 10", "maximum: 100", 1)}, ""},
		{"a misspelt field is an error", repository{"a.yaml": small + "color: red\n"}, "a.yaml:6 unknown-field"},
		{"a field that a newer CRD may have is a warning", repository{"a.yaml": small + "weight: 1\n"}, "?a.yaml:6 unknown-field"},
		{"a version that it lacks", repository{"a.yaml": strings.Replace(widget, "/v1", "/v2", 1)}, "a.yaml skipped as no-schema"},
	} {
		report, err := withCatalog.Check(t.Context(), policy.Request{Tree: e.files.tree()})
		if err != nil || placesOf(report) != e.want {
			t.Fatalf("%s: got %+v, %v", e.name, report, err)
		}
		for _, f := range append(report.Results[0].Errors, report.Results[0].Warnings...) {
			if !strings.Contains(f.Hint, "from the catalog schemas") {
				t.Errorf("%s: the hint is %q", e.name, f.Hint)
			}
		}
	}
}
