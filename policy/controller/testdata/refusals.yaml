# The server accepts each of these workloads. A refusal of its child is reported at the field that the file has.
- name: a CronJob's Jobs may not bring their own labels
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
            metadata:
              labels:
                job-name: mine
            spec:
              containers:
                - name: app
                  image: app:1
              restartPolicy: Never
  want:
    - "error pod-template spec.jobTemplate.spec.template.metadata.labels[job-name]: its Jobs would be refused"

- name: a CronJob's indexed Jobs need a name that suits a host
  manifest:
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: a.b
    spec:
      schedule: "0 * * * *"
      jobTemplate:
        spec:
          completionMode: Indexed
          completions: 2
          template:
            spec:
              containers:
                - name: app
                  image: app:1
              restartPolicy: Never
  want:
    - "error pod-template metadata.name: its Jobs would be refused"
    - "warning apiserver-warning metadata.name: a DNS label is recommended"

- name: a template's image may have spaces, and a pod's may not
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
      template:
        spec:
          containers:
            - name: app
              image: "app "
  want:
    - "error pod-template spec.template.spec.containers[0].image: its Pods would be refused"

- name: a StatefulSet's name must leave room for a hash
  manifest:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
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
    - "error pod-template spec.template.metadata.labels: must be no more than 63"

- name: a claim's label is blamed on its template
  manifest:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: app
    spec:
      volumeClaimTemplates:
        - metadata:
            name: data
            labels:
              a: b c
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
    - "error pod-template spec.volumeClaimTemplates[0].metadata.labels: its PersistentVolumeClaims would be refused"

- name: a StatefulSet's volume is numbered without its claims
  minor: 36
  manifest:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: app
    spec:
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
          volumes:
            - name: model
              image: {}
  want:
    - "error pod-template spec.template.spec.volumes[0].image.reference: its Pods would be refused"

- name: a plugin's refusal is the pod's
  manifest: *deployment
  change:
    spec:
      template:
        spec:
          overhead:
            cpu: 1
  want:
    - "error pod-template spec.template.spec.overhead: its Pods would be refused"

- name: a system class must exist
  manifest: *deployment
  change:
    spec:
      template:
        spec:
          priorityClassName: system-critical
  want:
    - "error pod-template spec.template.spec.priorityClassName: its Pods would be refused"

- name: storage drops an empty map before a controller reads it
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
          overhead: {}
