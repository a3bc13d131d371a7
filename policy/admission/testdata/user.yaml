# Who sends a request is not known.
- name: a validation that reads the user is not evaluated, and the others are
  context:
    - apiVersion: admissionregistration.k8s.io/v1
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
          - expression: request.userInfo.username == 'admin'
          - expression: "false"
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
    - "warning not-evaluated: it asks who sends the request"
    - "error admission-policy: failed expression: false"

- name: the word in a string is no use of the user
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints: *pods
        validations:
          - expression: request.name == 'request.userInfo'
    - *deny
  manifest: *pod
  want:
    - "error admission-policy: denies it"

- name: a field of the object's is no use of the user
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints: *pods
        validations:
          - expression: request.name == '' || object.metadata.?labels.userInfo.hasValue()
    - *deny
  manifest: *pod
  want:
    - "error admission-policy metadata.labels.userInfo: denies it"

- name: a variable passes the user on, to those that use it alone
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints: *pods
        variables:
          - name: admin
            expression: request.userInfo.username == 'admin'
          - name: trusted
            expression: variables.admin
          - name: never
            expression: "false"
        validations:
          - expression: variables.trusted
          - expression: variables.never
    - *deny
  manifest: *pod
  want:
    - "warning not-evaluated: it asks who sends the request"
    - "error admission-policy: failed expression: variables.never"

- name: the whole request can carry the user
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints: *pods
        variables:
          - name: whole
            expression: request
        validations:
          - expression: variables.whole.userInfo.username == 'admin'
    - *deny
  manifest: *pod
  want:
    - "warning not-evaluated: it asks who sends the request"

- name: a message that names the user leaves the denial standing
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints: *pods
        validations:
          - expression: "false"
            message: not allowed
            messageExpression: "'not for ' + request.userInfo.username"
    - *deny
  manifest: *pod
  want:
    - "error admission-policy: not allowed"

- name: a match condition that reads the user holds back the whole policy
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints: *pods
        matchConditions:
          - name: admin
            expression: request.userInfo.username == 'admin'
        validations:
          - expression: "false"
    - *deny
  manifest: *pod
  want:
    - "warning not-evaluated: it asks who sends the request"

- name: a question to the authorizer is not evaluated
  context:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: rule
      spec:
        matchConstraints: *pods
        validations:
          - expression: authorizer.path('/').check('get').allowed()
    - *deny
  manifest: *pod
  want:
    - "warning not-evaluated: authorizer"
