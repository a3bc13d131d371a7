package lint_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestServiceTargetPort(t *testing.T) {
	expectRule(t, finding.ServiceTargetPort, policytest.Examples{
		"a name that the pods lack":     web + service("htpp # warning service-target-port"),
		"a name that they have":         web + service("http"),
		"a number need not be declared": web + service("9090"),
		"pods that are absent":          service("htpp"),
	})
}

func TestTheContextProvesAFaultUnlessTheInputReplacesIt(t *testing.T) {
	policytest.Expect(t, policy.Request{Context: policytest.Files(web)}, policytest.Examples{
		"the context proves it":          service("htpp # warning service-target-port"),
		"the input replaces the context": service("htpp") + strings.Replace(web, "name: http", "name: htpp", 1),
	})
}
