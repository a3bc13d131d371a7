# Edit this, paste your own, or drop files here.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 3
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: web
          image: nginx:1.29
          imagePullPolicy: IfNotPresnt
          ports:
            - containerPort: 80
          resources:
            requests: { cpu: "2", memory: 128m }
            limits: { cpu: "1", memory: 256Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: { app: web }
  sessionAfinity: ClientIP
  ports:
    - port: 80
