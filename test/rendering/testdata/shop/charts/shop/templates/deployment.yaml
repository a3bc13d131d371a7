apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "shop.name" . }}
  labels:
    {{- include "shop.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas | int }}
  revisionHistoryLimit: 3
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
  selector:
    matchLabels:
      {{- include "shop.selector" . | nindent 6 }}
  template:
    metadata:
      annotations:
        checksum/settings: {{ include (print $.Template.BasePath "/settings.yaml") . | sha256sum }}
        {{- range $key, $value := .Values.podAnnotations }}
        {{ $key }}: {{ $value | quote }}
        {{- end }}
      labels:
        {{- include "parts.merge" (list .Values.podLabels (include "shop.labels" . | fromYaml)) | nindent 8 }}
    spec:
      dnsPolicy: ClusterFirst
      containers:
        - {{- include "shop.container" . | nindent 10 }}
          ports:
            - name: {{ .Values.service.portName }}
              containerPort: {{ .Values.service.targetPort }}
              protocol: TCP
          {{- if .Values.probe.enabled }}
          readinessProbe: {{- omit .Values.probe "enabled" | toYaml | nindent 12 }}
          {{- end }}
          volumeMounts:
            - name: banner
              mountPath: /etc/shop
              readOnly: true
        {{- tpl .Values.sidecars . | nindent 8 }}
      volumes:
        - name: banner
          configMap:
            name: {{ include "shop.name" . }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{ toJson . }}
      {{- end }}
