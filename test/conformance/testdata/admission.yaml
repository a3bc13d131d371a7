# What the admission test installs in the server, and gives kubevet as context.
{apiVersion: v1, kind: Namespace, metadata: {name: limited}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds, namespace: limited}
spec:
  limits:
    - type: Container
      min: {cpu: 50m}
      max: {cpu: "2", memory: 1Gi}
      default: {cpu: 500m, memory: 256Mi}
      defaultRequest: {cpu: 100m, memory: 64Mi}
      maxLimitRequestRatio: {cpu: "10"}
    - {type: Pod, max: {cpu: "3"}}
    - {type: PersistentVolumeClaim, min: {storage: 500Mi}, max: {storage: 2Gi}}
---
apiVersion: v1
kind: Namespace
metadata:
  name: baseline
  labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/warn: restricted}
---
apiVersion: v1
kind: Namespace
metadata:
  name: restricted
  labels: {pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/enforce-version: v1.28}
---
{apiVersion: v1, kind: Namespace, metadata: {name: rationed}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute, namespace: rationed}
spec:
  hard: {requests.cpu: "1", limits.memory: 1Gi}
  scopes: [NotBestEffort]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: no-short-lived, namespace: rationed}
spec:
  hard: {pods: "0"}
  scopes: [Terminating]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: no-high-priority, namespace: rationed}
spec:
  hard: {pods: "0"}
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: objects, namespace: rationed}
spec:
  hard: {services.loadbalancers: "0", services.nodeports: "1", requests.storage: 2Gi, fast.storageclass.storage.k8s.io/requests.storage: 1Gi}
---
{apiVersion: v1, kind: Namespace, metadata: {name: governed, labels: {stage: production}}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: rules, namespace: governed, labels: {use: rules}}
data: {registry: example.com/, replicas: "3"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: registry}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  variables: [{name: images, expression: "object.spec.containers.map(c, c.image)"}]
  validations:
    - {expression: "variables.images.all(i, i.startsWith(params.data.registry))", messageExpression: "'images come from ' + params.data.registry"}
    - {expression: "!has(object.spec.hostNetwork) || namespaceObject.metadata.labels.stage != 'production'"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: registry}
spec:
  policyName: registry
  validationActions: [Deny]
  paramRef: {name: rules, parameterNotFoundAction: Deny}
  matchResources: {namespaceSelector: {matchLabels: {stage: production}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: replicas}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{apiGroups: [apps], apiVersions: ["*"], resources: [deployments, statefulsets], operations: ["*"]}]
  matchConditions: [{name: running, expression: "!has(object.spec.paused)"}]
  validations:
    - {expression: "object.spec.replicas <= int(params.data.replicas)"}
    - {expression: "oldObject == null || object.spec.replicas >= oldObject.spec.replicas"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: replicas}
spec:
  policyName: replicas
  validationActions: [Deny]
  paramRef: {selector: {matchLabels: {use: rules}}, parameterNotFoundAction: Allow}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: labelled}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {stage: production}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [services], operations: [CREATE, UPDATE]}]
  # This fails with an error on a Service that has no labels.
  validations: [{expression: "object.metadata.labels.app != ''"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: labelled}
spec: {policyName: labelled, validationActions: [Warn]}
