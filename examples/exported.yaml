apiVersion: v1
kind: Service
metadata:
  name: web
  resourceVersion: "4711"
  uid: 0b0c7a52-6f0e-4f0b-9d53-1c2f4a8e7d10
spec:
  clusterIP: 10.96.14.7
  ports:
    - port: 80 # behind the ingress
status:
  loadBalancer: {}
