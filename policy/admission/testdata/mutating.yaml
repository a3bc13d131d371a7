- name: a validating policy sees the change
  context:
    - &team
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingAdmissionPolicy
      metadata:
        name: change
      spec:
        matchConstraints: &pods
          resourceRules:
            - apiGroups: [""]
              apiVersions: [v1]
              resources: [pods]
              operations: [CREATE, UPDATE]
        reinvocationPolicy: Never
        mutations:
          - patchType: ApplyConfiguration
            applyConfiguration:
              expression: "Object{metadata: Object.metadata{labels: {'team': 'shop'}}}"
    - &binding
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingAdmissionPolicyBinding
      metadata:
        name: change
      spec:
        policyName: change
    - &needsTeam
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints: *pods
        validations:
          - expression: "'team' in object.metadata.labels"
    - &deny
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata:
        name: rule
      spec:
        policyName: rule
        validationActions: [Deny]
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

- name: a cluster before 1.36 has no such policies
  minor: 35
  context:
    - *team
    - *binding
    - *needsTeam
    - *deny
  manifest: *deployment
  want:
    - "error admission-policy spec.template.metadata.labels: denies it"

- name: an added container gets its defaults and the token
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingAdmissionPolicy
      metadata:
        name: change
      spec:
        matchConstraints: *pods
        reinvocationPolicy: Never
        mutations:
          - patchType: JSONPatch
            jsonPatch:
              expression: "[JSONPatch{op: 'add', path: '/spec/containers/-', value: Object.spec.containers{name: 'proxy', image: 'proxy:1'}}]"
    - *binding
  manifest: &pod
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
  stored:
    - spec:
        containers:
          - name: app
          - name: proxy
            imagePullPolicy: IfNotPresent
            volumeMounts:
              - name: kube-api-access-xxxxx

- name: the result is validated
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingAdmissionPolicy
      metadata:
        name: change
      spec:
        matchConstraints: *pods
        reinvocationPolicy: Never
        mutations:
          - patchType: ApplyConfiguration
            applyConfiguration:
              expression: "Object{spec: Object.spec{hostname: 'A'}}"
    - *binding
  manifest: *pod
  want:
    - "error apiserver spec.hostname: a lowercase RFC 1123"

- name: a mutation that fails denies the object
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingAdmissionPolicy
      metadata:
        name: change
      spec:
        matchConstraints: *pods
        reinvocationPolicy: Never
        mutations:
          - patchType: ApplyConfiguration
            applyConfiguration:
              expression: "Object{spec: Object.spec{hostname: object.spec.subdomain}}"
    - *binding
  manifest: *pod
  want:
    - "error admission-policy: no such key"

- name: a custom resource is changed in another version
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
      kind: MutatingAdmissionPolicy
      metadata:
        name: change
      spec:
        matchConstraints:
          resourceRules:
            - apiGroups: [example.com]
              apiVersions: [v2]
              resources: [widgets]
              operations: [CREATE, UPDATE]
        reinvocationPolicy: Never
        mutations:
          - patchType: ApplyConfiguration
            applyConfiguration:
              expression: "Object{spec: Object.spec{size: 1}}"
    - *binding
  manifest:
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: app
    spec:
      size: 7
  stored:
    - apiVersion: example.com/v1
      spec:
        size: 1

- name: a mutation that reads the user is not evaluated
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingAdmissionPolicy
      metadata:
        name: change
      spec:
        matchConstraints: *pods
        reinvocationPolicy: Never
        mutations:
          - patchType: ApplyConfiguration
            applyConfiguration:
              expression: "Object{spec: Object.spec{hostname: request.userInfo.username}}"
    - *binding
  manifest: *pod
  want:
    - "warning not-evaluated: it asks who sends the request"

- name: a Secret is never changed
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingAdmissionPolicy
      metadata:
        name: change
      spec:
        matchConstraints:
          resourceRules:
            - apiGroups: [""]
              apiVersions: [v1]
              resources: [secrets]
              operations: [CREATE, UPDATE]
        reinvocationPolicy: Never
        mutations:
          - patchType: ApplyConfiguration
            applyConfiguration:
              expression: "Object{type: 'other'}"
    - *binding
  manifest:
    apiVersion: v1
    kind: Secret
    metadata:
      name: app
  want:
    - "warning not-evaluated: it would change a Secret"
