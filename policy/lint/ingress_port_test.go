package lint_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestIngressPort(t *testing.T) {
	expectRule(t, finding.IngressPort, policytest.Examples{
		"the target port in place of the port": service("8080") + ingress("# warning ingress-port", "number: 8080"),
		"a rule's backend": service("http") + object("networking.k8s.io/v1", "Ingress", "web", `
spec:
  rules:
  - http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: web
            port: # warning ingress-port
              name: http
`),
		"the port's name":          web + service("http") + ingress("", "name: web"),
		"the port's number":        service("8080") + ingress("", "number: 80"),
		"a Service that is absent": ingress("", "number: 8080"),
	})
}

func ingress(mark, port string) string {
	return object("networking.k8s.io/v1", "Ingress", "web", `
spec:
  defaultBackend:
    service:
      name: web
      port: `+mark+`
        `+port)
}
