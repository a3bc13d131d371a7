- name: a plain pod is valid, and gets its defaults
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
        restartPolicy: Always
        serviceAccountName: default
      status:
        qosClass: BestEffort

- name: a generated name is always the same
  apply: create
  manifest: *pod
  change:
    metadata:
      name: null
      generateName: app-
  stored:
    - metadata:
        name: app-xxxxx

- name: a repeated owner is dropped with a warning
  apply: create
  manifest:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
      ownerReferences:
        - &owner
          apiVersion: v1
          kind: Pod
          name: a
          uid: a
        - *owner
  want:
    - "warning apiserver-warning metadata.ownerReferences: contains duplicate entries"

- name: a request may not pass its limit
  manifest: *pod
  change:
    spec:
      containers:
        - name: app
          image: app:1
          resources:
            requests:
              cpu: 2
            limits:
              cpu: 1
  want:
    - "error apiserver spec.containers[0].resources.requests: must be less than or equal to cpu limit of 1"

- name: a GPU needs a limit
  manifest: *pod
  change:
    spec:
      containers:
        - name: app
          image: app:1
          resources:
            requests:
              example.com/gpu: 1
  want:
    - "error apiserver spec.containers[0].resources.limits: Limit must be set"

- name: a fraction of a byte is a warning
  manifest: *pod
  change:
    spec:
      containers:
        - name: app
          image: app:1
          resources:
            requests:
              memory: 100m
  want:
    - "warning apiserver-warning spec.containers[0].resources.requests[memory]: fractional byte value"

- name: a name is in lower case
  manifest: *pod
  change:
    metadata:
      name: App
  want:
    - "error apiserver metadata.name: a lowercase RFC 1123"

- name: a pod's image has no spaces around it
  manifest: *pod
  change:
    spec:
      containers:
        - name: app
          image: " app"
  want:
    - "error apiserver spec.containers[0].image: leading or trailing whitespace"

- name: a label has at most 63 characters
  manifest: *pod
  change:
    metadata:
      labels:
        app: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  want:
    - "error apiserver metadata.labels: must be no more than 63"

- name: a file mode is octal
  manifest: *pod
  change:
    spec:
      volumes:
        - name: a
          secret:
            secretName: a
            defaultMode: 644
  want:
    - "error apiserver spec.volumes[0].secret.defaultMode: must be a number between 0 and 0777"

- name: an enum lists its values
  manifest: *pod
  change:
    spec:
      restartPolicy: always
  want:
    - 'error apiserver spec.restartPolicy: supported values: "Always"'

- name: a selector matches its template's labels
  manifest: &deployment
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
  change:
    spec:
      selector:
        matchLabels:
          app: other
  want:
    - "error apiserver spec.template.metadata.labels: `selector` does not match"

- name: a selector is not empty
  manifest: *deployment
  change:
    spec:
      selector:
        matchLabels: null
  want:
    - "error apiserver spec.selector: empty selector is invalid"

- name: a Job's pods do not restart always
  manifest:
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
  want:
    - 'error apiserver spec.template.spec.restartPolicy: valid values: "OnFailure", "Never"'

- name: a schedule has five fields, and a time zone that exists
  manifest:
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: app
    spec:
      schedule: "0 * * *"
      timeZone: Europe/Bonn
      jobTemplate:
        spec:
          template:
            spec:
              containers:
                - name: app
                  image: app:1
              restartPolicy: Never
  want:
    - "error apiserver spec.schedule: expected exactly 5 fields"
    - "error apiserver spec.timeZone: unknown time zone"

- name: a Service's name starts with a letter before 1.36
  minor: 35
  manifest: &service
    apiVersion: v1
    kind: Service
    metadata:
      name: app
    spec:
      ports:
        - port: 80
  change:
    metadata:
      name: "1st"
  want:
    - "error apiserver metadata.name: a DNS-1035 label"

- name: a Service gets its address and node port
  manifest: *service
  change:
    spec:
      type: NodePort
  stored:
    - spec:
        clusterIP: "10.96.0.2"
        ports:
          - nodePort: 30000

- name: a ClusterIP Service has no node port
  manifest:
    apiVersion: v1
    kind: Service
    metadata:
      name: app
    spec:
      ports:
        - port: 80
          nodePort: 30080
  want:
    - "error apiserver spec.ports[0].nodePort: may not be used when `type` is"

- name: a node port outside the default range is a warning
  manifest:
    apiVersion: v1
    kind: Service
    metadata:
      name: app
    spec:
      type: NodePort
      ports:
        - port: 80
          nodePort: 8080
  want:
    - "warning node-port-range spec.ports[0].nodePort: 8080 is outside"

- name: a field whose gate is off is dropped with a warning
  manifest: *pod
  change: &mode
    spec:
      volumes:
        - name: a
          emptyDir:
            mode: 448
  want:
    - "warning feature-gate spec.volumes[0].emptyDir.mode: EmptyDirVolumeMode is off"

- name: a gate that is turned on keeps its field
  gates:
    EmptyDirVolumeMode: true
  manifest: *pod
  change: *mode

- name: an autoscaler's webhook names the gates that it needs
  manifest:
    apiVersion: autoscaling.k8s.io/v1
    kind: VerticalPodAutoscaler
    metadata:
      name: app
    spec:
      targetRef:
        apiVersion: apps/v1
        kind: Deployment
        name: app
      updatePolicy:
        updateMode: Recreate
        evictAfterOOMSeconds: 60
      startupBoost:
        cpu:
          type: Factor
          factor: 2
  want:
    - "error vpa-webhook spec.updatePolicy.evictAfterOOMSeconds: feature flag"
    - "error vpa-webhook spec.startupBoost: feature gate"

- name: an autoscaler's mode Auto is deprecated
  manifest:
    apiVersion: autoscaling.k8s.io/v1
    kind: VerticalPodAutoscaler
    metadata:
      name: app
    spec:
      targetRef:
        apiVersion: apps/v1
        kind: Deployment
        name: app
      updatePolicy:
        updateMode: Auto
  want:
    - 'warning vpa-webhook spec.updatePolicy.updateMode: "Auto" mode is deprecated'
