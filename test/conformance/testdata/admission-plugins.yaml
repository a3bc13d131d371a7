# Policies that see what the default plugins, and the mutating policies, have done to a pod.
apiVersion: v1
kind: Namespace
metadata:
  name: observed
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: defaults
spec:
  matchConstraints:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: observed
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [CREATE, UPDATE]
  validations:
    - expression: has(object.spec.volumes) && object.spec.volumes.exists(v, v.name.startsWith('kube-api-access-'))
      message: it has no token
    - expression: object.spec.tolerations.exists(t, !has(t.key) || t.key == 'node.kubernetes.io/unreachable')
    - expression: object.spec.priority == 0
      messageExpression: "'its priority is ' + string(object.spec.priority)"
    - expression: "!has(object.spec.overhead)"
      message: it has overhead
    - expression: request.operation != '' && !object.metadata.?labels.userInfo.hasValue()
      message: the label is reserved
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: defaults
spec:
  policyName: defaults
  validationActions: [Deny]
---
apiVersion: v1
kind: Namespace
metadata:
  name: mutated
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: team
spec:
  matchConstraints:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: mutated
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [CREATE, UPDATE]
  reinvocationPolicy: IfNeeded
  mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: >
          Object{metadata: Object.metadata{labels: {"team": object.metadata.?labels.team.orValue("shop")}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: team
spec:
  policyName: team
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: sidecar
spec:
  matchConstraints:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: mutated
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [CREATE, UPDATE]
  reinvocationPolicy: Never
  matchConditions:
    - name: asked
      expression: oldObject == null && object.metadata.?annotations.sidecar.hasValue()
  mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: >
          Object{spec: Object.spec{containers: [Object.spec.containers{name: object.metadata.annotations.sidecar, image: "example.com/proxy:1.0"}]}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: sidecar
spec:
  policyName: sidecar
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: selector
spec:
  matchConstraints:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: mutated
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [services]
        operations: [CREATE, UPDATE]
  reinvocationPolicy: Never
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >
          [JSONPatch{op: "add", path: "/spec/selector", value: {"app": object.metadata.labels.app}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: selector
spec:
  policyName: selector
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: team
spec:
  matchConstraints:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: mutated
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [CREATE, UPDATE]
  validations:
    - expression: object.metadata.labels.team == 'shop'
      messageExpression: "'the team is ' + object.metadata.labels.team"
    - expression: object.spec.containers.all(c, has(c.volumeMounts))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: team
spec:
  policyName: team
  validationActions: [Deny]
