apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu.example.com}
spec:
  selectors: [{cel: {expression: 'device.driver == "gpu.example.com"'}}]
  config: [{opaque: {driver: gpu.example.com, parameters: {sharing: none}}}]
  extendedResourceName: example.com/gpu
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: shared}
spec:
  devices:
    requests:
      - name: card
        exactly:
          deviceClassName: gpu.example.com
          allocationMode: ExactCount
          count: 2
          tolerations: [{key: example.com/hot, operator: Exists, effect: NoSchedule}]
          capacity: {requests: {memory: 1Gi}}
      - name: spare
        firstAvailable: [{name: large, deviceClassName: gpu.example.com}, {name: any, deviceClassName: gpu.example.com, allocationMode: All}]
    constraints: [{requests: [card, spare/large], matchAttribute: example.com/numa}]
    config: [{requests: [card], opaque: {driver: gpu.example.com, parameters: {sharing: none}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: gpu}
spec:
  metadata: {labels: {app: web}}
  spec:
    devices:
      requests: [{name: card, exactly: {deviceClassName: gpu.example.com}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: worker-gpus}
spec:
  driver: gpu.example.com
  nodeName: worker
  pool: {name: worker, generation: 1, resourceSliceCount: 1}
  devices:
    - name: gpu-0
      attributes: {model: {string: large}, example.com/numa: {int: 0}, firmware: {version: 1.2.3}, healthy: {bool: true}}
      capacity: {memory: {value: 16Gi}}
      taints: [{key: example.com/hot, value: very, effect: NoSchedule}]
      consumesCounters: [{counterSet: board, counters: {memory: {value: 16Gi}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: counters}
spec:
  driver: gpu.example.com
  allNodes: true
  pool: {name: fabric, generation: 1, resourceSliceCount: 2}
  sharedCounters: [{name: board, counters: {memory: {value: 32Gi}}}]
---
apiVersion: resource.k8s.io/v1
kind: DeviceTaintRule
metadata: {name: hot}
spec:
  deviceSelector: {driver: gpu.example.com, pool: worker, device: gpu-0}
  taint: {key: example.com/hot, effect: NoExecute}
