package lint_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestRootUser(t *testing.T) {
	expectRule(t, finding.RootUser, policytest.Examples{
		"both on the container": pod(container(`
securityContext:
  runAsNonRoot: true
  runAsUser: 0 # warning root-user
`)),
		"an init container is root under the pod's setting": deployment(container("") + `
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
initContainers:
- name: chown
  image: busybox
  securityContext:
    runAsUser: 0 # warning root-user: "chown"
`),
		"the pod's user under the container's setting": pod(container(`
securityContext:
  runAsNonRoot: true
`) + `
securityContext:
  runAsUser: 0 # warning root-user
`),
		"the container turns the pod's setting off": pod(container(`
securityContext:
  runAsNonRoot: false
  runAsUser: 0
`) + `
securityContext:
  runAsNonRoot: true
`),
		"the image decides the user": pod(container(`
securityContext:
  runAsNonRoot: true
`)),
	})
}
