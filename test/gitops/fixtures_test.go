package gitops

import "fmt"

const claim = `apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: %s
`

var (
	chart     = map[string]string{"values.yaml": "size: 1Gi\n", "templates/claim.yaml": fmt.Sprintf(claim, "{{ .Values.size }}")}
	manifests = map[string]string{"deploy/claim.yaml": fmt.Sprintf(claim, "1Gi"), "deploy/kustomization.yaml": "resources:\n  - claim.yaml\n"}
)

const soundClaim = "PersistentVolumeClaim/data"

// source takes a kind, a URL, and the rest of the spec.
const source = `apiVersion: source.toolkit.fluxcd.io/v1
kind: %s
metadata:
  name: upstream
spec:
  url: %s
  %s
`

// release takes a size, which is on line 7, and a version.
const release = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: web
spec:
  values:
    size: %s
  chart:
    spec:
      chart: web
      version: %q
      sourceRef:
        kind: HelmRepository
        name: upstream
`

// releaseByRef has its size on line 7.
const releaseByRef = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: web
spec:
  values:
    size: 9GB
  chartRef:
    kind: OCIRepository
    name: upstream
`

// fluxKustomization takes the kind of its source, and has a bad prefix on line 6.
const fluxKustomization = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: web
spec:
  namePrefix: Bad_
  path: ./deploy
  sourceRef:
    kind: %s
    name: upstream
  targetNamespace: shop
`

// application takes a URL, a revision, and the rest of the source, which starts on line 9.
const application = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: web
spec:
  source:
    repoURL: %s
    targetRevision: %q
    %s
`

// badParameter has its value on line 13 of an application, after a line that names the chart.
const badParameter = `
    helm:
      parameters:
        - name: size
          value: 9GB`

// backup takes its number of copies, which is on line 6.
const backup = `apiVersion: shop.example.com/v1
kind: Backup
metadata:
  name: orders
spec:
  copies: %d
`

const (
	backupSchemaName = "shop.example.com/backup_v1.json"
	backupSchema     = `{"type": "object", "properties": {"spec": {"type": "object", "properties": {"copies": {"type": "integer", "maximum": 3}}}}}`
)

// backupCRD allows more copies than backupSchema.
const backupCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.shop.example.com
spec:
  group: shop.example.com
  scope: Namespaced
  names:
    kind: Backup
    plural: backups
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                copies:
                  type: integer
                  maximum: 9
`
