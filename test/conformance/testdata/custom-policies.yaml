# These name another version than the seed has, and match it as an equivalent.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: workers
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [example.com]
        apiVersions: [v1]
        resources: [pipelines]
        operations: [CREATE, UPDATE]
  validations:
    - expression: object.apiVersion == 'example.com/v1'
    - expression: object.spec.?workers.orValue(0) != 7
      message: seven is too many
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: workers
spec:
  policyName: workers
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: workers
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [example.com]
        apiVersions: [v1]
        resources: [pipelines]
        operations: [CREATE, UPDATE]
  reinvocationPolicy: Never
  matchConditions:
    - name: hundred
      expression: object.spec.?workers.orValue(0) == 100
  mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: "Object{spec: Object.spec{workers: 7}}"
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: workers
spec:
  policyName: workers
