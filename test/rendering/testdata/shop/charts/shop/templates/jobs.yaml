{{- range $name, $job := .Values.jobs }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "shop.name" $ }}-{{ $name }}
spec:
  schedule: {{ $job.schedule | quote }}
  concurrencyPolicy: {{ $job.concurrencyPolicy | default "Allow" }}
  jobTemplate:
    spec:
      backoffLimit: {{ $job.backoffLimit }}
      template:
        spec:
          restartPolicy: Never
          containers:
            - {{- include "shop.container" $ | nindent 14 }}
{{- end }}
