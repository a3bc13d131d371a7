replicaCount: 1
image:
  repository: example.com/shop
  tag: "2.4"
  pullPolicy: IfNotPresent
port: 8080
resources:
  requests: { cpu: 100m, memory: 128Mi }
  limits: { memory: 256Mi }
