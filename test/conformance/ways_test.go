package conformance

import (
	"encoding/json"
	"net/http"
	"reflect"
	"regexp"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/rest"

	"github.com/kubevet/kubevet/api"
)

// mode is the query of a write.
type mode string

const (
	dryRun  mode = "?fieldValidation=Strict&dryRun=All"
	forReal mode = "?fieldValidation=Strict"
)

// deploy sends an object in the cluster's way. previous is nil unless install has made the object.
func (c *cluster) deploy(o, previous object, mode mode) answer {
	if problems := rest.IsValidPathSegmentName(namespaceOf(o)); len(problems) > 0 && c.resources[o.gvk()].Namespaced {
		return unsent(problems)
	}
	return c.withPrerequisites(o, func() answer {
		switch {
		case c.way == api.ApplyWayServer:
			return c.applyOnServer(o, mode)
		case c.way == api.ApplyWayClient:
			return c.kubectlApply(o, mode)
		case previous != nil:
			return c.patch(o, previous, mode)
		}
		return c.post(o, mode)
	})
}

// create sends an object as kubectl create or a controller does, whatever the cluster's way.
func (c *cluster) create(o object, mode mode) answer {
	creating := *c
	creating.way = api.ApplyWayCreate
	return creating.deploy(o, nil, mode)
}

func (c *cluster) post(o object, mode mode) answer {
	if o.text("metadata", "resourceVersion") != "" && o.at("metadata", "resourceVersion"+again) == nil {
		o = o.clone()
		o.remove("metadata", "resourceVersion")
	}
	return c.send(http.MethodPost, c.collection(o)+string(mode), plainJSON, o.json())
}

// applyOnServer sends the patch that Flux and Argo CD do.
func (c *cluster) applyOnServer(o object, mode mode) answer {
	// Of a key that is written twice, the last counts.
	read := parse(o.json())
	name := read.text("metadata", "name")
	if problems := rest.IsValidPathSegmentName(name); len(problems) > 0 || name == "" {
		return unsent("no URL has this name")
	}
	return c.send(http.MethodPatch, c.address(read)+string(mode)+"&fieldManager=deployer&force=true", string(types.ApplyYAMLPatchType), o.json())
}

// withLastApplied adds the copy that `kubectl apply` keeps.
func withLastApplied(o object) object {
	applied := o.clone()
	applied.set(string(must(json.Marshal(o))), "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	return applied
}

// patch sends what `kubectl apply` would. It is far quicker than the program, which TestKubectl runs.
func (c *cluster) patch(o, previous object, mode mode) (a answer) {
	defer func() {
		if problem := recover(); problem != nil {
			a = unsent(problem)
		}
	}()
	var typed struct{ Metadata metav1.ObjectMeta }
	if err := json.Unmarshal(object{"metadata": o["metadata"]}.json(), &typed); err != nil {
		return unsent(err)
	}
	original, modified, live := previous.json(), withLastApplied(o).json(), c.live[c.address(previous)]
	var patch []byte
	var err error
	contentType := mergePatch
	if builtInTypes.Recognizes(o.gvk()) {
		fields := must(strategicpatch.NewPatchMetaFromStruct(reflect.New(goType(o.gvk())).Interface()))
		patch, err = strategicpatch.CreateThreeWayMergePatch(original, modified, live, fields, true)
		contentType = string(types.StrategicMergePatchType)
	} else {
		patch, err = jsonmergepatch.CreateThreeWayJSONMergePatch(original, modified, live)
	}
	if err != nil {
		return unsent(err)
	}
	return c.send(http.MethodPatch, c.address(previous)+string(mode), contentType, patch)
}

// prerequisites are the objects that admission looks up. Whether they exist is no property of a manifest.
var prerequisites = []struct {
	// missing matches the server's refusal. Its last group is the name.
	missing *regexp.Regexp
	example string
}{
	{regexp.MustCompile(`(?s)namespaces "(.*)" not found`), `{"apiVersion": "v1", "kind": "Namespace"}`},
	{regexp.MustCompile(`(?s)serviceaccount "(.*)" not found`), `{"apiVersion": "v1", "kind": "ServiceAccount"}`},
	{regexp.MustCompile(`(?s)no PriorityClass with name (.*) was found`), `{"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass"}`},
	{regexp.MustCompile(`(?s)RuntimeClass "(.*)" not found`), `{"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "handler": "runc"}`},
}

// withPrerequisites makes what the server finds missing, if it can exist, and sends the object again.
func (c *cluster) withPrerequisites(o object, send func() answer) answer {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if a := send(); !c.supply(a, namespaceOf(o)) || time.Now().After(deadline) {
			return a
		}
	}
}

// supply reports whether a refusal was for want of an object that now exists.
func (c *cluster) supply(refusal answer, namespace string) bool {
	for _, p := range prerequisites {
		if match := p.missing.FindStringSubmatch(refusal.status.Message); match != nil {
			needed := parse([]byte(p.example))
			needed.set(match[1], "metadata", "name")
			if c.resources[needed.gvk()].Namespaced {
				needed.set(namespace, "metadata", "namespace")
			}
			made := c.post(needed, forReal)
			return made.ok() || made.code == http.StatusConflict
		}
	}
	return false
}
