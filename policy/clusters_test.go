package policy_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
)

func TestAlternativesAreClustersOfTheirOwn(t *testing.T) {
	environments := repository{"prod/web.yaml": web, "staging/web.yaml": web}
	expectPlaces(t, policy.Request{}, []walked{
		{"the same object in sibling folders is no duplicate", environments, ""},
		{"a quota stays in its folder", environments.with("staging/quota.yaml", twoPodsQuota), "staging/web.yaml:16 resource-quota"},
		{"a quota outside them applies to each", environments.with("shared/quota.yaml", twoPodsQuota), "prod/web.yaml:16 resource-quota; staging/web.yaml:16 resource-quota"},
		{"unless its folder is named as one of them", environments.with("infra/staging/quota.yaml", twoPodsQuota), "staging/web.yaml:16 resource-quota"},
		{
			"each takes the one of its own name",
			environments.with("infra/prod/quota.yaml", twoPodsQuota, "infra/staging/quota.yaml", strings.Replace(twoPodsQuota, "2", "9", 1)),
			"prod/web.yaml:16 resource-quota",
		},
		{"what lies outside is not bound by one of them", environments.with("staging/quota.yaml", twoPodsQuota, "shared/api.yaml", named(web, "api")), "staging/web.yaml:16 resource-quota"},
		{
			"but it is by what each of them has",
			repository{"prod/quota.yaml": twoPodsQuota, "staging/quota.yaml": twoPodsQuota, "shared/web.yaml": web},
			"shared/web.yaml:16 resource-quota",
		},
		{"folders that share nothing are one cluster", repository{"apps/web.yaml": web, "limits/quota.yaml": twoPodsQuota}, "apps/web.yaml:16 resource-quota"},
		{
			"a shared Namespace makes no alternatives",
			repository{"a/ns.yaml": plainNamespace, "a/web.yaml": web, "b/ns.yaml": plainNamespace, "b/quota.yaml": twoPodsQuota},
			"a/web.yaml:16 resource-quota; ?b/ns.yaml:4 duplicate-object",
		},
		{"one object twice in a folder is a duplicate", repository{"a.yaml": web, "b.yaml": web}, "?b.yaml:4 duplicate-object"},
		{
			"files that share most of their objects are alternatives",
			repository{"full.yaml": web + "---\n" + webService + "---\n" + twoPodsQuota, "small.yaml": web + "---\n" + webService},
			"full.yaml:16 resource-quota",
		},
	})
}

func TestFilesOfARequestAreLaidOutByTheirNames(t *testing.T) {
	sources := files(web, web, twoPodsQuota)
	sources[0].Name, sources[1].Name, sources[2].Name = "prod/web.yaml", "staging/web.yaml", "staging/quota.yaml"
	if got := placesOf(check(t, policy.Request{Files: sources})); got != "staging/web.yaml:16 resource-quota" {
		t.Errorf("got %s", got)
	}
}

func TestWhoseNamespaceApplies(t *testing.T) {
	app := repository{"app/kustomization.yaml": kustomizationOf("web.yaml"), "app/web.yaml": privilegedWeb}
	withUnit := func(r repository, folder, namespace string) repository {
		return r.with(folder+"/kustomization.yaml", kustomizationOf("ns.yaml"), folder+"/ns.yaml", namespace)
	}
	strict := withUnit(app, "platform", baselineNamespace)
	expectPlaces(t, policy.Request{}, []walked{
		{"another unit's", strict, "app/web.yaml:19 pod-security"},
		{"that of two units which agree", withUnit(strict, "second", baselineNamespace), "app/web.yaml:19 pod-security"},
		{"none, where two disagree", withUnit(strict, "second", plainNamespace), ""},
		{"the unit's own", strict.with("app/kustomization.yaml", kustomizationOf("web.yaml", "ns.yaml"), "app/ns.yaml", plainNamespace), ""},
		{"none that the server would refuse", withUnit(app, "platform", baselineNamespace+"    no key: a\n"), "platform/ns.yaml:7 apiserver"},
	})
}

func TestANullLabelOfANamespaceIsJudgedByTheWayItIsApplied(t *testing.T) {
	namespace := repository{"ns.yaml": strings.Replace(baselineNamespace, "baseline", "null", 1)}
	expectPlaces(t, policy.Request{}, []walked{{"a create", namespace, "ns.yaml:6 apiserver"}})
	expectPlaces(t, policy.Request{Options: policy.Options{Apply: api.ApplyWayClient}}, []walked{{"client-side apply", namespace, ""}})
}

func TestWarningsBetweenObjectsStayInOneUnit(t *testing.T) {
	service := strings.Replace(webService, "- port: 80", "- port: 80\n      targetPort: http", 1)
	apart := repository{"a/kustomization.yaml": kustomizationOf("web.yaml"), "a/web.yaml": web, "b/kustomization.yaml": kustomizationOf("service.yaml"), "b/service.yaml": service}
	expectPlaces(t, policy.Request{}, []walked{
		{"two units", apart, ""},
		{"one unit", apart.with("all/kustomization.yaml", kustomizationOf("../a", "../b")), "?b/service.yaml:10 service-target-port"},
	})
}

func TestAServiceIsNotBlamedForPodsThatAreNotKnown(t *testing.T) {
	const testPod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: test\n  labels:\n    app: web\nspec:\n  containers:\n    - name: a\n      image: a\n"
	files := repository{"service.yaml": webService + "      targetPort: http\n", "test.yaml": testPod}
	expectPlaces(t, policy.Request{}, []walked{
		{"all are known", files, "?service.yaml:10 service-target-port"},
		{"a workload does not decode", files.with("web.yaml", strings.Replace(web, "3", "many", 1)), "web.yaml:6 wrong-type"},
		{"a workload has a placeholder", files.with("web.yaml", strings.Replace(web, "3", "${N}", 1)), "web.yaml skipped as template"},
	})
}
