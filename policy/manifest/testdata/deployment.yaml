apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    app: web
    tier: "front"
  annotations:
    example.com/note: 'it is here'
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      # the main one
      containers:
      - name: web
        image: nginx:1.27
        command: ["sh", "-c"]
        args:
        - "--port=80"
        - --verbose
        env:
        - name: MODE
          value: "fast"
        - name: URL
          value: http://db:5432/x
        - name: SCRIPT
          value: |
            echo "one
            echo two: it's
        - name: LEVEL
          value: 'debug' # why
        ports:
        - containerPort: 80
          name: http
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
          limits:
            memory: "256Mi"
        volumeMounts:
        - name: data
          mountPath: /data
      volumes:
      - name: data
        emptyDir: {}
      restartPolicy: Always
