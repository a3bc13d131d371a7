replicas: 1
memory: 128Mi
