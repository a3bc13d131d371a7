service:
  type: NodePort
