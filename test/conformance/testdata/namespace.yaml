# Each trial of the controllers gets such a namespace. One in three keeps the label, and another the LimitRange.
apiVersion: v1
kind: Namespace
metadata:
  labels:
    pod-security.kubernetes.io/enforce: baseline
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: default
imagePullSecrets:
  - name: mirror
---
apiVersion: v1
kind: LimitRange
metadata:
  name: bounds
spec:
  limits:
    - type: Container
      max:
        cpu: "2"
      default:
        cpu: 500m
        memory: 256Mi
      defaultRequest:
        cpu: 100m
    - type: PersistentVolumeClaim
      max:
        storage: 2Gi
