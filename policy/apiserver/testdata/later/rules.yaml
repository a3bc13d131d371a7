# Each row of laterRules must meet one of these.
- name: a required node affinity takes only label values
  manifest:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: disk
                    operator: In
                    values: [a/b]

- name: a preferred node has a value that no label can have
  manifest:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 1
              preference:
                matchExpressions:
                  - key: disk
                    operator: In
                    values: [a/b]

- name: two containers share the name of a port
  manifest:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: a
          image: app:1
          ports:
            - name: http
              containerPort: 80
        - name: b
          image: app:1
          ports:
            - name: http
              containerPort: 81

- name: a history limit is negative
  manifest:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: app
    spec:
      revisionHistoryLimit: -1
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

- name: an autoscaler's target has no apiVersion
  manifest:
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata:
      name: app
    spec:
      scaleTargetRef:
        kind: Deployment
        name: app
      maxReplicas: 2

- name: a headless Service has a setting that is ignored
  manifest:
    apiVersion: v1
    kind: Service
    metadata:
      name: app
    spec:
      clusterIP: None
      externalIPs: ["192.0.2.1"]
      ports:
        - port: 80

- name: a Service has settings that are deprecated
  manifest:
    apiVersion: v1
    kind: Service
    metadata:
      name: app
    spec:
      externalIPs: ["192.0.2.1"]
      trafficDistribution: PreferClose
      ports:
        - port: 80

- name: a distinct attribute has no domain
  manifest:
    apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata:
      name: app
    spec:
      devices:
        constraints:
          - distinctAttribute: numa

- name: a driver's name has capitals
  manifest:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata:
      name: app
    spec:
      driver: GPU.example.com
      nodeName: node
      pool:
        name: a
        resourceSliceCount: 1

- name: a pod in a user namespace has a block device
  manifest:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
          volumeDevices:
            - name: disk
              devicePath: /dev/disk
      hostUsers: false
      volumes:
        - name: disk
          persistentVolumeClaim:
            claimName: disk

- name: an init container restarts to resize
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
        - name: init
          image: app:1
          resizePolicy:
            - resourceName: cpu
              restartPolicy: RestartContainer

- name: a template's image volume has no reference
  manifest:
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
          volumes:
            - name: a
              image: {}
