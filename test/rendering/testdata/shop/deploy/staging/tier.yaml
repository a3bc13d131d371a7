apiVersion: builtin
kind: LabelTransformer
metadata:
  name: tier
labels:
  tier: testing
fieldSpecs:
  - path: metadata/labels
    create: true
