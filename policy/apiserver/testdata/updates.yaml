# An error on an immutable field says what changed, from what to what.
- name: an unchanged object is valid
  previous: &deployment
    apiVersion: apps/v1
    kind: Deployment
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

- name: a selector names the label that changed
  previous: *deployment
  change:
    spec:
      selector:
        matchLabels:
          app: shop
      template:
        metadata:
          labels:
            app: shop
  want:
    - 'error apiserver spec.selector.matchLabels.app: cannot be changed once the object exists: matchLabels.app was "web", and is now "shop"'

- name: a Job's template names its image
  previous:
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: app
    spec:
      template:
        spec:
          containers:
            - name: app
              image: app:1
          restartPolicy: Never
  change:
    spec:
      template:
        spec:
          containers:
            - name: app
              image: app:2
  want:
    - 'error apiserver spec.template.spec.containers[0].image: spec.containers[0].image was "app:1", and is now "app:2"'

- name: a pod's image may change, and is not named
  previous: &pod
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
  change:
    spec:
      containers:
        - name: app
          image: app:2
          workingDir: /srv
  want:
    - 'error apiserver spec.containers[0].workingDir: cannot be changed once the object exists: containers[0].workingDir was not set, and is now "/srv"'

- name: one more volume is one change
  previous: *pod
  change:
    spec:
      volumes:
        - name: cache
  want:
    - 'error apiserver spec.volumes[0]: cannot be changed once the object exists: volumes[0] was not set, and is now {"name":"cache","emptyDir":{}}'

- name: a removed item is named
  previous:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: app
    spec:
      volumeClaimTemplates:
        - metadata:
            name: logs
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests:
                storage: 1Gi
        - &data
          metadata:
            name: data
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests:
                storage: 1Gi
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
  change:
    spec:
      volumeClaimTemplates:
        - *data
  want:
    - "error apiserver spec.volumeClaimTemplates[logs]: and is now not set"

- name: a claim's size may change, and is not named
  previous: &claim
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: app
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests:
          storage: 1Gi
      storageClassName: slow
  change:
    spec:
      storageClassName: fast
      resources:
        requests:
          storage: 2Gi
  want:
    - 'error apiserver spec.storageClassName: cannot be changed once the object exists: storageClassName was "slow", and is now "fast"'

- name: a claim in git is bound, and may grow
  previous: *claim
  change:
    spec:
      resources:
        requests:
          storage: 2Gi

- name: a volume's source names its field
  previous: &volume
    apiVersion: v1
    kind: PersistentVolume
    metadata:
      name: app
    spec:
      capacity:
        storage: 1Gi
      accessModes: [ReadWriteOnce]
      nfs:
        server: a
        path: /a
  change:
    spec:
      capacity:
        storage: 2Gi
      nfs:
        path: /b
  want:
    - 'error apiserver spec.nfs.path: cannot be changed once the object exists: nfs.path was "/a", and is now "/b"'

- name: a volume's mode lies under spec
  previous: *volume
  change:
    spec:
      volumeMode: Block
  want:
    - 'error apiserver spec.volumeMode: it was "Filesystem", and is now "Block"'

- name: a Service's address stays
  previous:
    apiVersion: v1
    kind: Service
    metadata:
      name: app
    spec:
      clusterIP: "10.96.0.9"
      ports:
        - port: 80
  change:
    spec:
      clusterIP: None
  want:
    - 'error apiserver spec.clusterIP: it was "10.96.0.9", and is now "None"'

- name: a class's priority stays
  previous:
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata:
      name: high
    value: 1000
  change:
    value: 5
  want:
    - "error apiserver value: it was 1000, and is now 5"

- name: a class's parameters stay
  previous:
    apiVersion: storage.k8s.io/v1
    kind: VolumeAttributesClass
    metadata:
      name: app
    driverName: a
    parameters:
      tier: gold
  change:
    parameters:
      tier: iron
  want:
    - 'error apiserver parameters.tier: tier was "gold", and is now "iron"'

- name: a node's identity stays
  previous: &node
    apiVersion: v1
    kind: Node
    metadata:
      name: app
    spec:
      providerID: a
      podCIDR: "10.0.0.0/24"
      externalID: a
  change:
    spec:
      providerID: b
      podCIDR: "10.0.1.0/24"
      externalID: b
  want:
    - 'error apiserver spec.providerID: it was "a", and is now "b"'
    - 'error apiserver spec.podCIDRs[0]: was "10.0.0.0/24", and is now "10.0.1.0/24"'
    - 'error apiserver spec.externalID: it was "a", and is now "b"'

- name: a Secret's values are not shown
  previous:
    apiVersion: v1
    kind: Secret
    metadata:
      name: app
    immutable: true
    data:
      password: YQ==
  change:
    data:
      password: Yg==
  want:
    - "error apiserver data.password: cannot be changed once the object exists: password differs"

- name: a resize keeps the QoS class
  subresource: resize
  previous: *pod
  change:
    spec:
      containers:
        - name: app
          image: app:1
          resources:
            requests:
              cpu: 1
  want:
    - "error apiserver spec: Pod QOS Class may not change"

- name: a subresource needs a previous version
  subresource: status
  manifest: *pod
  want:
    - "skip other-kind: no previous version"
