package sanitize_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/test/policytest"
)

const exported = "  uid: u # goes\n"

func TestWhatAClusterAddedGoes(t *testing.T) {
	expect(t, api.StepExport, policytest.Examples{
		"owners and debug containers": object("v1", "Pod", "web", `
  finalizers: [example.com/a]
  ownerReferences: # goes
  - uid: u # goes
spec:
  containers: []
  ephemeralContainers: # goes
  - name: debug # goes
`),
		"a pod's node and default tolerations": object("v1", "Pod", "web", exported+`
spec:
  nodeName: node-1 # goes
  tolerations:
  - key: node.kubernetes.io/not-ready # goes
    operator: Exists # goes
    effect: NoExecute # goes
    tolerationSeconds: 300 # goes
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 30
`),
		"the token that admission added": withToken(exported, "kube-api-access-q7x2m", " # goes"),
		"a volume that the controller chose": object("v1", "PersistentVolumeClaim", "data", `
  annotations: # goes
    pv.kubernetes.io/bound-by-controller: "yes" # goes
spec:
  volumeName: pvc-1 # goes
  volumeMode: Block
`),
		"a volume's old claim": object("v1", "PersistentVolume", "data", `
spec:
  claimRef:
    name: data
    uid: u # goes
    resourceVersion: "1" # goes
`),
		"an address, but no node port": object("v1", "Service", "web", exported+`
spec:
  clusterIP: 10.0.0.1 # goes
  ports:
  - nodePort: 30000 # warns
`),
		"a Job's generated selector": object("batch/v1", "Job", "once", exported+`
spec:
  parallelism: 1
  selector: # goes
    matchLabels: # goes
      batch.kubernetes.io/controller-uid: u # goes
`),
		"a custom resource's status": object("example.com/v1", "App", "web", exported+"status: # goes\n  ready: true # goes"),
		"an item of a List": `
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
      uid: u # goes
    data:
      status: kept
`,
	})
}

func TestWhatAnAuthorWroteStays(t *testing.T) {
	expect(t, api.StepExport, policytest.Examples{
		"an address and a node": object("v1", "Service", "web", "spec:\n  clusterIP: 10.0.0.1") + pod(container("")+"nodeName: node-1"),
		"an address beside what a dry run prints": object("v1", "Service", "web", `
  creationTimestamp: null # goes
spec:
  clusterIP: 10.0.0.1
status: # goes
  loadBalancer: {} # goes
`),
		"a node beside what a dry run prints": pod(container("")+"nodeName: node-1") + "status: {} # goes\n",
		"no address":                          object("v1", "Service", "web", exported+"spec:\n  clusterIP: None"),
		"a custom resource's status":          object("example.com/v1", "App", "web", "status:\n  ready: true"),
		"a Node's status":                     object("v1", "Node", "fake", "status:\n  capacity:\n    cpu: 32"),
		"a volume that the author chose": object("v1", "PersistentVolumeClaim", "data", `
  annotations: # goes
    pv.kubernetes.io/bind-completed: "yes" # goes
spec:
  volumeName: data
`),
		"a manual selector": object("batch/v1", "Job", "once", `
spec:
  manualSelector: true
  selector:
    matchLabels:
      controller-uid: u
`),
		"a token in a pod that no cluster has had": withToken("", "kube-api-access-q7x2m", ""),
		"a token whose name is a word":             withToken(exported, "kube-api-access-vault", ""),
		"a token for another audience":             strings.Replace(withToken(exported, "kube-api-access-q7x2m", ""), "path: token", "audience: vault", 1),
		"a token at another path":                  strings.Replace(withToken(exported, "kube-api-access-q7x2m", ""), "kubernetes.io/serviceaccount", "vault", 1),
		"a token where admission adds none":        withToken(exported, "kube-api-access-q7x2m", "") + "  automountServiceAccountToken: false\n",
		"comment lines in a map that is emptied": object("v1", "ConfigMap", "settings", `
  annotations: # goes
    # above
    deployment.kubernetes.io/revision: "1" # goes
    # below
data:
  note: |
    text
status: # goes
  a: {} # goes
`),
	})
}

func withToken(metadata, name, mark string) string {
	return object("v1", "Pod", "web", metadata+strings.NewReplacer("NAME", name, " MARK", mark).Replace(`
spec:
  containers:
  - name: app
    volumeMounts: MARK
    - name: NAME MARK
      mountPath: /var/run/secrets/kubernetes.io/serviceaccount MARK
  volumes: MARK
  - name: NAME MARK
    projected: MARK
      sources: MARK
      - serviceAccountToken: MARK
          path: token MARK
`))
}
