package lint_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestServiceSelector(t *testing.T) {
	expectRule(t, finding.ServiceSelector, policytest.Examples{
		"a misspelt value": web + selecting("web", "app: wbe # warning service-selector: They have app: web."),
		"a misspelt value, for a workload in the same file": web + selecting("web-service", "app: wbe # warning service-selector"),
		"a misspelt name": web + selecting("web-service", "ap: web # warning service-selector"),
		"the namesake has the value under another name":  web + selecting("web", "app.kubernetes.io/name: web # warning service-selector"),
		"the namesake has a shorter value":               web + selecting("web", "app: web-app # warning service-selector"),
		"one label too many":                             web + selecting("web-service", "app: web\ntier: front # warning service-selector"),
		"a match":                                        web + selecting("web", "app: web"),
		"pods that are absent":                           web + selecting("db", "app: db"),
		"a workload that only starts with the same word": web + selecting("web-cache", "app: web-cache"),
		"a label that a leader gives itself":             web + selecting("web", "app: web\nrole: primary"),
		"a workload that another Service selects":        web + selecting("web", "app: web") + selecting("canary", "app: web\ntrack: canary"),
	})
}

func selecting(name, labels string) string {
	return object("v1", "Service", name, "spec:\n  ports:\n  - port: 80\n  selector:\n"+policytest.Indent(labels, 4))
}
