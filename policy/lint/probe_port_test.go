package lint_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestProbePort(t *testing.T) {
	expectRule(t, finding.ProbePort, policytest.Examples{
		"each probe and hook": deployment(container(`
ports:
- name: http
  containerPort: 80
startupProbe:
  tcpSocket:
    port: htpp # warning probe-port: Did you mean "http"?
livenessProbe:
  httpGet:
    port: health # warning probe-port
readinessProbe:
  httpGet:
    port: health # warning probe-port
lifecycle:
  preStop:
    httpGet:
      port: admin # warning probe-port
`)),
		"another container's port does not count": pod(container(`
readinessProbe:
  httpGet:
    port: http # warning probe-port
`) + `
- name: proxy
  image: envoy
  ports:
  - name: http
    containerPort: 80
`),
		"a name that is there, and a number that is not": pod(container(`
ports:
- name: http
  containerPort: 80
livenessProbe:
  httpGet:
    port: http
readinessProbe:
  httpGet:
    port: 8081
`)),
	})
}
