apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  template:
    spec:
      containers:
        - name: exporter
          image: registry.example.com/exporter:0.9
          ports:
            - name: metrics
              containerPort: 9102
          resources:
            limits:
              memory: 32Mi
