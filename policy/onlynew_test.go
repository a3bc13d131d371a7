package policy_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
)

func checkChange(t testing.TB, before, now repository, onlyNew bool) *api.Report {
	t.Helper()
	return check(t, policy.Request{Tree: now.tree(), PreviousTree: before.tree(), Base: &policy.Base{}, Options: policy.Options{OnlyNew: onlyNew}})
}

func TestOnlyNewFindingsAreReported(t *testing.T) {
	const badVariable = "            - name: A\n              value: 1\n"
	old := repository{"web.yaml": web + "          env:\n" + badVariable, "service.yaml": webService}
	tests := []struct {
		name   string
		now    repository
		want   string
		passed bool
	}{
		{"no change", old, "web.yaml skipped as old-errors", true},
		{"the old fault moves down", old.edited(t, "web.yaml", "env:\n", "env:\n            - name: B\n"), "web.yaml skipped as old-errors", true},
		{"its file moves", old.with("web.yaml", "", "apps/web.yaml", old["web.yaml"]), "apps/web.yaml skipped as old-errors", true},
		{"a second fault of the same kind", old.with("web.yaml", old["web.yaml"]+strings.Replace(badVariable, "A", "B", 1)), "web.yaml:22 wrong-type", false},
		{"a fault elsewhere", old.edited(t, "service.yaml", "name: web", "name: Web"), "service.yaml:4 apiserver; web.yaml skipped as old-errors", false},
	}
	for _, tt := range tests {
		report := checkChange(t, old, tt.now, true)
		if placesOf(report) != tt.want || report.Passed != tt.passed || report.Valid || report.Summary.Old != 1 {
			t.Errorf("%s: got %s, passed %v, and %+v", tt.name, placesOf(report), report.Passed, report.Summary)
		}
	}
}

func TestAnOldFindingExcusesOnlyItself(t *testing.T) {
	const broken = "kind: Pod\nmetadata:\n  a: b\n c: d\n"
	noImage := strings.Replace(web, "          image: nginx:1.29\n", "", 1)
	tests := []struct{ name, before, now, want string }{
		{"a second document that does not parse", broken, broken + "---\n" + strings.Replace(broken, "c:", "e:", 1), "a.yaml skipped as old-errors; a.yaml:9 syntax"},
		{"and one above the first", broken, strings.Replace(broken, "c:", "e:", 1) + "---\n" + broken, "a.yaml:4 syntax; a.yaml skipped as old-errors"},
		{"a container above one with the same fault", noImage, strings.Replace(noImage, "containers:\n", "containers:\n        - name: side\n", 1), "a.yaml:16 apiserver"},
	}
	for _, tt := range tests {
		if got := placesOf(checkChange(t, repository{"a.yaml": tt.before}, repository{"a.yaml": tt.now}, true)); got != tt.want {
			t.Errorf("%s: got %s", tt.name, got)
		}
	}
	listing := func(resources ...string) repository {
		return repository{"kustomization.yaml": kustomizationOf(resources...)}
	}
	if report := checkChange(t, listing("gone.yaml"), listing("gone.yaml", "gone.yaml"), true); report.Passed {
		t.Errorf("a second entry with the same fault passes: %s", placesOf(report))
	}
}

// platform has units that govern each other in each way that there is.
var platform = repository{
	"base/kustomization.yaml":      kustomizationOf("web.yaml", "service.yaml"),
	"base/web.yaml":                web,
	"base/service.yaml":            webService,
	"envs/prod/kustomization.yaml": kustomizationOf("../../base", "quota.yaml"),
	"envs/prod/quota.yaml":         strings.Replace(twoPodsQuota, "2", "5", 1),
	"envs/dev/kustomization.yaml":  kustomizationOf("../../base"),
	"tools/kustomization.yaml":     kustomizationOf("api.yaml", "widget.yaml"),
	"tools/api.yaml":               named(web, "api"),
	"tools/widget.yaml":            strings.Replace(widget, "20", "2", 1),
	"cluster/kustomization.yaml":   kustomizationOf("ns.yaml"),
	"cluster/ns.yaml":              baselineNamespace,
	"crds/kustomization.yaml":      kustomizationOf("widget.yaml"),
	"crds/widget.yaml":             widgetCRD,
	"chart/Chart.yaml":             chartFile,
	"chart/values.yaml":            "replicas: 1\n",
	"chart/values-big.yaml":        "replicas: 4\n",
	"chart/templates/shop.yaml":    strings.Replace(named(web, "shop"), "3", "{{ .Values.replicas }}", 1),
	"loose/job.yaml":               named(web, "batch"),
}

func TestUnchangedUnitsAreNotRendered(t *testing.T) {
	tests := []struct {
		name      string
		now       repository
		unchanged int
		want      string
	}{
		{"a chart changes", platform.edited(t, "chart/values-big.yaml", "4", "-4"), 5, "chart/values-big.yaml:1 apiserver"},
		{"a base changes", platform.edited(t, "base/service.yaml", "- port: 80", "- port: 81"), 4, ""},
		{"a unit breaks the CRD of one that is not rendered", platform.edited(t, "tools/widget.yaml", "2", "20"), 5, "tools/widget.yaml:5 crd-schema"},
		{"a CRD changes", platform.edited(t, "crds/widget.yaml", "size:", "width:"), 4, "tools/widget.yaml:5 unknown-field"},
		{"a Namespace's level changes", platform.edited(t, "cluster/ns.yaml", "baseline", "privileged"), 0, ""},
		{"only its annotations do", platform.with("cluster/kustomization.yaml", kustomizationOf("ns.yaml")+"commonAnnotations:\n  a: b\n"), 5, ""},
		{"a setting changes", platform.with("tools/.kubevet.yaml", "apply: server\n"), 0, ""},
	}
	for _, tt := range tests {
		if report := checkChange(t, platform, tt.now, true); report.Summary.Unchanged != tt.unchanged || placesOf(report) != tt.want {
			t.Errorf("%s: %d units are unchanged, with %s", tt.name, report.Summary.Unchanged, placesOf(report))
		}
	}
}

