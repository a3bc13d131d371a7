apiVersion: apps/v1
kind: Deployment
metadata:
  name: kubevet
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: kubevet
  template:
    metadata:
      labels:
        app.kubernetes.io/name: kubevet
    spec:
      automountServiceAccountToken: false
      # The Service's variables would start with KUBEVET_, as settings do.
      enableServiceLinks: false
      # The drain delay, and then the longest that a request may take.
      terminationGracePeriodSeconds: 100
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: kubevet
      containers:
        - name: kubevet
          # Name your own build of it in an overlay's images.
          image: kubevet:local
          args: [serve, "--listen=:8080", --drain-delay=5s]
          ports:
            - name: http
              containerPort: 8080
          resources:
            requests:
              cpu: 500m
              memory: 512Mi
            # Go sizes its threads by the cpu limit, and kubevet its lanes.
            limits:
              cpu: "2"
              memory: 512Mi
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
