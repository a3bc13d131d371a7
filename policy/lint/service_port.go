package lint

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// route is what matters here of an HTTPRoute.
type route struct {
	Rules []struct {
		BackendRefs []struct {
			Group     string `json:"group"`
			Kind      string `json:"kind"`
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
			Port      int32  `json:"port"`
		} `json:"backendRefs"`
	} `json:"rules"`
}

// monitor is what matters here of a ServiceMonitor.
type monitor struct {
	Selector struct {
		MatchLabels      map[string]string `json:"matchLabels"`
		MatchExpressions []any             `json:"matchExpressions"`
	} `json:"selector"`
	NamespaceSelector struct {
		Any        bool     `json:"any"`
		MatchNames []string `json:"matchNames"`
	} `json:"namespaceSelector"`
	Endpoints []struct {
		Port string `json:"port"`
	} `json:"endpoints"`
}

// specOf returns nothing for a spec of another shape, which is for its schema to report.
func specOf[T any](object []byte) *T {
	var whole struct {
		Spec T `json:"spec"`
	}
	if json.Unmarshal(object, &whole) != nil {
		return new(T)
	}
	return &whole.Spec
}

func (x *Index) routePort(o *Object, r *route) []finding.Finding {
	var found []finding.Finding
	for i, rule := range r.Rules {
		for j, ref := range rule.BackendRefs {
			if ref.Group != "" || cmp.Or(ref.Kind, "Service") != "Service" || ref.Port == 0 {
				continue
			}
			services := x.all(named(manifest.ID{Kind: "Service", Namespace: cmp.Or(ref.Namespace, o.Namespace), Name: ref.Name}))
			if allLack(services, func(s *service) bool { return s.mayHavePort("", ref.Port) }) {
				path := finding.Path("spec.rules").Index(i).Child("backendRefs").Index(j).Child("port")
				found = append(found, services[0].relate(warn(finding.ServicePort, path, "%s has no port %d", services[0], ref.Port)))
			}
		}
	}
	return found
}

func (x *Index) monitorPort(o *Object, m *monitor) []finding.Finding {
	if m.NamespaceSelector.Any || len(m.Selector.MatchExpressions) > 0 {
		return nil
	}
	namespaces := m.NamespaceSelector.MatchNames
	if len(namespaces) == 0 {
		namespaces = []string{o.Namespace}
	}
	selector := labels.SelectorFromValidatedSet(m.Selector.MatchLabels)
	var services []*Object
	for _, namespace := range namespaces {
		candidates, _ := x.labelled(byServiceLabel, namespace, m.Selector.MatchLabels)
		matching := slices.DeleteFunc(slices.Clone(candidates), func(c *Object) bool { return !selector.Matches(labels.Set(c.facts.(*service).labels)) })
		// The Service that has the port may be in a namespace that is not at hand.
		if len(matching) == 0 {
			return nil
		}
		services = append(services, matching...)
	}
	var found []finding.Finding
	for i, endpoint := range m.Endpoints {
		if endpoint.Port != "" && allLack(services, func(s *service) bool { return s.mayHavePort(endpoint.Port, 0) }) {
			f := warn(finding.ServicePort, finding.Path("spec.endpoints").Index(i).Child("port"), "%s has no port named %q, so nothing is scraped there", services[0], endpoint.Port)
			found = append(found, services[0].relate(f))
		}
	}
	return found
}
