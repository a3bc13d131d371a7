package kustomize_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

func TestTracingToPatches(t *testing.T) {
	rendertest.Run(t, overlay, []rendertest.Case{
		{Name: "a merge patch, and the base", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - path: patch.yaml
-- prod/patch.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      containers:
        - name: web
          imagePullPolicy: Sometimes
`, Want: []string{"prod/patch.yaml:10 error apiserver … (base base/web.yaml:20)"}},
		{Name: "an inline one", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        replicas: -1
`, Want: []string{"prod/kustomization.yaml:10 error apiserver"}},
		{Name: "one that a component has", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
components:
  - ../extra
-- extra/kustomization.yaml --
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patchesStrategicMerge:
  - patch.yaml
-- extra/patch.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: -1
`, Want: []string{"extra/patch.yaml:6 error apiserver"}},
		{Name: "a new item that lacks a field", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - path: patch.yaml
-- prod/patch.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      containers:
        - name: proxy
`, Want: []string{"prod/patch.yaml:9 error apiserver: Required value"}},
		{Name: "a list that it replaces", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - path: patch.yaml
-- prod/patch.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      tolerations:
        - key: ""
          operator: Equal
`, Want: []string{"prod/patch.yaml:10 error apiserver"}},
		{Name: "a null that takes a field out", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - path: patch.yaml
-- prod/patch.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      containers:
        - name: web
          image: null
`, Want: []string{"prod/patch.yaml:10 error apiserver: Required value"}},
		{Name: "the value of an operation", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - path: ops.yaml
    target:
      kind: Deployment
-- prod/ops.yaml --
- op: replace
  path: /spec/template/spec/containers/0/imagePullPolicy
  value: Sometimes
`, Want: []string{"prod/ops.yaml:3 error apiserver"}},
		{Name: "its path, for an unknown field", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - path: ops.yaml
    target:
      kind: Deployment
-- prod/ops.yaml --
- op: add
  value: 2
  path: /spec/replica
`, Want: []string{"prod/ops.yaml:3 error unknown-field"}},
		{Name: "a removal", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - path: ops.yaml
    target:
      kind: Deployment
-- prod/ops.yaml --
- op: remove
  path: /spec/template/spec/containers/0/image
`, Want: []string{"prod/ops.yaml:2 error apiserver: Required value"}},
		{Name: "a map that it replaces", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - path: ops.yaml
    target:
      kind: Deployment
-- prod/ops.yaml --
- op: replace
  path: /spec/template/spec/containers/0
  value:
    name: web
`, Want: []string{"prod/ops.yaml:3 error apiserver: Required value"}},
	})
}

func TestOfTwoOperationsTheOneOfTheSameTypeIsAtFault(t *testing.T) {
	rendertest.Run(t, overlay, []rendertest.Case{{Name: "a number below its quoted twin", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - target:
      kind: Deployment
    patch: |
      - op: add
        path: /spec/template/spec/tolerations/0
        value: {key: a, value: 80}
      - op: add
        path: /spec/template/spec/tolerations/0
        value: {key: a, value: "80"}
`, Want: []string{"prod/kustomization.yaml:9 error wrong-type"}}})
}

func TestTracingToTheKustomization(t *testing.T) {
	rendertest.Run(t, overlay, []rendertest.Case{
		{Name: "namespace", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
namespace: Bad_Name
`, Want: []string{"prod/kustomization.yaml:3 error apiserver"}},
		{Name: "the affix that is at fault", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
namePrefix: good-
nameSuffix: _Bad
`, Want: []string{"prod/kustomization.yaml:4 error apiserver"}},
		{Name: "labels", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
labels:
  - pairs:
      tier: not a label
`, Want: []string{"prod/kustomization.yaml:5 error apiserver"}},
		{Name: "replicas", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
replicas:
  - name: web
    count: -1
`, Want: []string{"prod/kustomization.yaml:5 error apiserver"}},
		{Name: "images", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
images:
  - name: web
    newTag: "not a tag"
`, Want: []string{"prod/kustomization.yaml:5 warning image-name"}},
		{Name: "a built-in transformer", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
transformers:
  - labels.yaml
-- prod/labels.yaml --
apiVersion: builtin
kind: LabelTransformer
metadata:
  name: tier
labels:
  tier: not a label
fieldSpecs:
  - path: metadata/labels
    create: true
`, Want: []string{"prod/labels.yaml:6 error apiserver"}},
	})
}

func TestTracingToGenerators(t *testing.T) {
	rendertest.Run(t, overlay, []rendertest.Case{
		{Name: "a literal", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
configMapGenerator:
  - name: settings
    literals:
      - good=1
      - bad key=2
`, Want: []string{"prod/kustomization.yaml:7 error apiserver"}},
		{Name: "the key of a file", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
configMapGenerator:
  - name: settings
    files:
      - bad key=a.txt
-- prod/a.txt --
text
`, Want: []string{"prod/kustomization.yaml:6 error apiserver"}},
		{Name: "generatorOptions", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
generatorOptions:
  labels:
    tier: not a label
configMapGenerator:
  - name: settings
`, Want: []string{"prod/kustomization.yaml:5 error apiserver"}},
		{Name: "an env file of the one that it merges into", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
configMapGenerator:
  - name: settings
    behavior: merge
-- base/kustomization.yaml --
resources:
  - web.yaml
configMapGenerator:
  - name: settings
    envs:
      - a.env
-- base/a.env --
GOOD=1
bad key=2
`, Want: []string{"base/a.env:2 error apiserver"}},
		{Name: "an object that it merges into", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - a.yaml
configMapGenerator:
  - name: settings
    behavior: merge
-- prod/a.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  bad key: a
`, Want: []string{"prod/a.yaml:6 error apiserver"}},
	})
}

func TestTracingThroughCopies(t *testing.T) {
	rendertest.Run(t, overlay, []rendertest.Case{
		{Name: "a replacement leads to its source", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
configMapGenerator:
  - name: settings
    literals:
      - POLICY=Sometimes
replacements:
  - source:
      kind: ConfigMap
      fieldPath: data.POLICY
    targets:
      - select:
          kind: Deployment
        fieldPaths:
          - spec.template.spec.containers.[name=web].imagePullPolicy
`, Want: []string{"prod/kustomization.yaml:6 error apiserver"}},
		{Name: "also to one that is not deployed", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - a.yaml
replacements:
  - source:
      kind: ConfigMap
      fieldPath: data.POLICY
    targets:
      - select:
          kind: Deployment
        fieldPaths:
          - spec.template.spec.containers.[name=web].imagePullPolicy
-- prod/a.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  POLICY: Sometimes
`, Want: []string{"prod/a.yaml:8 error apiserver"}},
		{Name: "so does a variable", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - use.yaml
  - a.yaml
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
-- prod/a.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  tier: not a label
`, Want: []string{"prod/a.yaml:6 error apiserver"}},
	})
}

func TestBasesAndPatchesAreFixed(t *testing.T) {
	for source, files := range map[string]string{
		"prod/ops.yaml": `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - path: ops.yaml
    target:
      kind: Deployment
-- prod/ops.yaml --
- op: replace
  path: /spec/template/spec/containers/0/imagePullPolicy
  value: never
`,
		"base/web.yaml": strings.Replace(overlay, "Always", "always", 1),
	} {
		found := rendertest.Findings(rendertest.Check(t, rendertest.Files(overlay, files)))
		if len(found) != 1 || found[0].Source != source || found[0].Fix == nil {
			t.Errorf("got %+v, want one finding with a fix in %s", found, source)
		}
	}
}
