package sanitize_test

import (
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestDefaults(t *testing.T) {
	expect(t, api.StepDefaults, policytest.Examples{
		"only true defaults go": pod(`
containers:
- name: app
  image: nginx
  imagePullPolicy: IfNotPresent
  terminationMessagePolicy: File # goes
restartPolicy: Always # goes
dnsPolicy: Default
`),
		"a default that hangs on another field": object("v1", "Service", "web", `
spec:
  type: NodePort
  externalTrafficPolicy: Cluster # goes
  ports:
  - port: 80
    targetPort: 80 # goes
`),
		"a custom resource has none that are known": object("example.com/v1", "App", "web", "spec:\n  replicas: 1"),
	})
}
