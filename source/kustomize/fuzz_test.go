package kustomize_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

// FuzzTracing holds for any kustomization, patch and base that each finding stands at a line of the tree.
func FuzzTracing(f *testing.F) {
	base := rendertest.Files(overlay)["base/web.yaml"].Data
	for _, seed := range [][2]string{
		{"namePrefix: Bad_\npatches:\n  - path: a.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: -1"},
		{"patches:\n  - path: a.yaml\n    target:\n      kind: Deployment", "- op: remove\n  path: /spec/template/spec/containers/0/image"},
		{"configMapGenerator:\n  - name: a\n    envs: [a.yaml]\nreplacements:\n  - source:\n      kind: ConfigMap\n      fieldPath: data.POLICY\n    targets:\n      - select:\n          kind: Deployment\n        fieldPaths:\n          - spec.template.spec.containers.[name=web].imagePullPolicy", "POLICY=Sometimes"},
		{"images:\n  - name: web\n    newTag: a b\ntransformers: [a.yaml]", "apiVersion: builtin\nkind: PrefixTransformer\nmetadata:\n  name: a\nprefix: A_\nfieldSpecs:\n  - path: metadata/name"},
		{"  - a.yaml\nvars:\n  - name: TIER\n    objref:\n      apiVersion: v1\n      kind: ConfigMap\n      name: settings\n    fieldref:\n      fieldPath: data.tier", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n  labels:\n    a: $(TIER)\ndata:\n  tier: a b"},
	} {
		f.Add([]byte("resources:\n  - ../base\n"+seed[0]), []byte(seed[1]), base)
	}
	f.Fuzz(func(t *testing.T, kustomization, other, base []byte) {
		files := rendertest.Files(overlay, "-- prod/a.yaml --")
		files["prod/kustomization.yaml"].Data, files["prod/a.yaml"].Data, files["base/web.yaml"].Data = kustomization, other, base
		rendertest.ExpectRealPlaces(t, files)
	})
}
