- name: the baseline names each field of a container
  podSecurity: baseline
  manifest:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
          ports:
            - containerPort: 80
              hostPort: 80
          securityContext:
            privileged: true
            capabilities:
              add: [SYS_ADMIN]
            seLinuxOptions:
              user: root
            appArmorProfile:
              type: Unconfined
            seccompProfile:
              type: Unconfined
  want:
    - "error pod-security spec.containers[0].securityContext.privileged: privileged"
    - "error pod-security spec.containers[0].securityContext.capabilities.add: non-default capabilities"
    - "error pod-security spec.containers[0].securityContext.seLinuxOptions: seLinuxOptions"
    - "error pod-security spec.containers[0].securityContext.appArmorProfile: forbidden AppArmor profile"
    - "error pod-security spec.containers[0].securityContext.seccompProfile: seccompProfile"
    - "error pod-security spec.containers[0].ports: hostPort"

- name: the baseline names each field of a pod
  podSecurity: baseline
  manifest:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
      hostNetwork: true
      securityContext:
        sysctls:
          - name: vm.swappiness
            value: "1"
        windowsOptions:
          hostProcess: true
      volumes:
        - name: cache
        - name: host
          hostPath:
            path: /
  want:
    - "error pod-security spec.hostNetwork: host namespaces"
    - "error pod-security spec.volumes[1]: hostPath volumes"
    - "error pod-security spec.securityContext.sysctls: forbidden sysctls"
    - "error pod-security spec.securityContext.windowsOptions: hostProcess"

- name: the restricted level names what is missing
  podSecurity: restricted
  manifest:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
          securityContext:
            runAsUser: 0
  want:
    - "error pod-security spec.containers[0].securityContext.allowPrivilegeEscalation: allowPrivilegeEscalation != false"
    - "error pod-security spec.containers[0].securityContext.capabilities: unrestricted capabilities"
    - "error pod-security spec.containers[0].securityContext.runAsNonRoot: runAsNonRoot != true"
    - "error pod-security spec.containers[0].securityContext.runAsUser: runAsUser=0"
    - "error pod-security spec.containers[0].securityContext.seccompProfile: seccompProfile"

- name: the restricted level masks /proc even in a user namespace
  podSecurity: restricted
  manifest:
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
          securityContext:
            procMount: Unmasked
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            seccompProfile:
              type: RuntimeDefault
      hostUsers: false
  want:
    - "error pod-security spec.containers[0].securityContext.procMount: procMount"

- name: a namespace's label is enforced on a workload's pod
  context:
    - &baseline
      apiVersion: v1
      kind: Namespace
      metadata:
        name: default
        labels:
          pod-security.kubernetes.io/enforce: baseline
  manifest: &deployment
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: app
    spec:
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
            - name: app
              image: app:1
  change:
    spec:
      template:
        spec:
          hostPID: true
  want:
    - 'error pod-security spec.template.spec.hostPID: of Namespace "default"'

- name: the level warn gives a warning
  context:
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: default
        labels:
          pod-security.kubernetes.io/warn: baseline
  manifest: &hostPID
    apiVersion: v1
    kind: Pod
    metadata:
      name: app
    spec:
      containers:
        - name: app
          image: app:1
      hostPID: true
  want:
    - "warning pod-security spec.hostPID: host namespaces"

- name: a pod that exists is checked again only for a new image
  context:
    - *baseline
  previous: *hostPID
  change:
    metadata:
      labels:
        team: shop

- name: a new image has it checked
  context:
    - *baseline
  previous: *hostPID
  change:
    spec:
      containers:
        - name: app
          image: app:2
  want:
    - "error pod-security spec.hostPID: host namespaces"

- name: a Namespace names a level that exists
  manifest:
    apiVersion: v1
    kind: Namespace
    metadata:
      name: default
      labels:
        pod-security.kubernetes.io/enforce: strict
  want:
    - "error apiserver metadata.labels[pod-security.kubernetes.io/enforce]: must be one of"
