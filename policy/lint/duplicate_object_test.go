package lint_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestDuplicateObject(t *testing.T) {
	expectRule(t, finding.DuplicateObject, policytest.Examples{
		"defined twice":              web + strings.Replace(web, "name: web", "name: web # warning duplicate-object", 1),
		"one name in two namespaces": web + strings.Replace(web, "name: web", "name: web\n  namespace: other", 1),
		"one name for two kinds":     sources,
	})
}
