package conformance

import (
	"cmp"
	"fmt"
	"sort"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
)

// TestWaysToApplyDiffer holds the cases in which one way refuses what another accepts.
func TestWaysToApplyDiffer(t *testing.T) {
	t.Parallel()
	deployment, service := tenant("Deployment", "default"), tenant("Service", "default")
	for _, way := range []api.ApplyWay{api.ApplyWayClient, api.ApplyWayServer} {
		t.Run(string(way), func(t *testing.T) {
			c := newComparison(t, way)
			onServer := func(words string) string { return map[api.ApplyWay]string{api.ApplyWayServer: words}[way] }
			refusedOnServer := func(clientWarning string) string { return cmp.Or(onServer("duplicate entries"), clientWarning) }
			c.examples(false, []example{
				{"a repeated variable", deployment, inTemplate(container(`"env": [{"name": "A"}, {"name": "A"}]`)), refusedOnServer("hides previous definition")},
				{"a repeated port", deployment, inTemplate(container(`"ports": [{"containerPort": 80}, {"containerPort": 80}]`)), refusedOnServer("duplicate port")},
				{"a repeated pull secret", deployment, inTemplate(`{"spec": {"imagePullSecrets": [{"name": "a"}, {"name": "a"}]}}`), refusedOnServer("duplicate name")},
				{"a repeated finalizer", deployment, `{"metadata": {"finalizers": ["example.com/a", "example.com/a"]}}`, refusedOnServer("")},
				{"a generated name", deployment, `{"metadata": {"name": null, "generateName": "app-"}}`, "name"},
			})

			// A merge patch cannot write a null.
			noLimit := deployment.clone()
			noLimit.set(nil, "spec", "template", "spec", "containers", 0, "resources", "limits", "cpu")
			c.examples(false, []example{{"a null limit", noLimit, `{}`, onServer("must be less than or equal to cpu limit of 0")}})

			c.installSeeds([]object{deployment, service})
			c.examples(true, []example{{"a switch to Recreate", deployment, `{"spec": {"strategy": {"type": "Recreate"}}}`, onServer("may not be specified")}})

			both := service.clone()
			both.set(map[string]any{"name": "quic", "port": number("443"), "protocol": "UDP"}, "spec", "ports", 2)
			one := must(c.try(mutant{object: both, seed: service, update: true}))
			ports, _ := parse(one.server.body).at("spec", "ports").([]any)
			if isLost := way == api.ApplyWayClient; (len(ports) == 2) != isLost || one.hasRule("client-side-apply") != isLost {
				t.Errorf("a UDP port beside a TCP port: the server has %v, and kubevet says %v", ports, one.result)
			}
		})
	}
}

// TestSizeLimits finds the size at which kubevet starts to refuse an object, and tries both sides of it.
func TestSizeLimits(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name string
		way  api.ApplyWay
		// at is the text that grows.
		at     path
		filler string
		// slack is how far below kubevet's limit the server's may lie.
		slack int
		want  string
	}{
		{"kubectl counts an annotation twice", api.ApplyWayClient, path{"metadata", "annotations", "note"}, "a", 0, "Too long"},
		{"kubectl counts < as six bytes", api.ApplyWayClient, path{"spec", "containers", 0, "workingDir"}, "<", 0, "Too long"},
		// etcd also counts the key, and the fields' owners.
		{"etcd refuses a create", api.ApplyWayAny, path{"spec", "containers", 0, "workingDir"}, "a", 2048, "request is too large"},
		{"etcd refuses server-side apply", api.ApplyWayServer, path{"spec", "containers", 0, "workingDir"}, "a", 2048, "request is too large"},
	}
	c := newComparison(t, api.ApplyWayClient)
	for i, tt := range tests {
		c.way = tt.way
		ofSize := func(size int) object {
			pod := tenant("Pod", "default")
			pod.set(fmt.Sprint("pod-", i), "metadata", "name")
			pod.set(strings.Repeat(tt.filler, size), tt.at...)
			return pod
		}
		least := sort.Search(2<<20, func(size int) bool { return must(c.judge(mutant{object: ofSize(size)})).Status != api.StatusValid })
		if a := c.deploy(ofSize(least), nil, forReal); !strings.Contains(a.status.Message, tt.want) {
			t.Errorf("%s: kubevet refuses %d bytes, and the server says %.200q", tt.name, least, a.status.Message)
		}
		if a := c.deploy(ofSize(least-1-tt.slack), nil, forReal); !a.ok() {
			t.Errorf("%s: kubevet accepts %d bytes, and the server says %.200q", tt.name, least-1, a.status.Message)
		}
	}
}
