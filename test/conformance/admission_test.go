package conformance

import (
	"testing"

	"github.com/kubevet/kubevet/api"
)

// tenant returns the object of a kind from testdata/tenants.yaml, in a namespace.
func tenant(kind, namespace string) object {
	for _, o := range load("tenants.yaml") {
		if o.text("kind") == kind {
			o.set(namespace, "metadata", "namespace")
			return o
		}
	}
	panic("no tenant is a " + kind)
}

func container(fields string) string {
	return `{"spec": {"containers": [{"name": "app", "image": "example.com/app:1.0", ` + fields + `}]}}`
}

func inTemplate(patch string) string { return `{"spec": {"template": ` + patch + `}}` }

func TestAdmission(t *testing.T) { inEachWay(t, compareAdmission) }

func compareAdmission(t *testing.T, way api.ApplyWay) {
	c := newComparison(t, way)
	policies := c.served(load("admission*.yaml"))
	c.checker = newChecker(sources(policies...)...)
	for _, o := range policies {
		c.install(t, o)
	}
	c.install(t, parse([]byte(`{"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "fast"},
		"provisioner": "example.com/disk", "allowVolumeExpansion": true}`)))
	c.awaitPolicies(t)

	c.examples(false, []example{
		{"a limit above the maximum", tenant("Pod", "limited"), container(`"resources": {"limits": {"cpu": "3"}}`), "maximum cpu usage per Container"},
		{"a request above the default limit", tenant("Pod", "limited"), container(`"resources": {"requests": {"cpu": "1"}}`), "less than or equal to cpu limit"},
		{"a ratio in a template", tenant("Deployment", "limited"), inTemplate(container(`"resources": {"requests": {"cpu": "50m"}, "limits": {"cpu": "1"}}`)), "ratio per Container"},
		{"a small claim", tenant("PersistentVolumeClaim", "limited"), `{"spec": {"resources": {"requests": {"storage": "1Mi"}}}}`, "minimum storage usage"},
		{"a host namespace", tenant("Pod", "baseline"), `{"spec": {"hostPID": true}}`, `violates PodSecurity "baseline:latest"`},
		{"the warn level", tenant("Pod", "baseline"), `{"spec": {"securityContext": null}}`, `would violate PodSecurity "restricted:latest"`},
		{"a pinned level", tenant("Deployment", "restricted"), inTemplate(`{"spec": {"securityContext": null}}`), `violates PodSecurity "restricted:v1.28"`},
		{"a request that a quota demands", tenant("Pod", "rationed"), container(`"resources": {"requests": {"cpu": "1"}}`), "must specify limits.memory"},
		{"outside a quota's scope", tenant("Pod", "rationed"), container(`"resources": {}`), ""},
		{"a deadline's scope", tenant("Pod", "rationed"), `{"spec": {"activeDeadlineSeconds": 60}}`, "exceeded quota: no-short-lived"},
		{"a priority's scope", tenant("Deployment", "rationed"), inTemplate(`{"spec": {"priorityClassName": "high"}}`), "exceeded quota: no-high-priority"},
		{"node ports", tenant("Service", "rationed"), `{"spec": {"type": "NodePort"}}`, "services.nodeports"},
		{"a storage class", tenant("PersistentVolumeClaim", "rationed"), `{"spec": {"resources": {"requests": {"storage": "2Gi"}}}}`, "fast.storageclass"},
		{"a parameter by name", tenant("Deployment", "governed"), inTemplate(`{"spec": {"containers": [{"name": "app", "image": "app"}]}}`), "images come from example.com/"},
		{"a parameter by label", tenant("Deployment", "governed"), `{"spec": {"replicas": 4}}`, "'replicas' denied"},
		{"a match condition", tenant("Deployment", "governed"), `{"spec": {"replicas": 4, "paused": true}}`, ""},
		{"no parameter, which is allowed", tenant("Deployment", "limited"), `{"spec": {"replicas": 4}}`, ""},
		{"the namespace's labels", tenant("Pod", "governed"), `{"spec": {"hostNetwork": true}}`, "'registry' denied"},
		{"a failing expression that warns", tenant("Service", "governed"), `{"metadata": {"labels": null}}`, "no such key"},
		{"a pod has its token and tolerations", tenant("Pod", "observed"), `{}`, ""},
		{"a pod without a token", tenant("Deployment", "observed"), inTemplate(`{"spec": {"automountServiceAccountToken": false}}`), "it has no token"},
		{"a class's priority", tenant("Pod", "observed"), `{"spec": {"priorityClassName": "high"}}`, "its priority is 1000"},
		{"a class's overhead", tenant("Deployment", "observed"), inTemplate(`{"spec": {"runtimeClassName": "sandbox"}}`), "it has overhead"},
		{"the word userInfo", tenant("Pod", "observed"), `{"metadata": {"labels": {"userInfo": "a"}}}`, "the label is reserved"},
	})
	if minor() >= 36 {
		c.examples(false, []example{
			{"a mutation that a policy demands", tenant("Deployment", "mutated"), `{}`, ""},
			{"a mutation that leaves what is set", tenant("Pod", "mutated"), `{"metadata": {"labels": {"team": "other"}}}`, "the team is other"},
			{"a sidecar that gets its token on reinvocation", tenant("Pod", "mutated"), `{"metadata": {"annotations": {"sidecar": "proxy"}}}`, ""},
			{"a mutation that is invalid", tenant("Pod", "mutated"), `{"metadata": {"annotations": {"sidecar": "Proxy"}}}`, "RFC 1123"},
			{"a mutation that fails", tenant("Service", "mutated"), `{"metadata": {"labels": null}}`, "no such key"},
		})
	}

	var seeds []object
	for _, namespace := range []string{"limited", "baseline", "restricted", "governed", "observed"} {
		seeds = append(seeds, tenant("Deployment", namespace))
	}
	for _, namespace := range []string{"limited", "baseline", "restricted", "governed", "rationed", "observed"} {
		seeds = append(seeds, tenant("Pod", namespace), tenant("Service", namespace), tenant("PersistentVolumeClaim", namespace))
	}
	if minor() >= 36 {
		seeds = append(seeds, tenant("Deployment", "mutated"), tenant("Pod", "mutated"), tenant("Service", "mutated"))
	}
	c.creates(seeds, smallCount())
	c.updates(c.installSeeds(seeds), smallCount())
	c.examples(true, []example{
		{"the old object", tenant("Deployment", "governed"), `{"spec": {"replicas": 0}}`, "oldObject"},
		{"a claim that outgrows its bounds", tenant("PersistentVolumeClaim", "limited"), `{"spec": {"resources": {"requests": {"storage": "3Gi"}}}}`, "maximum storage usage"},
	})
}
