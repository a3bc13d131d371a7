apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules: [{apiGroups: [""], resources: [configmaps], resourceNames: [settings], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: app}, {kind: User, name: alice}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: monitor}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {example.com/monitor: "true"}}]}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: monitor}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: monitor}
subjects: [{kind: ServiceAccount, name: app, namespace: default}, {kind: Group, name: operators}]
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: alice}
spec:
  signerName: kubernetes.io/kube-apiserver-client
  expirationSeconds: 3600
  usages: [client auth, digital signature]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHZE1GRUNBUUF3SGpFT01Bd0dBMVVFQXd3RllXeHBZMlV4RERBS0JnTlZCQW9NQTJSbGRqQXFNQVVHQXl0bApjQU1oQUJ1VnRBcTFiNHUweFZaMW5QbDF3ZVR4YVMzb0dNRDczVlEwL2xXRXZkYlZvQUF3QlFZREsyVndBMEVBCnhNU0dSd1YwL1RaOGYweEthbzI3elJyVjNwNjZCUHNPM0tRV3ZjUFpqUXJpdDB2akhIaE5uZjBDS3FOMExTQjUKMWRqbGFHMkkyNjNNLytrU0NzWlVBZz09Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=
---
apiVersion: certificates.k8s.io/v1
kind: ClusterTrustBundle
metadata: {name: "example.com:ca:one"}
spec:
  signerName: example.com/ca
  trustBundle: |
    -----BEGIN CERTIFICATE-----
    MIIBQDCB86ADAgECAhRJVcZN0QiQbeNmb4fiy2+t+F9mSTAFBgMrZXAwFTETMBEG
    A1UEAwwKZXhhbXBsZS1jYTAgFw0yNzAxMDIwNTIxMThaGA8yMTI2MTIwOTA1MjEx
    OFowFTETMBEGA1UEAwwKZXhhbXBsZS1jYTAqMAUGAytlcAMhABuVtAq1b4u0xVZ1
    nPl1weTxaS3oGMD73VQ0/lWEvdbVo1MwUTAdBgNVHQ4EFgQUlgH3E4xRiG3nK2OM
    xp6+Og1XDRQwHwYDVR0jBBgwFoAUlgH3E4xRiG3nK2OMxp6+Og1XDRQwDwYDVR0T
    AQH/BAUwAwEB/zAFBgMrZXADQQC06Sk4ftu6ZjthmsVJ/9YgH0Mu5WR9zrgh0oNI
    pbTMWPGS1X+mqKha8LxIbsPFhw9unEXGXho8UGTZXyq2o/0J
    -----END CERTIFICATE-----
---
apiVersion: certificates.k8s.io/v1
kind: PodCertificateRequest
metadata: {name: plain}
spec:
  signerName: example.com/ca
  podName: plain
  podUID: 6b1c2a9e-0000-4000-8000-000000000002
  serviceAccountName: app
  serviceAccountUID: 6b1c2a9e-0000-4000-8000-000000000003
  nodeName: worker
  nodeUID: 6b1c2a9e-0000-4000-8000-000000000004
  maxExpirationSeconds: 7200
  stubPKCS10Request: MH8wMwIBADAAMCowBQYDK2VwAyEAG5W0CrVvi7TFVnWc+XXB5PFpLegYwPvdVDT+VYS91tWgADAFBgMrZXADQQCi49m7W0GKduos5LooLpaI6Qx1KqItALWpzes55wglciKtSgqvNAsie3m6SENVrurSJX2ZB2+EeThqu0zY8tgJ
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: batch}
spec:
  matchingPrecedence: 500
  priorityLevelConfiguration: {name: batch}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - {kind: ServiceAccount, serviceAccount: {namespace: default, name: app}}
        - {kind: User, user: {name: alice}}
        - {kind: Group, group: {name: operators}}
      resourceRules: [{apiGroups: [batch], resources: [jobs], verbs: [list], namespaces: ["*"]}]
      nonResourceRules: [{nonResourceURLs: [/healthz/*], verbs: [get]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: batch}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 10
    lendablePercent: 20
    limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4, queueLengthLimit: 50}}
