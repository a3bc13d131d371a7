global:
  registry: registry.example.com
  pullPolicy: IfNotPresent

tags:
  sessions: false

nameOverride: ""
replicas: 2

image:
  repository: shop/web
  tag: ""

podLabels: {}
podAnnotations: {}

service:
  type: ClusterIP
  port: 80
  portName: http
  targetPort: 8080

resources:
  requests:
    cpu: 100m
    memory: 128Mi
  limits:
    memory: 256Mi

securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  capabilities:
    drop:
      - ALL

probe:
  enabled: true
  httpGet:
    path: /healthz
    port: 8080
    scheme: HTTP
  periodSeconds: 10

env:
  LOG_LEVEL: info
  REGION: north

extraVolumes: []
tolerations: []

sidecars: |
  - name: {{ .Release.Name }}-proxy
    image: registry.example.com/proxy:1.2
    imagePullPolicy: Always
    ports:
      - name: proxy
        containerPort: 9901

ingress:
  enabled: false
  className: public
  hosts: []

jobs:
  report:
    schedule: "0 6 * * *"
    concurrencyPolicy: Forbid
    backoffLimit: 2
  cleanup:
    schedule: "30 2 * * 0"
    concurrencyPolicy: Forbid
    backoffLimit: 2

cache:
  enabled: true
  storage:
    size: 2Gi
