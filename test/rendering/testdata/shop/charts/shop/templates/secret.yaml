apiVersion: v1
kind: Secret
metadata:
  name: {{ include "shop.name" . }}
type: Opaque
data:
  token: {{ randAlphaNum 32 | b64enc }}
