package admission_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/admission"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/judge/judgetest"
)

func TestEachPodSecurityReasonIsStillUpstreams(t *testing.T) {
	var found []finding.Finding
	for _, c := range judgetest.Load(t, "testdata/podsecurity.yaml") {
		found = append(found, c.Verdict(t).Findings...)
	}
	for words, field := range admission.ViolationFields() {
		if !slices.ContainsFunc(found, func(f finding.Finding) bool {
			return strings.Contains(f.Message, words) && strings.HasSuffix(string(f.Field), string(field))
		}) {
			t.Errorf("no case is placed at %s by the words %q", field, words)
		}
	}
}

func TestANamespaceHasALimitOnItsQuotas(t *testing.T) {
	quotas := func(count int) (all []json.RawMessage) {
		for i := range count {
			all = append(all, fmt.Appendf(nil, "apiVersion: v1\nkind: ResourceQuota\nmetadata:\n  name: quota%d\n", i))
		}
		return all
	}
	configMap := []byte("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app\n")
	judgetest.Case{Name: "100 are checked", Context: quotas(100), Manifest: configMap}.Run(t)
	judgetest.Case{Name: "101 are not", Context: quotas(101), Manifest: configMap, Want: []string{"error limit metadata.name: at most 100 can be checked"}}.Run(t)
}

func TestStricter(t *testing.T) {
	fromLoosest := []string{"", "privileged", "baseline", "restricted"}
	for i, loose := range fromLoosest[:3] {
		for _, strict := range fromLoosest[max(i, 2):] {
			if a, b := admission.Stricter(loose, strict), admission.Stricter(strict, loose); a != strict || b != strict {
				t.Errorf("the stricter of %q and %q is %q or %q", loose, strict, a, b)
			}
		}
	}
}
