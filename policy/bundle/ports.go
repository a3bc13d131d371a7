package bundle

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/finding"
)

type service struct {
	selector map[string]string
	ports    []corev1.ServicePort
	external bool
}

func (x *Index) missingTargetPorts(o *Object, s *service) []finding.Finding {
	if s.external || !slices.ContainsFunc(s.ports, func(port corev1.ServicePort) bool { return port.TargetPort.StrVal != "" }) {
		return nil
	}
	pods := x.selected(o.Namespace, s.selector, labels.SelectorFromValidatedSet(s.selector))
	var found []finding.Finding
	for i, port := range s.ports {
		if name := port.TargetPort.StrVal; name != "" && allLack(pods, func(w *workload) bool { return holds(w.portNames, name) }) {
			found = append(found, warn(finding.ServiceTargetPort, fmt.Sprintf("spec.ports[%d].targetPort", i), "the pods of %s have no port named %q", pods[0], name))
		}
	}
	return found
}

type ingress []backend

type backend struct {
	*networkingv1.IngressServiceBackend
	path string
}

func newIngress(object *networkingv1.Ingress) *ingress {
	var backends ingress
	if fallback := object.Spec.DefaultBackend; fallback != nil && fallback.Service != nil {
		backends = append(backends, backend{fallback.Service, "spec.defaultBackend.service.port"})
	}
	for i, rule := range object.Spec.Rules {
		for j, path := range ptr.Deref(rule.HTTP, networkingv1.HTTPIngressRuleValue{}).Paths {
			// The AWS load balancer controller reads this name as "see the annotation".
			if target := path.Backend.Service; target != nil && target.Port.Name != "use-annotation" {
				backends = append(backends, backend{target, fmt.Sprintf("spec.rules[%d].http.paths[%d].backend.service.port", i, j)})
			}
		}
	}
	return &backends
}

func (x *Index) missingServicePorts(o *Object, backends *ingress) []finding.Finding {
	var found []finding.Finding
	for _, b := range *backends {
		services := x.all(named(o.sibling("", "Service", b.Name)))
		isMeant := func(port corev1.ServicePort) bool {
			return b.Port.Name != "" && port.Name == b.Port.Name || b.Port.Name == "" && port.Port == b.Port.Number
		}
		if allLack(services, func(s *service) bool { return s.external || slices.ContainsFunc(s.ports, isMeant) }) {
			found = append(found, warn(finding.IngressPort, b.path, "%s has no port %s", services[0], cmp.Or(b.Port.Name, strconv.Itoa(int(b.Port.Number)))))
		}
	}
	return found
}
