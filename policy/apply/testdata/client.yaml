# Client-side apply.
- name: it accepts a repeated variable
  apply: client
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
  change: &env
    spec:
      template:
        spec:
          containers:
            - name: app
              image: app:1
              env:
                - name: A
                - name: A
  want:
    - "warning apiserver-warning spec.template.spec.containers[0].env[1]: hides previous definition"

- name: it needs a name
  apply: client
  manifest: &pod
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
  change: &generated
    metadata:
      name: null
      generateName: app-
  want:
    - "error client-side-apply metadata.generateName: apply needs a name"

- name: it drops a null limit
  apply: client
  manifest: &nullLimit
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
              cpu: 1
            limits:
              cpu: null

- name: it accepts a switch to Recreate
  apply: client
  previous: *deployment
  change: &recreate
    spec:
      strategy:
        type: Recreate

- name: it loses a UDP port that is added beside a TCP port
  apply: client
  previous: &dns
    apiVersion: v1
    kind: Service
    metadata:
      name: app
    spec:
      ports:
        - name: tcp
          port: 53
  change: &udp
    spec:
      ports:
        - name: tcp
          port: 53
        - name: udp
          port: 53
          protocol: UDP
  stored:
    - spec:
        ports:
          - port: 53
  want:
    - "warning client-side-apply spec.ports[1]: would lose this item"

- name: it keeps what an export has, and was never applied
  apply: client
  previous:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
      uid: a
    data:
      theirs: a
  manifest:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
    data:
      ours: b
  stored:
    - data:
        theirs: a
        ours: b

- name: it removes what a previous version in git has
  apply: client
  previous:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
    data:
      old: a
  manifest:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
    data:
      ours: b
  stored:
    - data:
        old: null
        ours: b

- name: it cannot merge an item without its key
  apply: client
  previous:
    apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: app
    secrets:
      - name: a
  change:
    secrets:
      - kind: Secret
  want:
    - "error apiserver: kubectl apply cannot merge this"
