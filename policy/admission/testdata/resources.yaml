# ResourceQuotas and LimitRanges.
- name: replicas that fill a quota fit
  context:
    - &cpu
      apiVersion: v1
      kind: ResourceQuota
      metadata:
        name: quota
      spec:
        hard:
          requests.cpu: 3
  manifest: &deployment
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: app
    spec:
      replicas: 3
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
              resources:
                requests:
                  cpu: 1

- name: one more does not
  context:
    - *cpu
  manifest: *deployment
  change:
    spec:
      replicas: 4
  want:
    - "error resource-quota spec.template.spec.containers[0].resources: has no room for all 4"

- name: a quota demands its requests
  context:
    - *cpu
  manifest: &unset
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
  want:
    - "error resource-quota spec.template.spec.containers[0].resources: must specify requests.cpu"

- name: no replicas cost nothing
  context:
    - *cpu
  manifest: *unset
  change:
    spec:
      replicas: 0

- name: a pod outside the scope is not counted
  context:
    - apiVersion: v1
      kind: ResourceQuota
      metadata:
        name: quota
      spec:
        hard:
          pods: 0
        scopes: [Terminating]
  manifest: *deployment

- name: a StatefulSet's claims add up
  context:
    - apiVersion: v1
      kind: ResourceQuota
      metadata:
        name: quota
      spec:
        hard:
          requests.storage: 3Gi
  manifest:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: app
    spec:
      replicas: 2
      volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests:
                storage: 1Gi
        - metadata:
            name: logs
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
  want:
    - "error resource-quota spec.volumeClaimTemplates[1].spec.resources.requests[storage]: exceeded quota"

- name: an update that adds nothing fits a quota that is exceeded
  context:
    - *cpu
  previous: &five
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: app
    spec:
      replicas: 5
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
              resources:
                requests:
                  cpu: 1
  change:
    spec:
      replicas: 4

- name: an update that adds to it does not
  context:
    - *cpu
  previous: *five
  change:
    spec:
      replicas: 6
  want:
    - "error resource-quota spec.template.spec.containers[0].resources: has no room for all 6"

- name: a LimitRange's defaults meet a quota's demand
  context:
    - *cpu
    - &limits
      apiVersion: v1
      kind: LimitRange
      metadata:
        name: bounds
      spec:
        limits:
          - type: Container
            max:
              cpu: 2
            default:
              cpu: 1
          - type: PersistentVolumeClaim
            max:
              storage: 1Gi
  manifest: *unset

- name: a LimitRange names the container that is above it
  context:
    - *limits
  manifest:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
        - name: large
          image: app:1
          resources:
            limits:
              cpu: 3
  want:
    - "error limit-range spec.containers[1].resources: maximum cpu usage per Container is 2"

- name: a default limit can be below a request
  context:
    - *limits
  manifest: *deployment
  change:
    spec:
      template:
        spec:
          containers:
            - name: app
              image: app:1
              resources:
                requests:
                  cpu: 2
  want:
    - 'error pod-template spec.template.spec.containers[0].resources.requests: with the defaults of LimitRange "bounds"'

- name: a claim is held to its bounds
  context:
    - *limits
  manifest:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: app
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests:
          storage: 2Gi
  want:
    - "error limit-range spec.resources.requests: maximum storage usage"

- name: a pod that exists is not held to new bounds
  context:
    - *limits
  previous:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
          resources:
            limits:
              cpu: 3
  change:
    metadata:
      labels:
        team: shop

- name: a claim counts for the default StorageClass
  context:
    - apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata:
        name: fast
        annotations:
          storageclass.kubernetes.io/is-default-class: "true"
      provisioner: example.com/disk
    - apiVersion: v1
      kind: ResourceQuota
      metadata:
        name: quota
      spec:
        hard:
          fast.storageclass.storage.k8s.io/requests.storage: 1Gi
  manifest:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: data
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests:
          storage: 2Gi
  want:
    - "error resource-quota spec.resources.requests[storage]: exceeded quota"
