apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  strategy:
    type: Recreate
  template:
    spec:
      terminationGracePeriodSeconds: 60
      containers:
        - name: api
          env:
            - name: MODE
              value: fast
            - name: POOL
              value: large
          resources:
            requests:
              cpu: 500m
            limits:
              memory: 512Mi
