package policy_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
)

var checker = func() *policy.Checker {
	c, err := policy.New(policy.Config{})
	if err != nil {
		panic(err)
	}
	return c
}()

// files names the texts a.yaml, b.yaml and so on.
func files(texts ...string) []manifest.Source {
	var sources []manifest.Source
	for i, text := range texts {
		sources = append(sources, manifest.NewSource(fmt.Sprintf("%c.yaml", 'a'+i), []byte(text)))
	}
	return sources
}

func check(t testing.TB, request policy.Request) *api.Report {
	t.Helper()
	report, err := checker.Check(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// verdictOf lists a report's findings as "rule field", with "?" before each warning.
func verdictOf(report *api.Report) string {
	var parts []string
	for _, result := range report.Results {
		for _, f := range result.Errors {
			parts = append(parts, strings.TrimSpace(f.Rule+" "+f.Field))
		}
		for _, f := range result.Warnings {
			parts = append(parts, strings.TrimSpace("?"+f.Rule+" "+f.Field))
		}
		if result.Status == api.StatusSkipped {
			parts = append(parts, "skipped")
		}
	}
	return strings.Join(parts, "; ")
}

// example is an input, and its whole verdict as verdictOf gives it.
type example struct{ name, text, want string }

func expect(t *testing.T, request policy.Request, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			request.Files = files(e.text)
			if report := check(t, request); verdictOf(report) != e.want {
				t.Errorf("got  %s\nwant %s\n%+v", verdictOf(report), e.want, report.Results)
			}
		})
	}
}

// doc writes one document. The body holds its other top-level fields in flow style.
func doc(apiVersion, kind, name, body string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}\n", apiVersion, kind, name, body)
}

// podOf has one container with the given fields, and the given fields in its spec.
func podOf(container, spec string) string {
	return doc("v1", "Pod", "web", "spec: {containers: [{name: a, image: a, "+container+"}], "+spec+"}")
}

// workloadOf selects and labels its pods with app: name.
func workloadOf(kind, name, spec, container string) string {
	return doc("apps/v1", kind, name, fmt.Sprintf(
		"spec: {selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: a, image: a, %s}]}}, %s}", name, container, spec))
}

func vpaOf(name, spec string) string {
	return doc("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", name, "spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, "+spec+"}")
}

// TestMain fixes the seed of the property tests, unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

const guaranteed = "resources: {limits: {cpu: 1, memory: 1Gi}}"

func sanitized(t *testing.T, text string, steps ...api.Step) *api.Sanitized {
	t.Helper()
	result, err := checker.Sanitize(t.Context(), files(text)[0], steps)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func valueOf(t *testing.T, text string) (value any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}
