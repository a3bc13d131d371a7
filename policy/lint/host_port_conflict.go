package lint

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kube-scheduler/framework"

	"github.com/kubevet/kubevet/policy/finding"
)

type hostPort struct {
	ip       string
	protocol corev1.Protocol
	port     int32
	path     finding.Path
}

func (p hostPort) key() key {
	return key{by: byHostPort, value: strconv.Itoa(int(p.port)) + "/" + string(p.protocol)}
}

// hostPortConflict compares a workload with those before it, as the scheduler compares a pod with a node.
func (x *Index) hostPortConflict(o *Object, w *workload) []finding.Finding {
	var found []finding.Finding
	taken := map[*Object]framework.HostPortInfo{}
	for _, port := range w.hostPorts {
		others, _ := x.find(port.key())
		for _, other := range others {
			if other == o {
				break
			}
			if taken[other] == nil {
				taken[other] = framework.HostPortInfo{}
				for _, theirs := range other.facts.(*workload).hostPorts {
					taken[other].Add(theirs.ip, string(theirs.protocol), theirs.port)
				}
			}
			if (other.ID != o.ID || o.Name == "") && taken[other].CheckConflict(port.ip, string(port.protocol), port.port) {
				found = append(found, other.relate(warn(finding.HostPortConflict, port.path, "%s also claims host port %s, so the two can never share a node", other, port.key().value)))
				break
			}
		}
	}
	return found
}
