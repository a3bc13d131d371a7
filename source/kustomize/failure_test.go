package kustomize

import (
	"path"
	"testing"

	"golang.org/x/tools/txtar"
)

// failures are kustomizations in /0 that do not build, each with the cause that is to be left of its error.
var failures = map[string]string{
	`no resource matches strategic merge patch "ConfigMap.v1.[noGrp]/settings.[noNs]": no matches for Id ConfigMap.v1.[noGrp]/settings.[noNs]; failed to find unique target for patch ConfigMap.v1.[noGrp]/settings.[noNs]`: `
-- 0/kustomization.yaml --
components: [../1]
-- 1/kustomization.yaml --
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches: [{path: a.yaml}]
-- 1/a.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings

`,
	"unable to parse SM or JSON patch": `
-- 0/kustomization.yaml --
components: [../1]
-- 1/kustomization.yaml --
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches: [{patch: "a: b"}]
`,
	"ConfigMap settings does not exist; cannot merge or replace": `
-- 0/kustomization.yaml --
resources: [../1]
-- 1/kustomization.yaml --
configMapGenerator: [{name: settings, behavior: merge}]
`,
	"missing metadata.name": `
-- 0/kustomization.yaml --
resources: [a.yaml]
-- 0/a.yaml --
kind: ConfigMap
`,
	"may not add resource with an already registered id: ConfigMap.v1.[noGrp]/settings.[noNs]": `
-- 0/kustomization.yaml --
resources: [a.yaml, a.yaml]
-- 0/a.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings

`,
	"MalformedYAMLError: yaml: mapping values are not allowed in this context": `
-- 0/kustomization.yaml --
resources: [kubevet-resource-0.yaml]
-- 0/kubevet-resource-0.yaml --
a: b: c
`,
	`unknown field "a"`: `
-- 0/kustomization.yaml --
configurations: [a.yaml]
-- 0/a.yaml --
a: b
`,
	"expected kind 'Component' for path 'base' but got 'Kustomization'": `
-- 0/kustomization.yaml --
components: [../1/base]
-- 1/base/kustomization.yaml --
namePrefix: a
`,
	"loading KV pairs: env source files: [a.env]: a line is not in UTF-8": `
-- 0/kustomization.yaml --
secretGenerator: [{name: a, envs: [a.env]}]
-- 0/a.env --
a=` + "\xff" + `
`,
}

func fail(archive string) string {
	q := request{Root: "/0"}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		q.Files = append(q.Files, wireFile{Path: path.Join("/", file.Name), Data: file.Data})
	}
	return kustomize(q).Failure
}

func TestOnlyTheCauseIsLeftOfAnError(t *testing.T) {
	for want, archive := range failures {
		if got := causeOf(fail(archive)); got != want {
			t.Errorf("got  %s\nwant %s\nfrom %s", got, want, fail(archive))
		}
	}
}

func TestEachPatternMatchesAnErrorOfKustomize(t *testing.T) {
	matched := map[string]bool{}
	for _, archive := range failures {
		text := fail(archive)
		matched["the layer"] = matched["the layer"] || layerInError().MatchString(text)
		for _, rewording := range rewordings {
			matched[rewording.name] = matched[rewording.name] || rewording.pattern().MatchString(text)
			text = rewording.pattern().ReplaceAllString(text, rewording.with)
		}
	}
	for name, matches := range matched {
		if !matches {
			t.Errorf("the pattern for %s matches no error", name)
		}
	}
}
