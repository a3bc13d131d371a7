package policy_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy"
)

func selecting(app string) string { return strings.ReplaceAll(web, "app: web", "app: "+app) }

func TestWhichObjectAnUpdateIsOf(t *testing.T) {
	before := repository{"prod/web.yaml": selecting("prod"), "staging/web.yaml": selecting("staging")}
	for _, e := range []walked{
		{"the one in the same file", before, ""},
		{"even if another folder's would let it pass", before.with("prod/web.yaml", selecting("staging")), "prod/web.yaml:9 apiserver"},
		{"the one in the same folder", before.with("prod/web.yaml", "", "prod/all.yaml", selecting("staging")), "prod/all.yaml:9 apiserver"},
		{"the one in the folder that is most alike", repository{"envs/prod/web.yaml": selecting("new"), "envs/staging/web.yaml": selecting("staging")}, "envs/prod/web.yaml:9 apiserver"},
		{"none, in a new cluster", before.with("dev/web.yaml", selecting("dev")), ""},
		{"none, where that is not clear", repository{"a/x.yaml": web, "b/x.yaml": web}, "?a/x.yaml:4 not-evaluated; ?b/x.yaml:4 not-evaluated"},
	} {
		expectPlaces(t, policy.Request{PreviousTree: before.tree()}, []walked{e})
	}
}

func TestAJobThatEachUpgradeNamesAnewIsNoUpdate(t *testing.T) {
	const job = `apiVersion: batch/v1
kind: Job
metadata:
  name: NAME
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: {{ .Values.image }}
`
	jobNamed := func(name string) string { return strings.Replace(job, "NAME", name, 1) }
	for template, want := range map[string]string{
		jobNamed("migrate"):                                              "values.yaml:1 apiserver",
		jobNamed("migrate-{{ .Release.Revision }}"):                      "",
		jobNamed("migrate-{{ randAlphaNum 5 | lower }}"):                 "",
		jobNamed(`migrate-{{ now | date "20060102" }}`):                  "",
		"{{ if .Release.IsInstall }}\n" + jobNamed("seed") + "{{ end }}": "",
	} {
		before := repository{"Chart.yaml": chartFile, "values.yaml": "image: app:1\n", "templates/job.yaml": template}
		if got := placesOf(checkChange(t, before, before.with("values.yaml", "image: app:2\n"), false)); got != want {
			t.Errorf("got %q for\n%s", got, template)
		}
	}
}

func TestAResultSaysWhetherItIsAnUpdate(t *testing.T) {
	report := check(t, policy.Request{Files: files(web, webService), Previous: files(web)})
	if !report.Results[0].Update || report.Results[1].Update {
		t.Errorf("got %+v", report.Results)
	}
}

func TestABrokenPreviousTreeNeverBlocksItsRepair(t *testing.T) {
	now := repository{"app/kustomization.yaml": kustomizationOf("web.yaml"), "app/web.yaml": web, "service.yaml": webService}
	for name, before := range map[string]repository{
		"a file that does not parse":     now.with("service.yaml", webService+"  a: [\n"),
		"a template":                     now.edited(t, "service.yaml", "80", "{{ port }}0"),
		"an overlay that does not build": now.with("app/kustomization.yaml", kustomizationOf("missing.yaml")),
		"a settings file with a slip":    now.with("app/.kubevet.yaml", "namspace: a\n"),
	} {
		expectPlaces(t, policy.Request{PreviousTree: before.tree()}, []walked{{name, now, ""}})
	}
}

func TestWhatAChangeRemoves(t *testing.T) {
	before := parseRepository(`
-- clusters/prod/apps.yaml --
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
  namespace: flux-system
spec:
  path: ./apps
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
-- apps/claim.yaml --
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 1Gi
`).with("apps/web.yaml", web)
	keeps := before.edited(t, "clusters/prod/apps.yaml", "prune: true", "prune: false")
	protected := before.edited(t, "apps/claim.yaml", "  name: data\n", "  name: data\n  annotations:\n    kustomize.toolkit.fluxcd.io/prune: disabled\n")
	tests := []struct {
		name        string
		before, now repository
		warns       bool
	}{
		{"a claim is deleted", before, before.with("apps/claim.yaml", ""), true},
		{"a claim is renamed", before, before.edited(t, "apps/claim.yaml", "name: data", "name: files"), true},
		{"a claim moves to another file", before, before.with("apps/claim.yaml", "", "apps/data.yaml", before["apps/claim.yaml"]), false},
		{"an object with no data is deleted", before, before.with("apps/web.yaml", ""), false},
		{"the unit does not prune", keeps, keeps.with("apps/claim.yaml", ""), false},
		{"the claim is protected", protected, protected.with("apps/claim.yaml", ""), false},
		{"the unit no longer builds", before, before.with("apps/claim.yaml", "kind: [\n"), false},
	}
	for _, tt := range tests {
		got := placesOf(check(t, policy.Request{Tree: tt.now.tree(), PreviousTree: tt.before.tree()}))
		if strings.Contains(got, "?apps/claim.yaml:1 removes-data") != tt.warns {
			t.Errorf("%s: got %s", tt.name, got)
		}
	}
}
