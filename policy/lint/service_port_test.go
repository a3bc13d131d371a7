package lint_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestServicePort(t *testing.T) {
	expectRule(t, finding.ServicePort, policytest.Examples{
		"a route names the target port":        service("8080") + route("port: 8080 # warning service-port"),
		"a monitor names the container's port": service("http") + monitor("port: http # warning service-port", ""),
		"ports that are there":                 service("8080") + route("port: 80") + monitor("port: web", ""),
		"a Service that is absent":             route("port: 8080") + monitor("port: http", ""),
		"a Service of another namespace":       service("8080") + route("port: 8080\nnamespace: other"),
		"a backend of another kind":            service("8080") + route("port: 8080\ngroup: example.com\nkind: Bucket"),
		"a monitor of all namespaces":          service("http") + monitor("port: http", "namespaceSelector:\n  any: true"),
	})
}

func route(backend string) string {
	return object("gateway.networking.k8s.io/v1", "HTTPRoute", "web", `
spec:
  rules:
  - backendRefs:
    - name: web
`+policytest.Indent(backend, 6))
}

func monitor(endpoint, spec string) string {
	return object("monitoring.coreos.com/v1", "ServiceMonitor", "web", `
spec:
  selector:
    matchLabels:
      app: web
  endpoints:
  - `+endpoint+"\n"+policytest.Indent(spec, 2))
}
