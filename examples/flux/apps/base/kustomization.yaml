resources:
  - web.yaml
  - podinfo.yaml
