apiVersion: v1
kind: Service
metadata:
  name: kubevet
spec:
  selector:
    app.kubernetes.io/name: kubevet
  ports:
    - name: http
      port: 80
      targetPort: http
