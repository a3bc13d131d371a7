- op: replace
  path: /spec/template/spec/containers/0/imagePullPolicy
  value: Always
- op: add
  path: /spec/template/spec/containers/0/env/0
  value:
    name: SELF
    value: http://$(API_SERVICE)
- op: add
  path: /spec/minReadySeconds
  value: 5
- op: remove
  path: /spec/template/spec/containers/0/livenessProbe
