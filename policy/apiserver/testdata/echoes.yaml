# One slip gives one finding.
- name: a missing selector does not blame the labels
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
      selector: null
  want:
    - "error apiserver spec.selector: Required value"

- name: a bad term does not blame the whole selector too
  manifest: *deployment
  change:
    spec:
      selector:
        matchExpressions:
          - key: app
            operator: In
  want:
    - "error apiserver spec.selector.matchExpressions[0].values: must be specified"

- name: a limit that does not parse is not zero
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
          resources:
            requests:
              memory: 1Mi
            limits:
              memory: 512MB
  want:
    - "error wrong-type spec.containers[0].resources.limits[memory]: "

- name: a fraction is one wrong type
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
                      size:
                        type: integer
                        x-kubernetes-validations:
                          - rule: self < 10
                      memory:
                        x-kubernetes-int-or-string: true
                        anyOf:
                          - type: integer
                          - type: string
                        pattern: "^[0-9]+(([KMGTPE]i)|[numkMGTPE])?$"
                      source:
                        type: object
                        oneOf:
                          - required: [url]
                          - required: [path]
                        properties:
                          url:
                            type: string
                            minLength: 1
                          path:
                            type: string
  manifest:
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: app
    spec:
      size: 1.5
  want:
    - "error crd-schema spec.size: must be of type integer"

- name: a value that is neither an integer nor a string is one wrong type
  context:
    - *crd
  manifest:
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: app
    spec:
      memory: 0.5
  want:
    - "error crd-schema spec.memory: must be of type integer,string"

- name: a bad quantity is one error
  context:
    - *crd
  manifest:
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: app
    spec:
      memory: 2GB
  want:
    - "error crd-schema spec.memory: should match"

- name: no alternative fits, and the closest one says why
  context:
    - *crd
  manifest:
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: app
    spec:
      source: {}
  want:
    - "error crd-schema spec.source.url: Required value"

- name: too many alternatives fit, whatever else is wrong
  context:
    - *crd
  manifest:
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: app
    spec:
      source:
        url: ""
        path: a
  want:
    - "error crd-schema spec.source: Found 2 valid alternatives"
    - "error crd-schema spec.source.url: at least 1 chars"
