replicas: 3
resources:
  limits:
    memory: 512MB
