- name: a policy against bare pods refuses a pod
  context:
    - &owned
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints: &pods
          resourceRules:
            - apiGroups: [""]
              apiVersions: [v1]
              resources: [pods]
              operations: [CREATE, UPDATE]
        validations:
          - expression: has(object.metadata.ownerReferences)
    - &deny
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata:
        name: rule
      spec:
        policyName: rule
        validationActions: [Deny]
  manifest: &pod
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
  want:
    - "error admission-policy metadata.ownerReferences: denies it"

- name: a policy against bare pods accepts a Deployment
  context:
    - *owned
    - *deny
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

- name: a policy sees a pod's token and tolerations
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints: *pods
        validations:
          - expression: size(object.spec.volumes) == 1 && size(object.spec.tolerations) == 2
    - *deny
  manifest: *pod

- name: each denial is reported, at the field that it reads
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints: *pods
        validations:
          - expression: "!object.spec.hostNetwork"
          - expression: has(object.metadata.labels.team)
            message: no team
    - *deny
  manifest: *deployment
  change:
    spec:
      template:
        spec:
          hostNetwork: true
  want:
    - "error admission-policy spec.template.spec.hostNetwork: denies it"
    - "error admission-policy spec.template.metadata.labels.team: no team"

- name: the action Warn gives a warning
  context:
    - &never
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints: *pods
        validations:
          - expression: "false"
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata:
        name: rule
      spec:
        policyName: rule
        validationActions: [Warn]
  manifest: *pod
  want:
    - "warning admission-policy: warns"

- name: a policy without a binding does nothing
  context:
    - *never
  manifest: *pod

- name: a parameter is read from the context
  context:
    - &withParameter
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints: *pods
        paramKind:
          apiVersion: v1
          kind: ConfigMap
        validations:
          - expression: object.spec.containers.all(c, c.image.startsWith(params.data.registry))
    - &parameterBinding
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata:
        name: rule
      spec:
        policyName: rule
        validationActions: [Deny]
        paramRef:
          name: rules
          parameterNotFoundAction: Deny
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: rules
      data:
        registry: example.com/
  manifest: *pod
  want:
    - "error admission-policy spec.containers: denies it"

- name: a missing parameter denies, if the binding says so
  context:
    - *withParameter
    - *parameterBinding
  manifest: *pod
  want:
    - "error admission-policy: no params found"

- name: a namespace's labels are needed to select by them
  context:
    - *never
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata:
        name: rule
      spec:
        policyName: rule
        validationActions: [Deny]
        matchResources:
          namespaceSelector:
            matchLabels:
              stage: production
  manifest: *pod
  want:
    - 'warning not-evaluated: the labels of the Namespace "default"'

- name: a policy matches a custom resource's other version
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
            schema: &schema
              openAPIV3Schema:
                type: object
                properties:
                  spec:
                    type: object
                    properties:
                      size:
                        type: integer
          - name: v2
            served: true
            storage: false
            schema: *schema
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints:
          resourceRules:
            - apiGroups: [example.com]
              apiVersions: [v2]
              resources: [widgets]
              operations: [CREATE, UPDATE]
        validations:
          - expression: object.apiVersion == 'example.com/v2'
          - expression: object.spec.size < 5
    - *deny
  manifest: &widget
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: app
    spec:
      size: 7
  want:
    - "error admission-policy spec.size: denies it"

- name: an exact policy does not
  context:
    - *crd
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints:
          matchPolicy: Exact
          resourceRules:
            - apiGroups: [example.com]
              apiVersions: [v2]
              resources: [widgets]
              operations: [CREATE, UPDATE]
        validations:
          - expression: "false"
    - *deny
  manifest: *widget

- name: a Secret's value stays out of a computed message
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints:
          resourceRules:
            - apiGroups: [""]
              apiVersions: [v1]
              resources: [secrets]
              operations: [CREATE, UPDATE]
        validations:
          - expression: "false"
            messageExpression: object.data.password
    - *deny
  manifest:
    apiVersion: v1
    kind: Secret
    metadata:
      name: app
    data:
      password: YQ==
  want:
    - "error admission-policy: failed expression: false"
