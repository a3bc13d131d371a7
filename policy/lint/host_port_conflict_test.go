package lint_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestHostPortConflict(t *testing.T) {
	expectRule(t, finding.HostPortConflict, policytest.Examples{
		"one port, whatever the namespace": strings.Replace(onPort("a", "", ""), "name: a", "name: a\n  namespace: other", 1) + onPort("b", clash, ""),
		"another protocol":                 onPort("a", "", "") + onPort("b", "", "protocol: UDP"),
		"two addresses":                    onPort("a", "", "hostIP: 10.0.0.1") + onPort("b", "", "hostIP: 10.0.0.2"),
		"an address and the wildcard":      onPort("a", "", "hostIP: 10.0.0.1") + onPort("b", clash, ""),
		":: is no wildcard":                onPort("a", "", "hostIP: 10.0.0.1") + onPort("b", "", "hostIP: '::'"),
		"the host network in a template": onPort("a", "", "") +
			policytest.Workload("DaemonSet", "b", container("ports:\n- containerPort: 80 "+clash)+"hostNetwork: true"),
		"a sidecar counts":           initOnPort("restartPolicy: Always") + onPort("b", clash, ""),
		"an init container does not": initOnPort("") + onPort("b", "", ""),
	})
}

const clash = "# warning host-port-conflict"

func onPort(name, mark, more string) string {
	return policytest.Workload("DaemonSet", name, container(`
ports:
- containerPort: 1
  hostPort: 80 `+mark+`
  `+more))
}

func initOnPort(more string) string {
	return pod(container("") + `
initContainers:
- name: proxy
  image: envoy
  ports:
  - containerPort: 1
    hostPort: 80
  ` + more)
}

func TestAConflictNamesTheOtherWorkloadAndItsPlace(t *testing.T) {
	report := policytest.Check(t, policy.Request{Files: policytest.Files(onPort("a", "", ""), onPort("b", "", ""))})
	warning := report.Results[1].Warnings[0]
	if other := warning.Related[0]; !strings.Contains(warning.Message, `DaemonSet "a"`) || other.Source != "a.yaml" || other.Line != 2 {
		t.Errorf("got %+v", warning)
	}
}
