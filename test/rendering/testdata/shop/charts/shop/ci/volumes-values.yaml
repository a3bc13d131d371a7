global:
  pullPolicy: Always

service:
  type: NodePort
  port: 8443
  portName: https

extraVolumes:
  - name: scratch
    emptyDir:
      sizeLimit: 1Gi
  - name: settings
    configMap:
      name: shop-settings
      defaultMode: 288

cache:
  enabled: false
