# Where the way is not known, what only some ways refuse is a warning.
- name: a repeated variable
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
    - "warning server-side-apply spec.template.spec.containers[0].env[1]: server-side apply refuses it"

- name: a switch to Recreate
  previous: *deployment
  change: &recreate
    spec:
      strategy:
        type: Recreate
  want:
    - "warning server-side-apply spec.strategy.rollingUpdate: may not be specified"

- name: a generated name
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
    - "warning client-side-apply metadata.generateName: apply needs a name"

- name: a custom resource's null
  context:
    - &crd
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
  manifest:
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: app
    spec:
      size: null
  want:
    - 'warning server-side-apply spec.size: "null"'

- name: Helm creates an object with a generated name
  apply: helm
  manifest: *pod
  change: *generated

- name: a create is warned of no other way
  apply: create
  manifest: *deployment
  change: *env
  want:
    - "warning apiserver-warning spec.template.spec.containers[0].env[1]: hides previous definition"

- name: a previous version that no cluster could hold makes it a create
  previous:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: app
    spec:
      replicas: -1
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
      replicas: 1
      selector:
        matchLabels:
          app: shop
      template:
        metadata:
          labels:
            app: shop
