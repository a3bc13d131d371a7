- name: "1.32 refuses a sleep of zero"
  minor: 32
  manifest: &pod
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
  change: &sleep
    spec:
      containers:
        - name: app
          image: app:1
          lifecycle:
            preStop:
              sleep:
                seconds: 0
  want:
    - "error apiserver spec.containers[0].lifecycle.preStop.sleep: must be greater than 0"

- name: "1.33 accepts a sleep of zero"
  minor: 33
  manifest: *pod
  change: *sleep

- name: a gate that the linked release has lost still lifts its rule
  minor: 32
  gates:
    PodLifecycleSleepActionAllowZero: true
  manifest: *pod
  change: *sleep

- name: "1.32 refuses an underscore in a search domain"
  minor: 32
  manifest: *pod
  change: &search
    spec:
      dnsConfig:
        searches: ["_tcp.example.com"]
  want:
    - "error apiserver spec.dnsConfig.searches[0]: a lowercase RFC 1123"

- name: "1.33 accepts an underscore in a search domain"
  minor: 33
  manifest: *pod
  change: *search

- name: "1.32 refuses a load balancer on the kubelet's port"
  minor: 32
  manifest: &kubelet
    apiVersion: v1
    kind: Service
    metadata:
      name: app
    spec:
      type: LoadBalancer
      ports:
        - port: 10250
  want:
    - "error apiserver spec.ports[0]: may not expose port 10250"

- name: "1.33 accepts a load balancer on the kubelet's port"
  minor: 33
  manifest: *kubelet

- name: "1.32 refuses a change of a StatefulSet's history limit"
  minor: 32
  previous: &set
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: app
    spec:
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
            - name: app
              image: app:1
  change: &history
    spec:
      revisionHistoryLimit: 3
  want:
    - "error apiserver spec.revisionHistoryLimit: it was 10, and is now 3"

- name: "1.33 accepts a change of a StatefulSet's history limit"
  minor: 33
  previous: *set
  change: *history

- name: "1.32 refuses a quota on a class of volume attributes"
  minor: 32
  manifest: &scope
    apiVersion: v1
    kind: ResourceQuota
    metadata:
      name: app
    spec:
      scopes: [VolumeAttributesClass]
  want:
    - "error apiserver spec.scopes: unsupported scope"

- name: "1.33 accepts a quota on a class of volume attributes"
  minor: 33
  manifest: *scope

- name: "1.33 refuses a container's restart policy"
  minor: 33
  manifest: *pod
  change: &restart
    spec:
      containers:
        - name: app
          image: app:1
          restartPolicy: Never
  want:
    - "error apiserver spec.containers[0].restartPolicy: may not be set for non-init containers"

- name: "1.34 accepts a container's restart policy"
  minor: 34
  manifest: *pod
  change: *restart
  want:
    - "warning feature-gate spec.containers[0].restartPolicy: ContainerRestartRules is off"

- name: "1.33 refuses a resize to less memory"
  minor: 33
  subresource: resize
  previous: &limited
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
          resources:
            requests:
              memory: 1Gi
            limits:
              memory: 3Gi
  change: &lower
    spec:
      containers:
        - name: app
          image: app:1
          resources:
            requests:
              memory: 1Gi
            limits:
              memory: 2Gi
  want:
    - "error apiserver spec.containers[0].resources.limits[memory]: cannot be decreased"

- name: "1.34 accepts a resize to less memory"
  minor: 34
  subresource: resize
  previous: *limited
  change: *lower

- name: "1.32 keeps a sidecar"
  minor: 32
  manifest:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
      initContainers:
        - name: proxy
          image: app:1
          restartPolicy: Always

- name: "1.32 lacks a field of 1.33"
  minor: 32
  manifest: *pod
  change:
    spec:
      containers:
        - name: app
          image: app:1
          lifecycle:
            stopSignal: SIGINT
  want:
    - "error newer-field spec.containers[0].lifecycle.stopSignal: it needs Kubernetes 1.33"

- name: a newer field is refused though it is zero
  minor: 34
  manifest:
    apiVersion: storage.k8s.io/v1
    kind: CSINode
    metadata:
      name: app
    spec:
      drivers: []
    status:
      storageHealth: null
  want:
    - "error newer-field status: it needs Kubernetes 1.37"

- name: "1.34 drops a pod certificate"
  minor: 34
  manifest:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
      volumes:
        - name: a
          projected:
            sources:
              - podCertificate: {}
  want:
    - "warning feature-gate spec.volumes[0].projected.sources[0].podCertificate: PodCertificateRequest is off"
    - "warning apiserver-warning: has no sources"

- name: a field that a later release removed is not checked
  minor: 35
  manifest:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
      workloadRef:
        name: a
  want:
    - "warning feature-gate spec.workloadRef: later Kubernetes versions removed it"

- name: "1.34 refuses kubectl's patch for a volume that it has dropped"
  minor: 34
  previous:
    apiVersion: v1
    kind: PodTemplate
    metadata:
      name: app
    template:
      spec:
        containers:
          - name: app
            image: app:1
        volumes:
          - name: a
            image:
              reference: a
              pullPolicy: Never
          - name: b
  change:
    template:
      spec:
        volumes:
          - name: a
            image:
              reference: a
          - name: b
  want:
    - "error apiserver template.spec.volumes[0].$retainKeys: $retainKeys"
