package lint

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubevet/kubevet/policy/finding"
)

type service struct {
	labels, selector map[string]string
	ports            []corev1.ServicePort
	external         bool
}

func newService(object *corev1.Service) *service {
	return &service{object.Labels, object.Spec.Selector, object.Spec.Ports, object.Spec.Type == corev1.ServiceTypeExternalName}
}

// mayHavePort takes a port's name, or else its number.
func (s *service) mayHavePort(name string, number int32) bool {
	return s.external || slices.ContainsFunc(s.ports, func(port corev1.ServicePort) bool {
		return name != "" && port.Name == name || name == "" && port.Port == number
	})
}

func (x *Index) serviceTargetPort(o *Object, s *service) []finding.Finding {
	if s.external || !slices.ContainsFunc(s.ports, func(port corev1.ServicePort) bool { return port.TargetPort.StrVal != "" }) {
		return nil
	}
	pods := x.selected(o.Namespace, s.selector, labels.SelectorFromValidatedSet(s.selector))
	var found []finding.Finding
	for i, port := range s.ports {
		if name := port.TargetPort.StrVal; name != "" && allLack(pods, func(w *workload) bool { return holds(w.portNames, name) }) {
			f := warn(finding.ServiceTargetPort, finding.Path("spec.ports").Index(i).Child("targetPort"), "the pods of %s have no port named %q", pods[0], name)
			found = append(found, pods[0].relate(f))
		}
	}
	return found
}
