apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - policy.yaml

patches:
  - path: sidecar.yaml
  - target:
      kind: Service
      name: api
    patch: |-
      - op: add
        path: /spec/ports/-
        value:
          name: metrics
          port: 9102
          protocol: TCP
