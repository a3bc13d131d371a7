# Edit this, paste your own, or drop files here.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: web
          image: nginx:1.29
          imagePullPolicy: ifNotPresent
          resources:
            requests: { cpu: 2, memory: 128Mi }
            limits: { cpu: 1, memory: 256Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: { app: web }
  ports:
    - port: 80
      targetport: 8080
