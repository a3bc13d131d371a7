package kustomize_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

func TestValuesOfSecretsAreNeverShown(t *testing.T) {
	rendertest.ExpectHidden(t, overlay, map[string]string{
		"a literal with a bad key": `
-- prod/kustomization.yaml --
resources:
  - ../base
secretGenerator:
  - name: db
    literals:
      - bad key=Hunter2_Hunter2
`,
		"a further line of a value in an env file": `
-- prod/kustomization.yaml --
secretGenerator:
  - name: tls
    envs: [tls.env]
-- prod/tls.env --
KEY=first
Hunter2_Hunter2+more/lines==
`,
		"a literal with no key": `
-- prod/kustomization.yaml --
resources:
  - ../base
secretGenerator:
  - name: db
    literals:
      - Hunter2_Hunter2
`,
		"a literal that is a map": `
-- prod/kustomization.yaml --
resources:
  - ../base
secretGenerator:
  - name: db
    literals:
      - password: Hunter2_Hunter2
`,
		"a key that is there twice": `
-- prod/kustomization.yaml --
resources:
  - ../base
secretGenerator:
  - name: db
    literals:
      - a=Hunter2_Hunter2
      - a=Hunter2_Hunter2
`,
		"a generator on one line": `
-- prod/kustomization.yaml --
resources:
  - ../base
secretGenerator:
  - {name: Bad_Name, literals: [a=Hunter2_Hunter2]}
`,
		"a kustomization that does not parse": `
-- prod/kustomization.yaml --
resources:
  - ../base
secretGenerator:
  - name: db
    literals:
      - a=Hunter2: Hunter2: b
kind: Kustomization
`,
		"an env file": `
-- prod/kustomization.yaml --
resources:
  - ../base
secretGenerator:
  - name: db
    envs:
      - a.env
-- prod/a.env --
bad key=Hunter2_Hunter2
`,
		"a file that is no certificate": `
-- prod/kustomization.yaml --
resources:
  - ../base
secretGenerator:
  - name: db
    type: kubernetes.io/tls
    files:
      - tls.crt
      - tls.key=tls.crt
-- prod/tls.crt --
Hunter2_Hunter2
`,
		"a patch that is not in base64": `
-- prod/kustomization.yaml --
resources:
  - ../base
  - secret.yaml
patches:
  - path: ops.yaml
    target:
      kind: Secret
-- prod/secret.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: db
stringData:
  POLICY: Hunter2_Hunter2
-- prod/ops.yaml --
- op: add
  path: /data
  value: {a: Hunter2_Hunter2}
`,
		"a patch that fails": `
-- prod/kustomization.yaml --
resources:
  - ../base
  - secret.yaml
patches:
  - path: ops.yaml
    target:
      kind: Secret
-- prod/secret.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: db
stringData:
  POLICY: Hunter2_Hunter2
-- prod/ops.yaml --
- {op: replace, path: /data/a, value: Hunter2_Hunter2}
`,
		"a patch that does not parse": `
-- prod/kustomization.yaml --
resources:
  - ../base
  - secret.yaml
patches:
  - path: ops.yaml
    target:
      kind: Secret
-- prod/secret.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: db
stringData:
  POLICY: Hunter2_Hunter2
-- prod/ops.yaml --
- op: add
  path: /data
  value: Hunter2: Hunter2
`,
		"an inline patch with no target": `
-- prod/kustomization.yaml --
resources:
  - ../base
patches:
  - patch: |
      - op: add
        path: /stringData/a
        value: Hunter2_Hunter2
`,
		"a Secret with no name": `
-- prod/kustomization.yaml --
resources:
  - ../base
  - secret.yaml
-- prod/secret.yaml --
apiVersion: v1
kind: Secret
metadata:
  names: db
stringData:
  POLICY: Hunter2_Hunter2
`,
		"a replacement from a Secret": `
-- prod/kustomization.yaml --
resources:
  - ../base
  - secret.yaml
replacements:
  - source:
      kind: Secret
      fieldPath: stringData.POLICY
    targets:
      - select:
          kind: Deployment
        fieldPaths:
          - spec.template.spec.containers.[name=web].imagePullPolicy
-- prod/secret.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: db
stringData:
  POLICY: Hunter2_Hunter2
`,
		"a replacement from a generator": `
-- prod/kustomization.yaml --
resources:
  - ../base
secretGenerator:
  - name: db
    literals:
      - POLICY=Hunter2_Hunter2
replacements:
  - source:
      kind: Secret
      fieldPath: data.POLICY
    targets:
      - select:
          kind: Deployment
        fieldPaths:
          - spec.template.spec.containers.[name=web].imagePullPolicy
`,
	}, "Hunter2", "SHVudGVy")
}
