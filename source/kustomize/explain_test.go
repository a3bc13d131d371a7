package kustomize_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

func TestAFailedBuildStandsAtItsLine(t *testing.T) {
	rendertest.Run(t, overlay, []rendertest.Case{
		{Name: "a resource that does not parse", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - a.yaml
-- prod/a.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  a: b: c
`, Want: []string{"prod/a.yaml:6 error render"}},
		{Name: "a resource with no name", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - a.yaml
-- prod/a.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
---
apiVersion: v1
kind: ConfigMap
metadata: {}
`, Want: []string{"prod/a.yaml:8 error render: missing metadata.name"}},
		{Name: "an object that is there twice", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - a.yaml
-- prod/a.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
`, Want: []string{"prod/a.yaml:4 error render: may not add resource with an already registered id"}},
		{Name: "a patch with no object", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - path: a.yaml
-- prod/a.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings

`, Want: []string{"prod/a.yaml:4 error render: no resource matches"}},
		{Name: "one operation of many", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - path: ops.yaml
    target:
      kind: Deployment
-- prod/ops.yaml --
- op: add
  path: /spec/replicas
  value: 2
- op: replace
  path: /spec/template/spec/containers/0/env/0
  value: {}
- op: remove
  path: /spec/selector
`, Want: []string{"prod/ops.yaml:5 error render … /spec/template/spec/containers/0/env/0"}},
		{Name: "an operation that is none", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - path: ops.yaml
    target:
      kind: Deployment
-- prod/ops.yaml --
- op: add
  path: /spec/replicas
  value: 2
- path: /spec/paused
  op: set
`, Want: []string{"prod/ops.yaml:5 error render"}},
		{Name: "a target with no name", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patchesJson6902:
  - path: ops.yaml
    target:
      kind: Deployment
-- prod/ops.yaml --
- op: remove
  path: /spec
`, Want: []string{"prod/kustomization.yaml:5 error render: must specify the target name"}},
		{Name: "an entry of a component", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
components:
  - ../extra
-- extra/kustomization.yaml --
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
replicas:
  - name: api
    count: 2
`, Want: []string{"extra/kustomization.yaml:4 error render: resource with name api does not match"}},
		{Name: "an entry of a base", Files: `
-- base/kustomization.yaml --
resources:
  - web.yaml
replicas:
  - name: api
    count: 2
`, Want: []string{"base/kustomization.yaml:4 error render: resource with name api"}},
		{Name: "a generator with nothing to merge into", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
configMapGenerator:
  - behavior: merge
    name: settings
`, Want: []string{"prod/kustomization.yaml:5 error render: ConfigMap settings does not exist; cannot merge or replace"}},
		{Name: "a replacement with no source", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
replacements:
  - source:
      kind: Deployment
      fieldPath: spec.missing
    targets:
      - select:
          kind: Deployment
`, Want: []string{"prod/kustomization.yaml:6 error render"}},
		{Name: "a file of configurations", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
configurations:
  - names.yaml
-- prod/names.yaml --
namePrefix:
  - path: metadata/name
    creates: true
`, Want: []string{`prod/names.yaml:3 error render: unknown field "creates"`}},
	})
}
