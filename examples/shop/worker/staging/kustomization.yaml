namespace: staging
resources:
  - ../base
