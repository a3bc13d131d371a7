image:
  repository: shop/store
port: 6379
storage:
  size: 1Gi
  accessMode: ReadWriteOnce
updateStrategy:
  type: RollingUpdate
