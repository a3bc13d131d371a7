apiVersion: v1
kind: Pod
metadata:
  name: plain
  labels: {app: plain}
  annotations: {example.com/note: text}
  finalizers: [example.com/keep]
  ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: plain, uid: 6b1c2a9e-0000-4000-8000-000000000001, controller: true}
spec:
  terminationGracePeriodSeconds: 20
  activeDeadlineSeconds: 600
  containers:
    - name: app
      image: example.com/app:1.0
      command: [/app]
      ports: [{name: http, containerPort: 8080, protocol: TCP}]
      resources:
        requests: {cpu: 100m, memory: 64Mi}
        limits: {cpu: "1", memory: 128Mi}
---
apiVersion: v1
kind: Pod
metadata: {name: containers}
spec:
  serviceAccountName: app
  imagePullSecrets: [{name: registry}]
  resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}, {name: shared, resourceClaimName: shared}]
  readinessGates: [{conditionType: example.com/ready}]
  initContainers:
    - {name: setup, image: example.com/setup:1.0, args: [--once]}
    - name: sidecar
      image: example.com/proxy:1.0
      restartPolicy: Always
      startupProbe: {grpc: {port: 9000, service: health}, failureThreshold: 10}
  containers:
    - name: app
      image: example.com/app:1.0
      envFrom: [{prefix: APP_, configMapRef: {name: settings}}, {secretRef: {name: opaque, optional: true}}]
      env:
        - {name: MODE, value: fast}
        - {name: NODE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}
        - {name: CPUS, valueFrom: {resourceFieldRef: {containerName: app, resource: limits.cpu, divisor: 1m}}}
        - {name: LEVEL, valueFrom: {configMapKeyRef: {name: settings, key: level}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: opaque, key: token}}}
      resources:
        claims: [{name: gpu, request: card}]
        limits: {cpu: "2", memory: 1Gi, hugepages-2Mi: 4Mi, example.com/gpu: "1", ephemeral-storage: 1Gi}
      resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
      livenessProbe:
        httpGet: {path: /healthz, port: 8080, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}
        periodSeconds: 5
        terminationGracePeriodSeconds: 5
      readinessProbe: {tcpSocket: {port: http}, successThreshold: 2}
      lifecycle:
        postStart: {exec: {command: [/warm]}}
        preStop: {sleep: {seconds: 5}}
---
apiVersion: v1
kind: Pod
metadata: {name: scheduling}
spec:
  priorityClassName: high
  runtimeClassName: sandbox
  schedulingGates: [{name: example.com/wait}]
  nodeSelector: {kubernetes.io/os: linux}
  overhead: {cpu: 10m}
  resources: {requests: {cpu: 500m}, limits: {cpu: "2", memory: 1Gi}}
  tolerations:
    - {key: dedicated, operator: Equal, value: web, effect: NoSchedule}
    - {key: example.com/down, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
  topologySpreadConstraints:
    - {maxSkew: 1, minDomains: 2, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [revision]}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: disk, operator: In, values: [ssd]}]
            matchFields: [{key: metadata.name, operator: NotIn, values: [old]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 10, preference: {matchExpressions: [{key: cores, operator: Gt, values: ["4"]}]}}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: kubernetes.io/hostname, namespaces: [cache], labelSelector: {matchExpressions: [{key: app, operator: In, values: [cache]}]}}
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 50, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}, mismatchLabelKeys: [tenant]}}
  containers: [{name: app, image: example.com/app:1.0, resources: {requests: {cpu: 100m}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: security}
spec:
  os: {name: linux}
  hostUsers: false
  hostname: web
  subdomain: internal
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53], searches: [example.com], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 192.0.2.1, hostnames: [db.example.com]}]
  securityContext:
    runAsUser: 1000
    runAsNonRoot: true
    fsGroup: 2000
    supplementalGroups: [3000]
    sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}]
    seccompProfile: {type: RuntimeDefault}
    seLinuxOptions: {level: "s0:c1,c2"}
  containers:
    - name: app
      image: example.com/app:1.0
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
        seccompProfile: {type: Localhost, localhostProfile: app.json}
        appArmorProfile: {type: Localhost, localhostProfile: app}
---
apiVersion: v1
kind: Pod
metadata: {name: windows}
spec:
  os: {name: windows}
  hostNetwork: true
  nodeName: worker
  restartPolicy: Never
  securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM', gmsaCredentialSpecName: web}}
  containers: [{name: app, image: example.com/app:1.0, ports: [{containerPort: 80, hostPort: 80, hostIP: 192.0.2.7}]}]
---
apiVersion: v1
kind: Pod
metadata:
  name: mirror
  annotations: {kubernetes.io/config.mirror: abc}
spec:
  nodeName: worker
  containers: [{name: app, image: example.com/app:1.0, securityContext: {privileged: true}}]
---
apiVersion: v1
kind: Pod
metadata: {name: gated}
spec:
  os: {name: linux}
  hostnameOverride: web.example.com
  serviceAccountName: app
  containers:
    - name: app
      image: example.com/app:1.0
      restartPolicy: Never
      restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]
      lifecycle: {stopSignal: SIGTERM}
---
apiVersion: v1
kind: Pod
metadata: {name: volumes}
spec:
  serviceAccountName: app
  containers:
    - name: app
      image: example.com/app:1.0
      volumeMounts:
        - {name: scratch, mountPath: /tmp, subPath: app}
        - {name: host, mountPath: /host, readOnly: true, recursiveReadOnly: IfPossible}
      volumeDevices: [{name: claim, devicePath: /dev/xvda}]
  volumes:
    - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
    - {name: host, hostPath: {path: /var/log, type: Directory}}
    - {name: claim, persistentVolumeClaim: {claimName: data}}
    - {name: settings, configMap: {name: settings, defaultMode: 420, items: [{key: level, path: level.txt, mode: 256}]}}
    - {name: secret, secret: {secretName: opaque}}
    - {name: driver, csi: {driver: csi.example.com, volumeAttributes: {size: small}, nodePublishSecretRef: {name: opaque}}}
    - {name: nfs, nfs: {server: nfs.example.com, path: /exports}}
    - name: facts
      downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
    - name: together
      projected:
        sources:
          - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 3600}
          - configMap: {name: settings}
          - secret: {name: opaque}
    - name: temporary
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {use: scratch}}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
