# From kubectl get -o yaml, on its way to git or to another cluster.
apiVersion: v1
kind: Pod
metadata:
  name: trainer
  namespace: ml
  uid: 0c8f6f0e-5b1d-4c57-9a43-7d2e1f6b8a90
  resourceVersion: "48211"
  creationTimestamp: "2026-03-02T09:14:07Z"
  annotations:
    scheduler.alpha.kubernetes.io/affinity: >-
      {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution":
      [{"topologyKey": "kubernetes.io/hostname",
      "labelSelector": {"matchLabels": {"app": "trainer"}}}]}}
spec:
  nodeName: pool-a-7f3c
  containers:
    - name: trainer
      image: example.com/trainer:0.9 # comments survive
      terminationMessagePath: /dev/termination-log
      resources:
        limits:
          memory: 8Gi
          cloud-tpus.google.com/v3: 8
  dnsPolicy: ClusterFirst
status:
  phase: Running
  podIP: 10.8.2.17
