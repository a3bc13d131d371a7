- name: a removed version names the one to use
  manifest:
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata:
      name: app
  want:
    - "error api-version apiVersion: was removed in Kubernetes 1.25; use batch/v1"

- name: a kind in the wrong group names its own
  manifest:
    apiVersion: v1
    kind: Deployment
    metadata:
      name: app
  want:
    - "error api-version apiVersion: use apps/v1"

- name: a slip in a built-in group is no custom resource
  manifest:
    apiVersion: rbac.authorization.io/v1
    kind: Role
    metadata:
      name: app
  want:
    - "error api-version apiVersion: use rbac.authorization.k8s.io/v1"

- name: another project's kind may have a built-in name
  manifest:
    apiVersion: networking.gke.io/v1
    kind: Ingress
    metadata:
      name: app
  want:
    - "skip no-schema: no CRD for Ingress in networking.gke.io"

- name: a kind that comes later names its version
  minor: 32
  manifest: &cidr
    apiVersion: networking.k8s.io/v1
    kind: ServiceCIDR
    metadata:
      name: app
    spec:
      cidrs: ["10.0.0.0/24"]
  want:
    - "error api-version apiVersion: needs Kubernetes 1.33"

- name: that version serves it
  minor: 33
  manifest: *cidr

- name: PodSecurityPolicy has no successor
  manifest:
    apiVersion: policy/v1beta1
    kind: PodSecurityPolicy
    metadata:
      name: app
  want:
    - "error api-version apiVersion: removed in Kubernetes 1.25"

- name: an alpha kind is not served by default
  manifest:
    apiVersion: internal.apiserver.k8s.io/v1alpha1
    kind: StorageVersion
    metadata:
      name: app
  want:
    - "error api-version apiVersion: or any other version of it"

- name: a misspelt kind is unknown
  manifest:
    apiVersion: apps/v1
    kind: deployment
    metadata:
      name: app
  want:
    - 'error unknown-kind kind: has no kind "deployment"'

- name: a group without a dot is no CRD's
  manifest:
    apiVersion: app/v1
    kind: Widget
    metadata:
      name: app
  want:
    - "error unknown-kind apiVersion: no cluster can serve"

- name: a subresource cannot be created
  manifest:
    apiVersion: autoscaling/v1
    kind: Scale
    metadata:
      name: app
  want:
    - "error unknown-kind kind: cannot be created"

- name: a review needs a cluster
  manifest:
    apiVersion: authentication.k8s.io/v1
    kind: TokenReview
    metadata:
      name: app
  want:
    - "skip unsupported: a review"

- name: a tool's settings are no manifest
  manifest:
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    metadata:
      name: app
  want:
    - "skip not-a-manifest: a tool's settings"

- name: so are nameless ones with no group, such as those of Talos
  manifest:
    apiVersion: v1alpha1
    kind: HostnameConfig
    hostname: node-1
  want:
    - "skip not-a-manifest: a tool's settings"

- name: a named object that lacks its group is still refused
  manifest:
    apiVersion: v1alpha1
    kind: Certificate
    metadata:
      name: app
  want:
    - "error unknown-kind kind: has no kind"

- name: a CRD defines its kind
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
  manifest:
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: app
    spec:
      size: large
  want:
    - "error crd-schema spec.size: must be of type integer"

- name: a CRD names the version that it serves
  context:
    - *crd
  manifest:
    apiVersion: example.com/v2
    kind: Widget
    metadata:
      name: app
    spec: {}
  want:
    - "error api-version apiVersion: use example.com/v1"

- name: a CRD's kind has its letter case
  context:
    - *crd
  manifest:
    apiVersion: example.com/v1
    kind: widget
    metadata:
      name: app
  want:
    - 'error unknown-kind kind: has no kind "widget"'

- name: a broken CRD gives no verdict
  context:
    - apiVersion: apiextensions.k8s.io/v1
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
  manifest:
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: app
    spec: {}
  want:
    - "error internal kind: not structural"

- name: an autoscaler needs no CRD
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
      target: app
  want:
    - "error unknown-field spec.target: unknown field"
