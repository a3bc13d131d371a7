namespace: prod
resources:
  - ../base
replicas:
  - name: worker
    count: 4
