package kustomize_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

const overlay = `
-- base/kustomization.yaml --
resources:
  - web.yaml
-- base/web.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      tolerations:
        - key: spot
          operator: Exists
      containers:
        - name: web
          image: web:1
          imagePullPolicy: Always
-- prod/kustomization.yaml --
resources:
  - ../base
`

func TestReadingAKustomization(t *testing.T) {
	rendertest.Run(t, overlay, []rendertest.Case{
		{Name: "names are read in any letter case", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
Images:
  - name: web
    newtag: "2"
Replicas:
  - Name: web
    Count: 3
`, Renders: []string{"web:2", "replicas: 3"}},
		{Name: "an unknown field gets a suggestion", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
namePrefx: a-
`, Want: []string{`prod/kustomization.yaml:3 error render: a kustomization has no such field Did you mean "namePrefix"`}},
		{Name: "an unknown field is found at any depth", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
images:
  - name: web
    newTag: "2"
  - name: db
    tag: "2"
`, Want: []string{"prod/kustomization.yaml:7 error render: a kustomization has no such field"}},
		{Name: "so is a wrong type", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
images:
  - name: web
    newTag: 2
`, Want: []string{"prod/kustomization.yaml:5 error render: must be a string"}},
		{Name: "its patches are not taken for manifests then", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - patch.yaml
-- prod/patch.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
`, Want: []string{"prod/kustomization.yaml:4 error render: must be a map"}},
		{Name: "a wrong kind", Files: `
-- base/kustomization.yaml --
resources:
  - web.yaml
kind: Overlay
`, Want: []string{"base/kustomization.yaml:3 error render: kind should be"}},
		{Name: "a wrong apiVersion", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
apiVersion: v1
`, Want: []string{"prod/kustomization.yaml:3 error render: apiVersion should be"}},
		{Name: "an empty one", Files: `
-- base/kustomization.yaml --
# Nothing yet.
`, Want: []string{"base/kustomization.yaml:1 error render: the kustomization is empty"}},
		{Name: "two in one folder", Files: `
-- prod/kustomization.yml --
resources: []
`, Want: []string{"prod/kustomization.yml:1 error render: the folder has both"}},
	})
}

func TestPaths(t *testing.T) {
	rendertest.Run(t, overlay, []rendertest.Case{
		{Name: "a missing file gets a suggestion", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - extra.yml
-- prod/extra.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings

`, Want: []string{`prod/kustomization.yaml:3 error render: extra.yml does not exist Did you mean "extra.yaml"`}},
		{Name: "a file may lie anywhere in the tree", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - ../shared/settings.yaml
-- shared/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings

`, Renders: []string{"name: settings"}},
		{Name: "and nowhere else", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - ../../outside.yaml
  - /outside.yaml
`, Want: []string{
			"prod/kustomization.yaml:3 error render … outside the tree",
			"prod/kustomization.yaml:4 error render … outside the tree",
		}},
		{Name: "a base may not hold its overlay", Files: `
-- base/dev/kustomization.yaml --
resources:
  - ..
`, Want: []string{"base/dev/kustomization.yaml:2 error render … cycle"}},
		{Name: "nor include it", Files: `
-- base/kustomization.yaml --
resources:
  - web.yaml
  - ../prod
`, Want: []string{"prod/kustomization.yaml:2 error render … cycle"}},
		{Name: "a scaffold is skipped", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - ${TEAM}/app.yaml
`, Want: []string{"prod/kustomization.yaml:3 skip template"}},
		{Name: "so is one that is no YAML yet", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
{{ range .Teams }}
  - {{ . }}
{{ end }}
`, Want: []string{"prod/kustomization.yaml:3 skip template"}},
		{Name: "a component that nothing uses is skipped", Files: `
-- extra/kustomization.yaml --
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
namePrefix: a-
`, Want: []string{"extra/kustomization.yaml:1 skip unused"}},
	})
}

func TestArgoCDKeepsAKustomizationToItsFolder(t *testing.T) {
	rendertest.Run(t, overlay+`
-- app.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: web
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
  source:
    repoURL: https://git.example.com/shop.git
    path: prod
`, []rendertest.Case{
		{Name: "a base may lie outside", Want: []string{"app.yaml:1 skip no-schema"}, Renders: []string{"name: web"}},
		{Name: "a file may not", Files: `
-- prod/kustomization.yaml --
resources:
  - ../base
  - ../shared/settings.yaml
-- shared/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings

`, Want: []string{
			"prod/kustomization.yaml:3 error render … Argo CD",
			"app.yaml:1 skip no-schema",
		}},
	})
}
