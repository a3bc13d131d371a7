# Any pod in the cluster may call kubevet, and kubevet may call nothing.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kubevet
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: kubevet
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: {}
      ports:
        - port: http
