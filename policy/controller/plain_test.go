package controller_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/controller"
	"github.com/kubevet/kubevet/policy/judge/judgetest"
)

// That no plain workload has a child that is refused is a property test in test/conformance, beside the mutator.
func TestAnOrdinaryDeploymentIsPlain(t *testing.T) {
	content := judgetest.Read([]byte(`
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
      serviceAccountName: app
      priorityClassName: high
      containers:
        - name: app
          image: app:1
      volumes:
        - name: settings
          configMap:
            name: settings
`)).Content
	if !controller.IsPlain(apiserver.Lookup(content.APIVersion, content.Kind).Decode(content).Object) {
		t.Error("its children would be made, which takes as long again")
	}
}
