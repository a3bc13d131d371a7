# The server names the fields of its internal types. A finding points at the field that the file has.
- name: a template's labels lie under metadata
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
        metadata:
          labels:
            tier: a b
  want:
    - 'error apiserver spec.template.metadata.labels: Invalid value: "a b"'

- name: a claim's size lies under requests
  manifest:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: app
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests:
          storage: 0
  want:
    - "error apiserver spec.resources.requests[storage]: must be greater than zero"

- name: a StatefulSet's volumes are numbered without its claims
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
            - name: Cache
  want:
    - "error apiserver spec.template.spec.volumes[0].name: a lowercase RFC 1123"

- name: a Secret's text lies under stringData
  manifest:
    apiVersion: v1
    kind: Secret
    metadata:
      name: app
    type: kubernetes.io/tls
    stringData:
      tls.crt: a
      tls.key: b
  want:
    - "warning apiserver-warning stringData[tls.crt]: tls: failed to find any PEM data in certificate input"

- name: a CRD's schema lies under its version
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
                  properties:
                    size: {}
  want:
    - "error apiserver spec.versions[0].schema.openAPIV3Schema.properties[spec].properties[size].type: Required value"

- name: an old autoscaler has no metrics
  manifest:
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata:
      name: app
    spec:
      scaleTargetRef:
        apiVersion: apps/v1
        kind: Deployment
        name: app
      maxReplicas: 2
      targetCPUUtilizationPercentage: -1
  want:
    - "error apiserver spec.targetCPUUtilizationPercentage: must be greater than 0"
