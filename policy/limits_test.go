package policy_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/test/sample"
)

func impatient(t *testing.T) *policy.Checker {
	t.Helper()
	limits := policy.DefaultLimits
	limits.CheckTime, limits.RenderTime, limits.WorkerMemory, limits.RenderedBytes = 500*time.Millisecond, 500*time.Millisecond, 256<<20, 1<<20
	c, err := policy.New(policy.Config{Limits: limits})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestWorkPastALimitCostsOnlyItsOwnVerdict(t *testing.T) {
	c := impatient(t)
	costlyRule := strings.Replace(widgetCRD, "          properties:\n", "          x-kubernetes-validations:\n            - rule: \""+sample.CostlyCEL+"\"\n          properties:\n", 1)
	costlyPattern := strings.Replace(widgetCRD, "type: integer\n              maximum: 10", "type: string\n              pattern: '"+strings.Repeat("(a|b){1000}", 20)+"c'", 1)
	for _, e := range []walked{
		{"a policy", repository{"a.yaml": sample.CostlyPolicy}, "a.yaml:1 limit"},
		{"a CRD's rule", repository{"a.yaml": costlyRule, "b.yaml": widget}, "a.yaml:1 limit; b.yaml:1 limit"},
		{"a CRD's pattern", repository{"a.yaml": costlyPattern, "b.yaml": strings.Replace(widget, "20", strings.Repeat("a", 200_000), 1)}, "b.yaml:1 limit"},
		{
			"a template's loop",
			repository{"a/Chart.yaml": chartFile, "a/templates/a.yaml": "{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}\n"},
			"a/templates/a.yaml:1 render",
		},
	} {
		report, err := c.Check(t.Context(), policy.Request{Tree: e.files.with("web.yaml", web).tree()})
		if err != nil || placesOf(report) != e.want || report.Results[len(report.Results)-1].Status != "valid" {
			t.Errorf("%s: got %+v, %v", e.name, report, err)
		}
	}
}

func TestAnInputThatRendersTooMuchIsRefused(t *testing.T) {
	chart := repository{"Chart.yaml": chartFile, "templates/a.yaml": webService + `  externalName: {{ repeat 2000000 "a" }}` + "\n"}
	_, err := impatient(t).Check(t.Context(), policy.Request{Tree: chart.tree()})
	if input, isInput := errors.AsType[*policy.InputError](err); !isInput || !input.TooLarge || input.Option.Value != "max-rendered-bytes" {
		t.Errorf("got %v", err)
	}
}

func TestPlainObjectsNeedNoWorker(t *testing.T) {
	c := impatient(t)
	report, err := c.Check(t.Context(), policy.Request{Files: files(web, webService, baselineNamespace, vpaOf("a", ""))})
	if err != nil || !report.Valid || c.Workers() != 0 {
		t.Errorf("got %+v, %v, and %d workers", report, err, c.Workers())
	}
}
