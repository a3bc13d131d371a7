# Beside test/sample's Route: an embedded object, a set, a map, formats and a deprecated version.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pipelines.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {plural: pipelines, kind: Pipeline}
  versions:
    - name: v1beta1
      served: true
      storage: true
      deprecated: true
      subresources: {scale: {specReplicasPath: .spec.workers, statusReplicasPath: .status.workers}}
      schema: &schema
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              oneOf: [{required: [workers]}, {required: [start]}]
              properties:
                workers:
                  type: integer
                  format: int32
                  x-kubernetes-validations: [{rule: "!oldSelf.hasValue() || self >= oldSelf.value()", optionalOldSelf: true}]
                start: {type: string, format: date-time, nullable: true}
                port: {x-kubernetes-int-or-string: true}
                tags: {type: array, minItems: 1, x-kubernetes-list-type: set, items: {type: string, minLength: 1}}
                limits: {type: object, maxProperties: 2, additionalProperties: {type: integer, multipleOf: 2}}
                settings: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
    - name: v1
      served: true
      storage: false
      schema: *schema
---
apiVersion: example.com/v1beta1
kind: Pipeline
metadata: {name: build}
spec:
  workers: 2
  port: http
  tags: [fast, nightly]
  limits: {jobs: 4}
  settings: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {app: build}}, data: {level: debug}}
---
apiVersion: example.com/v1
kind: Route
metadata: {name: web, labels: {app: web}}
spec:
  host: web.example.com
  timeout: 10
  rules:
    - {name: api, path: /api, backend: {service: api, port: 8080}}
    - {name: home, path: index.html, match: Exact}
