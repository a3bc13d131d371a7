package policy_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
)

func TestASubfoldersSettingsHoldBelowIt(t *testing.T) {
	teams := repository{"a/deep/web.yaml": privilegedWeb, "b/api.yaml": named(privilegedWeb, "api")}
	strict := teams.with("a/.kubevet.yaml", "pod-security: baseline\n")
	expectPlaces(t, policy.Request{}, []walked{
		{"a level", strict, "a/deep/web.yaml:19 pod-security"},
		{"the nearest file wins", strict.with("a/deep/.kubevet.yaml", "pod-security: privileged\n"), ""},
		{"the file at the top", teams.with(".kubevet.yaml", "pod-security: baseline\n"), "a/deep/web.yaml:19 pod-security; b/api.yaml:19 pod-security"},
		{"lists add up", strict.with(".kubevet.yaml", "ignore-rule: [pod-security]\n", "a/deep/.kubevet.yaml", "ignore-rule: [apply-size]\n"), ""},
		{"a glob starts at its folder", teams.with("a/.kubevet.yaml", "ignore-path: [deep/*.yaml, api.yaml]\n"), "a/deep/web.yaml skipped as ignored"},
		{"an exclude", strict.with("a/deep/.kubevet.yaml", "exclude: [web.yaml]\n"), ""},
		{
			"context, with a path from its folder",
			teams.with("a/.kubevet.yaml", "context: [../live/ns.yaml]\n", "live/ns.yaml", baselineNamespace, ".kubevet.yaml", "exclude: [live]\n"),
			"a/deep/web.yaml:19 pod-security",
		},
		{"a setting of the whole run is left to the run", teams.with("a/.kubevet.yaml", "output: json\n"), ""},
	})
	loose := policy.Options{PodSecurity: api.PodSecurityLevelPrivileged}
	expectPlaces(t, policy.Request{Options: loose}, []walked{{"the caller's choice wins", strict, ""}})
	expectPlaces(t, policy.Request{Options: loose, Settings: policy.Settings{FromFile: []string{"pod-security"}}},
		[]walked{{"unless it is from a file too", strict, "a/deep/web.yaml:19 pod-security"}})
	expectPlaces(t, policy.Request{Settings: policy.Settings{Off: true}}, []walked{{"the files are not read", strict, ""}})
}

func TestASubfolderFailsOnItsOwnTerms(t *testing.T) {
	files := repository{"a/.kubevet.yaml": "fail-on: [skipped]\n", "a/web.yaml": web, "b/widget.yaml": widget}
	if report := check(t, policy.Request{Tree: files.tree()}); !report.Passed {
		t.Errorf("a skip in another folder fails: %s", report.Failure)
	}
	if report := check(t, policy.Request{Tree: files.with("a/widget.yaml", named(widget, "a")).tree()}); report.Passed || !strings.Contains(report.Failure, "skipped") {
		t.Errorf("got %+v", report)
	}
}

func TestAServersLevelWinsOverAFile(t *testing.T) {
	strict, err := policy.New(policy.Config{PodSecurity: api.PodSecurityLevelBaseline})
	if err != nil {
		t.Fatal(err)
	}
	report, err := strict.Check(t.Context(), policy.Request{Tree: repository{".kubevet.yaml": "pod-security: privileged\n", "web.yaml": privilegedWeb}.tree()})
	if err != nil || placesOf(report) != "web.yaml:19 pod-security" {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestABadSettingsFileStopsTheRun(t *testing.T) {
	for text, says := range map[string]string{
		"\nnamspace: a\n":                  `a/.kubevet.yaml:2: there is no setting "namspace". Did you mean "namespace"?`,
		"pull: true\n":                     "pull can only be given as a flag",
		"pod-security: strict\n":           `a/.kubevet.yaml:1: the Pod Security level "strict" is unknown`,
		"context: [../../outside.yaml]\n":  "it lies outside the tree",
		"context: [/etc/hostname]\n":       "it lies outside the tree",
		"kubernetes-version: 1.20\n":       "is not supported",
		"kubernetes-version: 1.35, 1.36\n": "only one Kubernetes version",
		"feature-gates: [Nothing=true]\n":  `no feature gate "Nothing"`,
	} {
		_, err := checker.Check(t.Context(), policy.Request{Tree: repository{"a/.kubevet.yaml": text, "a/web.yaml": web}.tree()})
		if _, isInput := errors.AsType[*policy.InputError](err); !isInput || !strings.Contains(err.Error(), says) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
