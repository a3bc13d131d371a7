# The class decides which pods a node evicts first.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  selector:
    matchLabels: { app: api }
  template:
    metadata:
      labels: { app: api }
    spec:
      initContainers:
        - name: proxy
          image: envoyproxy/envoy:v1.35.0
          restartPolicy: Always
          resources:
            limits: { cpu: 200m, memory: 128Mi }
      containers:
        - name: api
          image: example.com/api:2.4
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { cpu: "1", memory: 512Mi }
        - name: metrics
          image: example.com/exporter:1.1
          resources:
            requests: { cpu: 50m, memory: 64Mi }
            limits: { cpu: 50m }
