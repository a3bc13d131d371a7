apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: shop
namePrefix: prod-

resources:
  - ../base
  - budget.yaml

components:
  - ../components/metrics

labels:
  - pairs:
      stage: production
    includeTemplates: true

images:
  - name: registry.example.com/shop/api
    newTag: "1.8"

replicas:
  - name: api
    count: 4

configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - LOG_LEVEL=warn
    options:
      labels:
        reload: always

secretGenerator:
  - name: database
    type: Opaque
    files:
      - password=password.txt

patches:
  - path: resources.yaml
  - target:
      kind: Service
      labelSelector: part-of=storefront
    patch: |-
      apiVersion: v1
      kind: Service
      metadata:
        name: any
      spec:
        type: LoadBalancer
        externalTrafficPolicy: Local

replacements:
  - source:
      kind: ConfigMap
      name: settings
      fieldPath: data.CLAIM_SIZE
    targets:
      - select:
          kind: PersistentVolumeClaim
        fieldPaths:
          - spec.resources.requests.storage
