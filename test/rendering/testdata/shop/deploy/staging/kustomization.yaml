namespace: staging
nameSuffix: -staging

resources:
  - ../base

commonAnnotations:
  example.com/owner: checkout

buildMetadata:
  - originAnnotations

patchesStrategicMerge:
  - |-
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: worker
    spec:
      suspend: true
      successfulJobsHistoryLimit: 1

patchesJson6902:
  - target:
      group: apps
      version: v1
      kind: Deployment
      name: api
    path: debug.yaml

transformers:
  - tier.yaml

vars:
  - name: API_SERVICE
    objref:
      apiVersion: v1
      kind: Service
      name: api
