package lint

import (
	"cmp"
	"strconv"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/finding"
)

type ingress []backend

type backend struct {
	*networkingv1.IngressServiceBackend
	path finding.Path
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
				backends = append(backends, backend{target, finding.Path("spec.rules").Index(i).Join("http.paths").Index(j).Join("backend.service.port")})
			}
		}
	}
	return &backends
}

func (x *Index) ingressPort(o *Object, backends *ingress) []finding.Finding {
	var found []finding.Finding
	for _, b := range *backends {
		services := x.all(named(o.sibling("", "Service", b.Name)))
		if allLack(services, func(s *service) bool { return s.mayHavePort(b.Port.Name, b.Port.Number) }) {
			f := warn(finding.IngressPort, b.path, "%s has no port %s", services[0], cmp.Or(b.Port.Name, strconv.Itoa(int(b.Port.Number))))
			found = append(found, services[0].relate(f))
		}
	}
	return found
}
