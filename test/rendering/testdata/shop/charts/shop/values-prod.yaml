replicas: 6

podLabels:
  tier: front
  team: checkout

resources:
  requests:
    cpu: 500m
  limits:
    memory: 1Gi

tolerations:
  - key: dedicated
    operator: Equal
    value: shop
    effect: NoSchedule
  - key: spot
    operator: Exists
    effect: NoSchedule

ingress:
  enabled: true
  hosts:
    - host: shop.example.com
      paths:
        - path: /
          pathType: Prefix
    - host: api.example.com
      paths:
        - path: /v1
          pathType: Prefix

tags:
  sessions: true

sessions:
  port: 6380
  storage:
    size: 20Gi
    accessMode: ReadWriteOncePod
