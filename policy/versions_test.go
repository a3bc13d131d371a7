package policy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
)

// needs137 has a field on line 21 that came with Kubernetes 1.37.
const needs137 = web + `      volumes:
        - name: cache
          emptyDir:
            mode: 0700
`

func onVersions(versions string) policy.Options { return policy.Options{KubernetesVersion: versions} }

func TestARequestChoosesItsVersion(t *testing.T) {
	expectPlaces(t, policy.Request{}, []walked{{"the default", repository{"a.yaml": needs137}, "?a.yaml:21 feature-gate"}})
	expectPlaces(t, policy.Request{Options: onVersions("v1.35.2")}, []walked{{"an older one", repository{"a.yaml": needs137}, "a.yaml:21 newer-field"}})
}

func TestASubfolderHasItsOwnVersion(t *testing.T) {
	files := repository{"new/a.yaml": needs137, "old/a.yaml": needs137, "old/.kubevet.yaml": "kubernetes-version: 1.35\n"}
	report := check(t, policy.Request{Tree: files.tree()})
	if placesOf(report) != "?new/a.yaml:21 feature-gate; old/a.yaml:21 newer-field" || !slices.Equal(report.Results[1].Versions, []string{"1.35"}) {
		t.Errorf("got %+v", report.Results)
	}
}

func TestAnUpgradeIsPlanned(t *testing.T) {
	chart := repository{
		"Chart.yaml":             chartFile,
		"templates/always.yaml":  strings.Replace(webService, "80", "0", 1),
		"templates/upgrade.yaml": strings.Replace(web, "3", `{{ ternary -1 1 (semverCompare ">=1.36" .Capabilities.KubeVersion.Version) }}`, 1),
	}
	report := check(t, policy.Request{Tree: chart.tree(), Options: onVersions("1.37,1.34,1.36")})
	always, upgrade := report.Results[0], report.Results[1]
	if report.KubernetesVersion != "1.34,1.36,1.37" || len(report.Results) != 2 || report.Summary.Invalid != 2 {
		t.Fatalf("got %+v", report)
	}
	if always.Errors[0].Versions != nil || len(upgrade.Errors) != 1 || !slices.Equal(upgrade.Errors[0].Versions, []string{"1.36", "1.37"}) {
		t.Errorf("got %+v and %+v", always.Errors, upgrade.Errors)
	}
	if v := report.Versions; v[0].Breaks != 0 || v[1].Breaks != 1 || v[2].Breaks != 1 || v[0].Summary.Valid != 1 {
		t.Errorf("got %+v", v)
	}
}

func TestTheCheckersContextBindsEveryVersion(t *testing.T) {
	strict, err := policy.New(policy.Config{Context: files(twoPodsQuota), PodSecurity: api.PodSecurityLevelBaseline, Targets: []string{"1.35", "1.37"}})
	if err != nil {
		t.Fatal(err)
	}
	report, err := strict.Check(t.Context(), policy.Request{Files: files(privilegedWeb), Options: onVersions("1.35")})
	if err != nil || placesOf(report) != "a.yaml:16 resource-quota; a.yaml:19 pod-security" {
		t.Errorf("got %+v, %v", report, err)
	}
	if _, err := strict.Check(t.Context(), policy.Request{Files: files(web), Options: onVersions("1.36")}); err == nil || !strings.Contains(err.Error(), "1.35, 1.37") {
		t.Errorf("a version that is no target gives %v", err)
	}
}

func TestASecondCheckerLeavesTheFirstOnesGatesAlone(t *testing.T) {
	gated, err := policy.New(policy.Config{FeatureGates: map[string]bool{"InPlace": true}})
	if err != nil {
		t.Fatal(err)
	}
	request := policy.Request{Files: files(vpaOf("a", "updatePolicy: {updateMode: InPlace}"))}
	if report, err := gated.Check(t.Context(), request); err != nil || !report.Valid {
		t.Errorf("with the gate on, got %+v, %v", report, err)
	}
	if report := check(t, request); report.Valid {
		t.Error("the first checker has the gate on too")
	}
}
