package conformance

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubevet/kubevet/api"
)

// A dry run takes up no quota, so the controllers make pods and claims until all exist, or one is refused.
func TestQuotasHoldAsManyReplicas(t *testing.T) {
	t.Parallel()
	w, seeds := startWorkshop(t), load("workloads.yaml")
	tests := []struct {
		name, seed, hard string
		// before is the number of replicas that existed before the quota did.
		before, replicas int
		fits             bool
	}{
		{"pods that fit", "Deployment/web", `{"requests.cpu": "300m"}`, 0, 3, true},
		{"one pod too many", "Deployment/web", `{"requests.cpu": "300m"}`, 0, 4, false},
		{"no replicas cost nothing", "Deployment/web", `{"pods": "0"}`, 0, 0, true},
		{"a Deployment's ReplicaSet counts", "Deployment/web", `{"count/replicasets.apps": "0"}`, 0, 1, false},
		{"claims that fit", "StatefulSet/db", `{"requests.storage": "2Gi"}`, 0, 2, true},
		{"claims add up", "StatefulSet/db", `{"requests.storage": "2Gi"}`, 0, 3, false},
		{"an update that adds nothing to a full quota", "Deployment/web", `{"pods": "1"}`, 3, 2, true},
		{"an update that adds to a full quota", "Deployment/web", `{"pods": "1"}`, 3, 4, false},
	}
	for n, tt := range tests {
		namespace, creates := fmt.Sprint("quota", n), make(chan answer, 100)
		w.creates.Store(namespace, creates)
		for _, o := range surroundings(0, namespace) {
			w.install(t, o)
		}
		seed := seeds[slices.IndexFunc(seeds, func(o object) bool { return o.String() == tt.seed })]
		m := mutant{object: scaled(seed, namespace, tt.replicas), seed: scaled(seed, namespace, tt.before), update: tt.before > 0}
		var previous object
		if m.update {
			previous = m.seed
			w.install(t, previous)
			awaitPods(t, creates, tt.before)
		}
		quota := w.installQuota(t, namespace, tt.hard, tt.before)
		refusal := w.deploy(m.object, previous, forReal).status.Message + awaitPods(t, creates, tt.replicas-tt.before)
		if result := must(w.judge(m, quota)); strings.Contains(refusal, "exceeded quota") == tt.fits || (result.Status == api.StatusValid) != tt.fits {
			t.Errorf("%s: the cluster says %q, and kubevet %v", tt.name, refusal, result.Errors)
		}
	}
}

func scaled(workload object, namespace string, replicas int) object {
	workload = readyToRun(workload, namespace)
	workload.set(number(fmt.Sprint(replicas)), "spec", "replicas")
	// With no kubelet, no pod gets ready.
	if workload.text("kind") == "StatefulSet" {
		workload.set("Parallel", "spec", "podManagementPolicy")
	}
	return workload
}

// installQuota returns once admission knows of the quota, and of the pods that exist.
func (c *cluster) installQuota(t *testing.T, namespace, hard string, pods int) object {
	quota := parse(fmt.Appendf(nil, `{"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "a", "namespace": %q}, "spec": {"hard": %s}}`, namespace, hard))
	quota.set("0", "spec", "hard", "configmaps")
	c.install(t, quota)
	c.send(http.MethodPatch, c.address(quota)+"/status", mergePatch, fmt.Appendf(nil, `{"status": {"used": {"pods": "%d", "configmaps": "1"}}}`, pods))
	probe := parse(fmt.Appendf(nil, `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "probe", "namespace": %q}}`, namespace))
	eventually(t, "the quota is in force", func() bool { return strings.Contains(c.create(probe, dryRun).status.Message, "used: configmaps=1") })
	return quota
}

// awaitPods returns the first refusal, or "" once the controllers have made so many pods.
func awaitPods(t *testing.T, creates <-chan answer, count int) string {
	for count > 0 {
		select {
		case a := <-creates:
			if !accepted(nil, a) {
				return a.status.Message
			}
			if parse(a.body).text("kind") == "Pod" {
				count--
			}
		case <-time.After(time.Minute):
			t.Fatalf("%d pods were neither made nor refused", count)
		}
	}
	return ""
}
