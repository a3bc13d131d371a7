package conformance

import (
	"encoding/json"
	"net/http"
	"reflect"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/rest"
)

var missingNamespace = regexp.MustCompile(`namespaces ".*" not found|failed to lookup namespace`)

// create sends what `kubectl create` would.
func (c *cluster) create(o object, query string) answer {
	if problems := rest.IsValidPathSegmentName(namespaceOf(o)); len(problems) > 0 && c.resources[o.gvk()].Namespaced {
		return unsent(problems)
	}
	if o.text("metadata", "resourceVersion") != "" && o.at("metadata", "resourceVersion"+again) == nil {
		o = o.clone()
		o.remove("metadata", "resourceVersion")
	}
	a := c.send(http.MethodPost, c.collection(o)+query, plainJSON, o.json())
	// Some admission plugins look the namespace up. Whether it exists is no property of the manifest.
	if missingNamespace.MatchString(a.status.Message) {
		namespace := object{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": namespaceOf(o)}}
		if made := c.create(namespace, forReal); !made.ok() && made.code != http.StatusConflict {
			return unsent(made.status.Message)
		}
		return c.create(o, query)
	}
	return a
}

// withLastApplied adds the copy that `kubectl apply` keeps.
func withLastApplied(o object) object {
	applied := o.clone()
	applied.set(string(must(json.Marshal(o))), "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	return applied
}

// apply sends the patch that `kubectl apply` would, as a dry run, to an object that install has made.
func (c *cluster) apply(o, previous object, live []byte) (a answer) {
	defer func() {
		if problem := recover(); problem != nil {
			a = unsent(problem)
		}
	}()
	var typed struct{ Metadata metav1.ObjectMeta }
	if err := json.Unmarshal(object{"metadata": o["metadata"]}.json(), &typed); err != nil {
		return unsent(err)
	}
	original, modified := previous.json(), withLastApplied(o).json()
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
	return c.send(http.MethodPatch, c.address(previous)+dryRun, contentType, patch)
}
