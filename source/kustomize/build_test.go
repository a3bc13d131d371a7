package kustomize_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

func TestBuilding(t *testing.T) {
	rendertest.Run(t, overlay, []rendertest.Case{
		{Name: "no marker is left", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
configMapGenerator:
  - name: settings
`, Renders: []string{"name: settings-"}, Lacks: []string{"kubevet"}},
		{Name: "buildMetadata has the real paths, and a valid label", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
buildMetadata: [originAnnotations, managedByLabel]
`, Renders: []string{"path: ../base/web.yaml", "managed-by: kustomize-v5"}},
		{Name: "the items of a List are told apart", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - list.yaml
-- prod/list.yaml --
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: good
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: Bad_Name
`, Want: []string{"prod/list.yaml:11 error apiserver"}},
		{Name: "a target that matches nothing is a warning", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - path: ops.yaml
    target:
      kind: StatefulSet
-- prod/ops.yaml --
- op: remove
  path: /spec
`, Want: []string{"prod/kustomization.yaml:5 warning unmatched-patch"}},
	})
}

func TestBuildingWithoutARemoteBase(t *testing.T) {
	rendertest.Run(t, overlay, []rendertest.Case{
		{Name: "the rest is checked", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - https://git.example.com/shop.git//base?ref=v1
namePrefix: Bad_
`, Want: []string{
			"prod/kustomization.yaml:3 skip not-pulled",
			"prod/kustomization.yaml:4 error apiserver",
		}},
		{Name: "a patch of one of its objects is no error", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - https://git.example.com/shop.git//base?ref=v1
patches:
  - path: patch.yaml
-- prod/patch.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings

`, Want: []string{"prod/kustomization.yaml:3 skip not-pulled"}, Renders: []string{"name: web"}},
		{Name: "vars are still filled in", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - https://git.example.com/shop.git//base?ref=v1
  - use.yaml
  - settings.yaml
vars:
  - name: TIER
    objref:
      apiVersion: v1
      kind: ConfigMap
      name: settings
    fieldref:
      fieldPath: data.tier
-- prod/use.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  labels:
    tier: $(TIER)
-- prod/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  tier: front
`, Want: []string{"prod/kustomization.yaml:3 skip not-pulled"}, Renders: []string{"tier: front"}},
		{Name: "one that it would fill in is excused", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - https://git.example.com/shop.git//base?ref=v1
  - use.yaml
vars:
  - name: TIER
    objref:
      apiVersion: v1
      kind: ConfigMap
      name: remote
    fieldref:
      fieldPath: data.tier
-- prod/use.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  labels:
    tier: $(TIER)
`, Want: []string{
			"prod/kustomization.yaml:3 skip not-pulled",
			"prod/use.yaml:1 skip unknown-value",
		}},
	})
}

func TestSchemasOfCRDsComeThroughABuild(t *testing.T) {
	rendertest.Run(t, overlay+`
-- prod/kustomization.yaml --
resources:
  - ../base
  - crd.yaml
-- prod/crd.yaml --
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: things.example.com
spec:
  group: example.com
  scope: Namespaced
  names:
    kind: Thing
    plural: things
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: &kind object
          properties:
            y:
              type: string
`, []rendertest.Case{
		{Name: "as they are written", Renders: []string{`"y":`}, Lacks: []string{"kubevet"}},
		{Name: "as a patch leaves them", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - crd.yaml
patches:
  - target:
      kind: CustomResourceDefinition
    patch: |
      - op: add
        path: /spec/versions/0/schema/openAPIV3Schema/required
        value: [size]
`, Renders: []string{"- size"}},
		{Name: "with an anchor that is used outside", Files: `
-- prod/crd.yaml --
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: things.example.com
spec:
  group: example.com
  scope: Namespaced
  names:
    kind: Thing
    plural: things
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: &kind object
          properties:
            y:
              type: string
      deprecated: true
      deprecationWarning: *kind
`, Renders: []string{"deprecationWarning: object"}},
		{Name: "within a text", Files: `
-- prod/crd.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  crd: |
    schema:
      openAPIV3Schema:
        type: object
`, Renders: []string{"type: object"}, Lacks: []string{"kubevet"}},
	})
}
