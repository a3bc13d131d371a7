- name: a Deployment makes a ReplicaSet, and that makes a pod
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
    metadata:
      annotations:
        note: text
    spec:
      replicas: 4
  stored:
    - kind: Deployment
    - kind: ReplicaSet
      metadata:
        name: app-hhhhhhhhhh
        annotations:
          note: text
          deployment.kubernetes.io/max-replicas: "5"
        ownerReferences:
          - kind: Deployment
            name: app
            controller: true
      spec:
        selector:
          matchLabels:
            pod-template-hash: hhhhhhhhhh
    - kind: Pod
      metadata:
        name: app-hhhhhhhhhh-xxxxx
        labels:
          app: web
          pod-template-hash: hhhhhhhhhh
        ownerReferences:
          - kind: ReplicaSet
            name: app-hhhhhhhhhh
            controller: true

- name: a CronJob makes a Job, and that makes a pod
  manifest:
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: app
    spec:
      schedule: "0 * * * *"
      jobTemplate:
        spec:
          template:
            spec:
              containers:
                - name: app
                  image: app:1
              restartPolicy: Never
  stored:
    - kind: CronJob
    - kind: Job
      metadata:
        name: app-29453760
        ownerReferences:
          - kind: CronJob
            name: app
            controller: true
    - kind: Pod
      metadata:
        labels:
          job-name: app-29453760
        finalizers: [batch.kubernetes.io/job-tracking]

- name: an indexed Job's pod has its index
  manifest:
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: app
    spec:
      completionMode: Indexed
      completions: 2
      template:
        spec:
          containers:
            - name: app
              image: app:1
          restartPolicy: Never
  stored:
    - kind: Job
    - metadata:
        generateName: app-0-
      spec:
        hostname: app-0
        containers:
          - env:
              - name: JOB_COMPLETION_INDEX

- name: a StatefulSet makes its claims, and then its pod
  manifest:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: app
    spec:
      serviceName: db
      ordinals:
        start: 1
      volumeClaimTemplates:
        - metadata:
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
  stored:
    - kind: StatefulSet
    - metadata:
        name: data-app-1
        labels:
          app: web
    - metadata:
        name: app-1
      spec:
        hostname: app-1
        subdomain: db
        volumes:
          - persistentVolumeClaim:
              claimName: data-app-1
          - name: kube-api-access-xxxxx

- name: a DaemonSet's pod is tied to a node
  manifest:
    apiVersion: apps/v1
    kind: DaemonSet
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
  stored:
    - kind: DaemonSet
    - metadata:
        labels:
          controller-revision-hash: hhhhhhhhhh
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchFields:
                    - values: [node]

- name: a pod's ephemeral volume gets a claim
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
        - name: scratch
          ephemeral:
            volumeClaimTemplate:
              spec:
                accessModes: [ReadWriteOnce]
                resources:
                  requests:
                    storage: 1Gi
  stored:
    - kind: Pod
    - metadata:
        name: app-scratch
        ownerReferences:
          - kind: Pod
            name: app
            controller: true
