apiVersion: v1
kind: Namespace
metadata:
  name: labelled
  labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: v1.30}
spec: {finalizers: [kubernetes]}
---
# Bounds stand in a namespace of their own, where they judge no other seed.
apiVersion: v1
kind: LimitRange
metadata: {name: bounds, namespace: bounded}
spec:
  limits:
    - {type: Container, min: {cpu: 10m}, max: {cpu: "2"}, default: {cpu: 500m}, defaultRequest: {cpu: 250m}, maxLimitRequestRatio: {cpu: "4"}}
    - {type: Pod, max: {memory: 4Gi}}
    - {type: PersistentVolumeClaim, min: {storage: 1Gi}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: quota, namespace: bounded}
spec:
  hard: {pods: "10", requests.cpu: "4"}
  scopes: [NotTerminating]
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {level: debug}
binaryData: {icon.bin: AAEC}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: frozen}
immutable: true
data: {level: debug}
---
apiVersion: v1
kind: Secret
metadata: {name: opaque}
data: {token: ZXhhbXBsZQ==}
stringData: {user: someone}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
immutable: true
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
type: kubernetes.io/tls
data: {tls.crt: ZXhhbXBsZQ==, tls.key: ZXhhbXBsZQ==}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: builder}
automountServiceAccountToken: false
secrets: [{name: opaque}]
imagePullSecrets: [{name: registry}]
---
apiVersion: v1
kind: Node
metadata: {name: worker, labels: {kubernetes.io/os: linux}}
spec:
  podCIDR: 10.244.0.0/24
  podCIDRs: [10.244.0.0/24]
  providerID: example://worker
  taints: [{key: dedicated, value: web, effect: NoSchedule}]
status:
  capacity: {cpu: "4", pods: "110"}
  addresses: [{type: InternalIP, address: 192.0.2.7}]
---
apiVersion: v1
kind: Binding
metadata: {name: unscheduled}
target: {kind: Node, name: worker}
---
apiVersion: v1
kind: Event
metadata: {name: old-style}
involvedObject: {apiVersion: v1, kind: Pod, namespace: default, name: plain}
reason: Started
message: Started the container
type: Normal
count: 1
firstTimestamp: "2026-01-01T00:00:00Z"
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: new-style}
eventTime: "2026-01-01T00:00:00.000000Z"
regarding: {apiVersion: v1, kind: Pod, namespace: default, name: plain}
reportingController: example.com/controller
reportingInstance: controller-0
action: Start
reason: Started
note: Started the container
type: Normal
series: {count: 2, lastObservedTime: "2026-01-01T00:01:00.000000Z"}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: leader}
spec: {holderIdentity: controller-0, leaseDurationSeconds: 15, leaseTransitions: 1, renewTime: "2026-01-01T00:00:00.000000Z"}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: confined}
handler: runsc
overhead: {podFixed: {cpu: 10m}}
scheduling: {nodeSelector: {sandbox: "true"}, tolerations: [{key: sandbox, operator: Exists}]}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: urgent}
value: 1000
preemptionPolicy: Never
