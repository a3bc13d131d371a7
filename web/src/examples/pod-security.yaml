# Valid as it stands, but not at every Pod Security level. Try each.
apiVersion: v1
kind: Pod
metadata:
  name: node-agent
spec:
  hostNetwork: true
  containers:
    - name: agent
      image: busybox:1.37
      securityContext:
        runAsUser: 0
        capabilities:
          add: [NET_ADMIN]
