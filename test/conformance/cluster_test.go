package conformance

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/test/reference"
)

const (
	plainJSON  = "application/json"
	mergePatch = "application/merge-patch+json"
)

// cluster is a running server, and what it serves.
type cluster struct {
	*reference.Server
	resources map[schema.GroupVersionKind]metav1.APIResource
	// way is how objects are sent to it.
	way api.ApplyWay
	// live holds the installed objects as the server has them, by address.
	live map[string][]byte
	// kubectls has those that are idle.
	kubectls chan *kubectl
}

var classes = load("classes.yaml")

// startCluster starts a server with its default admission plugins, and the classes.
func startCluster(t *testing.T, way api.ApplyWay) *cluster {
	t.Helper()
	c := connect(reference.StartDefault(t, reference.Tool(t, "kube-apiserver-"+*version)))
	for _, class := range classes {
		c.install(t, class)
	}
	if c.way = way; way == api.ApplyWayClient {
		c.startKubectls(t)
	}
	return c
}

func connect(server *reference.Server) *cluster {
	c := &cluster{Server: server, resources: map[schema.GroupVersionKind]metav1.APIResource{}, way: api.ApplyWayAny, live: map[string][]byte{}}
	var groups metav1.APIGroupList
	c.get("/apis").into(&groups)
	c.discover(schema.GroupVersion{Version: "v1"})
	for _, group := range groups.Groups {
		for _, v := range group.Versions {
			c.discover(schema.GroupVersion{Group: group.Name, Version: v.Version})
		}
	}
	return c
}

func (c *cluster) discover(gv schema.GroupVersion) {
	var list metav1.APIResourceList
	c.get(root(gv)).into(&list)
	for _, resource := range list.APIResources {
		if !strings.Contains(resource.Name, "/") {
			c.resources[gv.WithKind(resource.Kind)] = resource
		}
	}
}

// served leaves out the objects whose kinds the server lacks.
func (c *cluster) served(objects []object) []object {
	return slices.DeleteFunc(objects, func(o object) bool { return c.resources[o.gvk()].Name == "" })
}

func root(gv schema.GroupVersion) string {
	if gv.Group == "" {
		return "/api/" + gv.Version
	}
	return "/apis/" + gv.String()
}

func namespaceOf(o object) string { return cmp.Or(o.text("metadata", "namespace"), "default") }

func (c *cluster) collection(o object) string {
	resource, address := c.resources[o.gvk()], root(o.gvk().GroupVersion())
	if resource.Namespaced {
		address += "/namespaces/" + url.PathEscape(namespaceOf(o))
	}
	return address + "/" + resource.Name
}

func (c *cluster) address(o object) string {
	return c.collection(o) + "/" + url.PathEscape(o.text("metadata", "name"))
}

// answer is the server's reply. Its code is 0 when kubectl would not have sent the request.
type answer struct {
	code     int
	body     []byte
	status   metav1.Status
	warnings []string
}

func unsent(why any) answer { return answer{status: metav1.Status{Message: fmt.Sprint(why)}} }

func (a answer) ok() bool { return a.code/100 == 2 }

func (a answer) into(value any) { _ = json.Unmarshal(a.body, value) } // a failure leaves it empty

func (c *cluster) get(address string) answer { return c.send(http.MethodGet, address, plainJSON, nil) }

func (c *cluster) send(method, address, contentType string, body []byte) answer {
	// kubectl sends no spaces, which the server would keep in the fields that hold raw JSON.
	var compact bytes.Buffer
	_ = json.Compact(&compact, body) // no body stays none
	request := must(http.NewRequest(method, c.URL+address, &compact))
	request.Header.Set("Content-Type", contentType)
	response, err := c.Client.Do(request)
	if err != nil {
		return answer{code: http.StatusBadGateway, status: metav1.Status{Message: err.Error()}}
	}
	return answerOf(response)
}

func answerOf(response *http.Response) answer {
	defer response.Body.Close()
	a := answer{code: response.StatusCode, body: must(io.ReadAll(response.Body))}
	if !a.ok() {
		a.into(&a.status)
	}
	warnings, _ := utilnet.ParseWarningHeaders(response.Header.Values("Warning"))
	for _, warning := range warnings {
		a.warnings = append(a.warnings, warning.Text)
	}
	return a
}

// install applies an object for real, and plays the controllers that admission relies on.
func (c *cluster) install(t *testing.T, o object) {
	t.Helper()
	check := func(a answer) {
		if !a.ok() {
			t.Fatalf("install %s: %s", o, a.status.Message)
		}
	}
	setStatus := func(status object) {
		check(c.send(http.MethodPatch, c.address(o)+"/status", mergePatch, object{"status": map[string]any(status)}.json()))
	}
	if c.way == api.ApplyWayAny {
		o = withLastApplied(o)
	}
	check(c.deploy(o, nil, forReal))
	switch o.text("kind") {
	case "PersistentVolumeClaim":
		setStatus(object{"phase": "Bound", "capacity": o.at("spec", "resources", "requests")})
	case "ResourceQuota":
		used := map[string]any{}
		for name := range o.at("spec", "hard").(map[string]any) {
			used[name] = "0"
		}
		setStatus(object{"hard": o.at("spec", "hard"), "used": used})
	}
	c.live[c.address(o)] = c.get(c.address(o)).body
}

func (c *cluster) define(t *testing.T, crd object) {
	t.Helper()
	c.install(t, crd)
	c.awaitServed(t, crd)
}

func (c *cluster) awaitServed(t *testing.T, crd object) {
	t.Helper()
	for _, v := range crd.at("spec", "versions").([]any) {
		if v := object(v.(map[string]any)); v["served"] == true {
			gvk := schema.GroupVersionKind{Group: crd.text("spec", "group"), Version: v.text("name"), Kind: crd.text("spec", "names", "kind")}
			eventually(t, gvk.String()+" is served", func() bool {
				c.discover(gvk.GroupVersion())
				return c.resources[gvk].Name != ""
			})
		}
	}
}

// awaitPolicies returns once the installed admission policies are in force. The server loads each kind of policy
// as a whole, so it waits for one more of that kind, which marks a ConfigMap.
func (c *cluster) awaitPolicies(t *testing.T) {
	t.Helper()
	markers := c.served(load("markers.yaml"))
	for _, o := range markers {
		c.install(t, o)
	}
	probe := parse([]byte(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "probe", "labels": {"probe": "true"}}}`))
	mutates := slices.ContainsFunc(markers, func(o object) bool { return o.text("kind") == "MutatingAdmissionPolicy" })
	eventually(t, "the policies are in force", func() bool {
		a := c.create(probe, dryRun)
		return len(a.warnings) > 0 && (!mutates || parse(a.body)["data"] != nil)
	})
}

// eventually waits for the server's caches to catch up.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
