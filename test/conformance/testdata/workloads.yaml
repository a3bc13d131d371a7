# The seeds whose controllers run.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    team: shop
  annotations:
    example.com/note: text
spec:
  replicas: 1
  minReadySeconds: 5
  strategy:
    rollingUpdate:
      maxSurge: 2
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
      annotations:
        example.com/note: text
    spec:
      containers:
        - name: app
          image: example.com/app:1.0
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: MODE
              value: fast
          resources:
            requests:
              cpu: 100m
            limits:
              memory: 128Mi
          volumeMounts:
            - name: settings
              mountPath: /etc/app
      volumes:
        - name: settings
          configMap:
            name: settings
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: scheduled
spec:
  strategy:
    type: Recreate
  selector:
    matchExpressions:
      - key: app
        operator: In
        values: [web]
  template:
    metadata:
      labels:
        app: web
    spec:
      priorityClassName: high
      runtimeClassName: sandbox
      serviceAccountName: app
      tolerations:
        - key: node.kubernetes.io/not-ready
          operator: Exists
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app: web
          matchLabelKeys: [pod-template-hash]
      containers:
        - name: app
          image: example.com/app:1.0
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: scratch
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
          image: example.com/app:1.0
      volumes:
        - name: scratch
          ephemeral:
            volumeClaimTemplate:
              metadata:
                labels:
                  use: scratch
              spec:
                accessModes: [ReadWriteOnce]
                resources:
                  requests:
                    storage: 1Gi
---
apiVersion: v1
kind: ReplicationController
metadata:
  name: old
spec:
  selector:
    app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      automountServiceAccountToken: false
      containers:
        - name: app
          image: example.com/app:1.0
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: disk
                    operator: DoesNotExist
      containers:
        - name: app
          image: example.com/app:1.0
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
  serviceName: db
  ordinals:
    start: 1
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Delete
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
          image: example.com/app:1.0
          volumeMounts:
            - name: data
              mountPath: /data
      volumes:
        - name: scratch
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
        labels:
          tier: ssd
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 1Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: once
spec:
  template:
    metadata:
      labels:
        app: web
    spec:
      restartPolicy: OnFailure
      initContainers:
        - name: sidecar
          image: example.com/proxy:1.0
          restartPolicy: Always
      containers:
        - name: app
          image: example.com/app:1.0
---
apiVersion: batch/v1
kind: Job
metadata:
  name: indexed
spec:
  completionMode: Indexed
  completions: 4
  backoffLimitPerIndex: 1
  template:
    metadata:
      labels:
        app: web
    spec:
      restartPolicy: Never
      containers:
        - name: app
          image: example.com/app:1.0
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: report
spec:
  schedule: "0 * * * *"
  timeZone: Europe/Berlin
  jobTemplate:
    metadata:
      labels:
        team: shop
    spec:
      template:
        metadata:
          labels:
            app: web
        spec:
          restartPolicy: Never
          containers:
            - name: app
              image: example.com/app:1.0
