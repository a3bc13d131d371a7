# Every cluster of the comparisons has these. kubevet gets them with the objects that name a class.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: high
value: 1000
preemptionPolicy: Never
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: sandbox
handler: runsc
overhead:
  podFixed:
    cpu: 10m
scheduling:
  nodeSelector:
    kubernetes.io/os: linux
  tolerations:
    - key: sandbox
      operator: Exists
