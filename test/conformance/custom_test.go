package conformance

import (
	"net/http"
	"reflect"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/test/sample"
)

// These guide the mutator. The CRDs hold the rules.
type (
	route struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			Host    string `json:"host"`
			Timeout int    `json:"timeout,omitempty"`
			Retries int    `json:"retries,omitempty"`
			Rules   []struct {
				Name    string `json:"name"`
				Path    string `json:"path"`
				Match   string `json:"match,omitempty"`
				Backend struct {
					Service string `json:"service"`
					Port    int    `json:"port"`
				} `json:"backend,omitzero"`
			} `json:"rules"`
		} `json:"spec"`
		Status struct {
			Attached int `json:"attached"`
		} `json:"status"`
	}
	pipeline struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			Workers  int                `json:"workers"`
			Start    *metav1.Time       `json:"start,omitempty"`
			Port     intstr.IntOrString `json:"port"`
			Tags     []string           `json:"tags"`
			Limits   map[string]int     `json:"limits"`
			Settings corev1.ConfigMap   `json:"settings"`
		} `json:"spec"`
	}
)

var customTypes = map[string]reflect.Type{"Route": reflect.TypeFor[route](), "Pipeline": reflect.TypeFor[pipeline]()}

func TestCustomResources(t *testing.T) { inEachWay(t, compareCustomResources) }

func compareCustomResources(t *testing.T, way api.ApplyWay) {
	c, objects := newComparison(t, way), load("custom.yaml")
	pipelines, seeds := objects[0], objects[1:]
	policies := c.served(load("custom-policies.yaml"))
	c.checker = newChecker(append(sources(append(policies, pipelines)...), manifest.NewSource("routes.yaml", []byte(sample.RouteCRD)))...)
	c.define(t, pipelines)
	for _, o := range policies {
		c.install(t, o)
	}
	c.awaitPolicies(t)
	c.examples(false, []example{{"a policy on another version", seeds[0], `{"spec": {"workers": 7}}`, "seven is too many"}})
	if minor() >= 36 {
		// The server reads the CRD's schema some time after it serves the kind.
		eventually(t, "a Pipeline can be mutated", func() bool {
			hundred := seeds[0].clone()
			hundred.set(number("100"), "spec", "workers")
			return strings.Contains(c.create(hundred, dryRun).status.Message, "seven")
		})
		c.examples(false, []example{{"a mutation of another version", seeds[0], `{"spec": {"workers": 100}}`, "seven is too many"}})
	}

	// A Route from before its CRD was tightened breaks a bound and a CEL rule.
	lax := strings.NewReplacer("minimum: 0, default: 2", "default: 2", "self.path.startsWith('/')", "true").Replace(sample.RouteCRD)
	c.define(t, must(documents([]byte(lax)))[0])
	web, stale := seeds[1], seeds[1].clone()
	stale.set("stale", "metadata", "name")
	stale.set(number("-1"), "spec", "retries")
	stale.set("api", "spec", "rules", 0, "path")
	c.install(t, stale)
	routes := must(documents([]byte(sample.RouteCRD)))[0]
	c.send(http.MethodPatch, c.address(routes), mergePatch, routes.json())
	eventually(t, "the CRD is tightened", func() bool { return c.create(stale, dryRun).code == http.StatusUnprocessableEntity })

	c.creates(seeds, smallCount())
	c.updates(append(c.installSeeds(seeds), stale), smallCount())
	c.examples(true, []example{
		{"a transition rule", web, `{"spec": {"host": "other.example.com"}}`, "host is immutable"},
		{"an optional old value", seeds[0], `{"spec": {"workers": 1}}`, "oldSelf.hasValue"},
		{"old faults only warn", stale, `{"spec": {"timeout": 20}}`, "a prefix starts with a slash"},
		{"a changed fault is not", stale, `{"spec": {"retries": -2}}`, "greater than or equal to 0"},
	})
}
