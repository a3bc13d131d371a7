apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "shop.name" . }}
data:
  kubernetes: {{ .Capabilities.KubeVersion.Version }}
  hasBudgets: {{ .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" | quote }}
  {{- (.Files.Glob "files/*").AsConfig | nindent 2 }}
