namespace: preview

helmGlobals:
  chartHome: ../../vendored

helmCharts:
  - name: banner
    releaseName: preview
    valuesFile: banner-values.yaml
    valuesInline:
      service:
        port: 8000

patches:
  - target:
      kind: Service
    patch: |-
      - op: add
        path: /spec/sessionAffinity
        value: ClientIP