func TestAnUnchangedUnitLendsAKindThatIsSpelledWithAnEscape(t *testing.T) {
	const limits = "apiVersion: v1\nkind: \"\\u004cimitRange\"\nmetadata:\n  name: most\nspec:\n  limits:\n    - type: PersistentVolumeClaim\n      max:\n        storage: 2Gi\n"
	const claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\nspec:\n  accessModes: [ReadWriteOnce]\n  resources:\n    requests:\n      storage: 9Gi\n"
	before := repository{
		"cluster/kustomization.yaml": kustomizationOf("limits.yaml"), "cluster/limits.yaml": limits,
		"app/kustomization.yaml": kustomizationOf("service.yaml"), "app/service.yaml": webService,
	}
	now := before.with("app/kustomization.yaml", kustomizationOf("service.yaml", "claim.yaml"), "app/claim.yaml", claim)
	for _, onlyNew := range []bool{false, true} {
		if got := placesOf(checkChange(t, before, now, onlyNew)); got != "app/claim.yaml:8 limit-range" {
			t.Errorf("with onlyNew %v: got %s", onlyNew, got)
		}
	}
}

// edits each replace some text of a file. One whose text is not there changes nothing, and "" stands for the file's end.
var edits = [][3]string{
	{"base/web.yaml", "replicas: 3", "replicas: 6"}, {"base/web.yaml", "replicas: 3", "replicas: -3"}, {"base/web.yaml", "app: web", "app: shop"},
	{"base/web.yaml", "", "          tty: maybe\n"}, {"base/service.yaml", "- port: 80", "- port: 80\n      targetPort: http"},
	{"envs/prod/quota.yaml", "5", "1"}, {"envs/prod/kustomization.yaml", "  - ../../base\n", ""}, {"envs/prod/kustomization.yaml", "", "namePrefix: prod-\n"},
	{"envs/dev/kustomization.yaml", "", "replicas:\n  - name: web\n    count: 9\n"}, {"envs/dev/kustomization.yaml", "", "commonLabels:\n  stage: dev\n"},
	{"envs/dev/kustomization.yaml", "resources:\n", "resources:\n  - missing.yaml\n"}, {"envs/dev/kustomization.yaml", "", "nameSuffix: -dev\n"},
	{"tools/api.yaml", "replicas: 3", "replicas: 7"}, {"tools/api.yaml", "", "          securityContext:\n            privileged: true\n"},
	{"tools/api.yaml", "api", "web"}, {"tools/widget.yaml", "size: 2", "size: 11"}, {"tools/widget.yaml", "size: 2", "size: 9"},
	{"cluster/ns.yaml", "baseline", "restricted"}, {"cluster/ns.yaml", "baseline", "privileged"}, {"crds/widget.yaml", "maximum: 10", "maximum: 5"},
	{"chart/values.yaml", "1", "-1"}, {"chart/values-big.yaml", "4", "8"}, {"chart/values-big.yaml", "", "replcas: 2\n"},
	{"chart/templates/shop.yaml", "", "          securityContext:\n            privileged: true\n"}, {"chart/templates/shop.yaml", ".Values.replicas", ".Values.a.b"},
	{"cluster/kustomization.yaml", "", "commonAnnotations:\n  a: b\n"}, {"cluster/kustomization.yaml", "", "namespace: other\n"},
	{"crds/widget.yaml", "scope: Namespaced", "scope: Cluster"}, {"loose/widget.yaml", "", strings.Replace(named(widget, "loose"), "20", "7", 1)},
	{"loose/job.yaml", "replicas: 3", "replicas: 12"}, {"loose/job.yaml", "batch", "api"}, {"loose/.kubevet.yaml", "", "pod-security: restricted\n"},
}

func drawEdited(t *rapid.T, r repository, label string) repository {
	for _, edit := range rapid.SliceOfNDistinct(rapid.SampledFrom(edits), 0, 3, rapid.ID).Draw(t, label) {
		name, from, to := edit[0], edit[1], edit[2]
		if from != "" {
			r = r.with(name, strings.ReplaceAll(r[name], from, to))
		} else if !strings.Contains(r[name], to) {
			r = r.with(name, r[name]+to)
		}
	}
	return r
}

// findingsOf counts a report's findings by what they say.
func findingsOf(report *api.Report) map[string]int {
	counts := map[string]int{}
	for _, result := range report.Results {
		for _, f := range slices.Concat(result.Errors, result.Warnings) {
			about := result.Kind + " " + result.Name
			if f.Rule == "unread-value" {
				about = ""
			}
			counts[fmt.Sprint(result.Unit, "|", about, "|", f.Rule, "|", f.Field, "|", f.Message)]++
		}
	}
	return counts
}

func TestOnlyNewGivesExactlyTheNewFindingsOfAFullRun(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		before := drawEdited(r, platform, "old edits")
		now := drawEdited(r, before, "new edits")
		want, old := findingsOf(checkChange(t, before, now, false)), findingsOf(checkChange(t, before, before, false))
		for key := range want {
			if want[key] -= old[key]; want[key] <= 0 {
				delete(want, key)
			}
		}
		if got := findingsOf(checkChange(t, before, now, true)); !maps.Equal(got, want) {
			r.Fatalf("got  %v\nwant %v", got, want)
		}
	})
}
