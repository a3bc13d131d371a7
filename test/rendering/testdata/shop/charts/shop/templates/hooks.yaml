apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "shop.name" . }}-migrate
  annotations:
    helm.sh/hook: post-install, post-upgrade
spec:
  activeDeadlineSeconds: 600
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - name: migrate
          image: {{ include "parts.image" (dict "image" .Values.image "root" .) }}
---
# Helm leaves out a hook whose event it does not know.
apiVersion: v1
kind: ConfigMap
metadata:
  name: for-helm-2
  annotations:
    helm.sh/hook: crd-install
