apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: www}
    spec:
      containers:
        - name: web
          image: nginx:1.29
          resources:
            requests: {cpu: 2}
            limits: {cpu: 1}
