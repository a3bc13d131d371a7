# Server-side apply.
- name: it refuses a repeated variable, at the second one
  apply: server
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
    - 'error server-side-apply spec.template.spec.containers[0].env[1]: duplicate entries for key [name="A"]'

- name: it refuses a repeated port, whose protocol is a default
  apply: server
  manifest: &pod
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
          image: app:1
          ports:
            - containerPort: 80
            - containerPort: 81
            - containerPort: 80
              protocol: TCP
  want:
    - "error server-side-apply spec.containers[0].ports[2]: duplicate entries"

- name: it refuses a repeated pull secret
  apply: server
  manifest: *pod
  change:
    spec:
      imagePullSecrets:
        - name: a
        - name: a
  want:
    - "error server-side-apply spec.imagePullSecrets[1]: duplicate entries"

- name: it refuses a repeated finalizer
  apply: server
  manifest: *pod
  change:
    metadata:
      finalizers: [example.com/a, example.com/a]
  want:
    - "error server-side-apply metadata.finalizers[1]: duplicate entries"

- name: it refuses a null item, at that item
  apply: server
  manifest:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
      imagePullSecrets:
        - name: a
        - null
  want:
    - "error server-side-apply spec.imagePullSecrets[1]: element 1"

- name: it refuses a CRD's repeated rule
  apply: server
  manifest:
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: widgets.example.com
    spec:
      group: example.com
      scope: Namespaced
      names:
        kind: Widget
        plural: widgets
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  x-kubernetes-validations:
                    - rule: "true"
                    - rule: "true"
                  properties: {}
  want:
    - "error server-side-apply spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[1]: duplicate entries"

- name: it refuses a list where base64 belongs
  apply: server
  manifest:
    apiVersion: v1
    kind: Secret
    metadata:
      name: app
    data:
      key: []
  want:
    - "error server-side-apply data.key: server-side apply refuses it"

- name: it refuses a switch to Recreate
  apply: server
  previous: *deployment
  change: &recreate
    spec:
      strategy:
        type: Recreate
  want:
    - "error apiserver spec.strategy.rollingUpdate: may not be specified"

- name: it removes what the last apply had set
  apply: server
  previous:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: app
    spec:
      strategy:
        rollingUpdate:
          maxSurge: 1
          maxUnavailable: 1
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
      strategy:
        type: Recreate
        rollingUpdate: null

- name: it keeps a UDP port beside a TCP port
  apply: server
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
          - protocol: TCP
          - protocol: UDP

- name: it needs a name
  apply: server
  manifest: *pod
  change: &generated
    metadata:
      name: null
      generateName: app-
  want:
    - "error server-side-apply metadata.generateName: apply needs a name"

- name: it refuses an export's uid
  apply: server
  manifest: *pod
  change:
    metadata:
      uid: a
  want:
    - "error server-side-apply metadata.uid: no existing object has it"

- name: it refuses an export's managers
  apply: server
  manifest: *pod
  change:
    metadata:
      managedFields: []
  want:
    - "error server-side-apply metadata.managedFields: must be nil"

- name: it takes a null limit as zero
  apply: server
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
  want:
    - "error apiserver spec.containers[0].resources.requests: cpu limit of 0"

- name: it updates a CRD
  apply: server
  previous: &crd
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: widgets.example.com
    spec:
      group: example.com
      scope: Namespaced
      names:
        kind: Widget
        plural: widgets
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    limits:
                      type: object
                      additionalProperties:
                        type: integer
                    size:
                      type: integer
                    steps:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items:
                        type: object
                        required: [name]
                        properties:
                          name:
                            type: string
  change:
    spec:
      names:
        shortNames: [wg]

- name: it refuses a custom resource's null
  apply: server
  context:
    - *crd
  manifest:
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: app
    spec:
      size: null
  want:
    - 'error crd-schema spec.size: must be of type integer: "null"'

- name: it makes a null of a map that loses its entries
  apply: server
  context:
    - *crd
  previous:
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: app
    spec:
      limits:
        jobs: 1
  change:
    spec:
      limits:
        jobs: null
  want:
    - 'error crd-schema spec.limits: must be of type object: "null"'

- name: a custom resource's unknown field is one finding
  apply: server
  context:
    - *crd
  previous:
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: app
    spec:
      size: 1
  change:
    spec:
      sise: 2
  want:
    - "error unknown-field spec.sise: unknown field"
