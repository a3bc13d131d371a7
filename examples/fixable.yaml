apiVersion: v1
kind: ConfigMap
metadata:
  Name: settings
data:
  port: 8080 # the app reads it as text
