- name: a pod gets its token volume, tolerations and priority
  manifest: &pod
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
  stored:
    - spec:
        volumes:
          - name: kube-api-access-xxxxx
        containers:
          - volumeMounts:
              - name: kube-api-access-xxxxx
        tolerations:
          - key: node.kubernetes.io/not-ready
          - key: node.kubernetes.io/unreachable
        priority: 0

- name: a ServiceAccount gives its pull secrets, and can withhold its token
  context:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: default
      automountServiceAccountToken: false
      imagePullSecrets:
        - name: registry
  manifest: *pod
  stored:
    - spec:
        volumes: null
        imagePullSecrets:
          - name: registry

- name: the default class gives its priority
  context:
    - &default
      apiVersion: scheduling.k8s.io/v1
      kind: PriorityClass
      metadata:
        name: high
      value: 1000
      globalDefault: true
  manifest: *pod
  stored:
    - spec:
        priorityClassName: high
        priority: 1000

- name: a priority must be its class's
  context:
    - *default
  manifest: *pod
  change:
    spec:
      priority: 5
  want:
    - "error apiserver spec.priority: priority admission controller computed 1000"

- name: a cluster has one default class
  context:
    - *default
  manifest:
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata:
      name: other
    value: 1000
    globalDefault: true
  want:
    - "error apiserver globalDefault: Only one default can exist"

- name: a class that is not at hand is taken to exist
  manifest: *pod
  change:
    spec:
      priorityClassName: other
      priority: 5
      runtimeClassName: other
      overhead:
        cpu: 1

- name: no one can create a system class
  manifest: *pod
  change:
    spec:
      priorityClassName: system-critical
  want:
    - "error apiserver spec.priorityClassName: no PriorityClass with name system-critical"

- name: a RuntimeClass gives its overhead and nodes
  context:
    - &runtimeClass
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
          sandbox: gvisor
  manifest: *pod
  change:
    spec:
      runtimeClassName: sandbox
  stored:
    - spec:
        overhead:
          cpu: 10m
        nodeSelector:
          sandbox: gvisor

- name: a node selector may not contradict its RuntimeClass's
  context:
    - *runtimeClass
  manifest: *pod
  change:
    spec:
      runtimeClassName: sandbox
      nodeSelector:
        sandbox: kata
  want:
    - "error apiserver spec.nodeSelector: conflict"

- name: overhead needs a RuntimeClass
  manifest: *pod
  change:
    spec:
      overhead:
        cpu: 1
  want:
    - "error apiserver spec.overhead: without corresponding RuntimeClass"

- name: a mirror pod may not use a ServiceAccount
  manifest:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
      annotations:
        kubernetes.io/config.mirror: a
    spec:
      containers:
        - name: app
          image: app:1
      nodeName: node
      serviceAccountName: app
  want:
    - "error apiserver metadata.annotations[kubernetes.io/config.mirror]: a mirror pod may not"

- name: an update that replaces a pod's tolerations gets the default ones again
  previous:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
      tolerations:
        - key: a
          operator: Exists
  change:
    spec:
      containers:
        - name: app
          image: app:2
  stored:
    - spec:
        tolerations:
          - key: a
          - key: node.kubernetes.io/not-ready
          - key: node.kubernetes.io/unreachable

- name: a claim gets its finalizer
  manifest:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: app
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests:
          storage: 1Gi
  stored:
    - metadata:
        finalizers: [kubernetes.io/pvc-protection]

- name: an Ingress gets the default class
  context:
    - apiVersion: networking.k8s.io/v1
      kind: IngressClass
      metadata:
        name: edge
        annotations:
          ingressclass.kubernetes.io/is-default-class: "true"
      spec:
        controller: example.com/edge
  manifest:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: app
    spec:
      defaultBackend:
        service:
          name: app
          port:
            number: 80
  stored:
    - spec:
        ingressClassName: edge
