package sanitize

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/edit"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// oftenDefaulted narrows the search. Only defaulting itself decides whether a field goes.
var oftenDefaulted = strings.Fields(`apiGroup apiVersion backoffLimit completionMode completions concurrencyPolicy defaultMode
	dnsPolicy enableServiceLinks expirationSeconds externalTrafficPolicy failedJobsHistoryLimit failurePolicy failureThreshold
	imagePullPolicy internalTrafficPolicy allocateLoadBalancerNodePorts manualSelector matchPolicy maxSurge maxUnavailable minReplicas
	parallelism partition path periodSeconds persistentVolumeReclaimPolicy podManagementPolicy podReplacementPolicy
	progressDeadlineSeconds protocol reclaimPolicy reinvocationPolicy replicas restartPolicy revisionHistoryLimit schedulerName
	scheme scope sessionAffinity successThreshold successfulJobsHistoryLimit suspend targetPort terminationGracePeriodSeconds
	terminationMessagePath terminationMessagePolicy timeoutSeconds type volumeBindingMode volumeMode whenDeleted whenScaled`)

// dropDefaults removes a set of fields only when the defaulted object is the same without them.
func dropDefaults(c *cleaning) {
	kind := apiserver.Lookup(c.object.APIVersion, c.object.Kind)
	if kind == nil {
		return
	}
	defaultedWithout := func(fields []finding.Path) map[string]any {
		in := c.object.Content
		in.JSON = edit.Without(c.object, slices.Concat(c.removed, c.withEmptied(fields)))
		draft := kind.Decode(in)
		if !draft.Sound() {
			return nil
		}
		content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(draft.Object) // it came from JSON
		return content
	}
	want, fields := defaultedWithout(nil), c.candidates("", c.Node)
	for want != nil && len(fields) > 0 {
		got := defaultedWithout(fields)
		if reflect.DeepEqual(got, want) {
			for _, field := range fields {
				c.remove(field, "the default")
			}
			return
		}
		// One default may hang on another field, so those that came back changed are ruled out before those that are missing.
		missing := func(path finding.Path) bool { return decode.At(got, path) == nil }
		changed := func(path finding.Path) bool {
			return !missing(path) && !reflect.DeepEqual(decode.At(got, path), decode.At(want, path))
		}
		switch {
		case slices.ContainsFunc(fields, changed):
			fields = slices.DeleteFunc(fields, changed)
		case slices.ContainsFunc(fields, missing):
			fields = slices.DeleteFunc(fields, missing)
		default:
			return
		}
	}
}

// candidates lists the scalars below a value that may be defaults.
func (c *cleaning) candidates(path finding.Path, n *manifest.Node) []finding.Path {
	var found []finding.Path
	for name, value := range n.All() {
		item := path.Step(name)
		switch {
		case c.isGone[item], item == "apiVersion", item == "metadata", item == "status":
		case value.IsCollection():
			found = append(found, c.candidates(item, value)...)
		case value.Scalar("") != "" && slices.Contains(oftenDefaulted, name):
			found = append(found, item)
		}
	}
	return found
}

// withEmptied adds the parents that removing the fields would empty, as remove does.
func (c *cleaning) withEmptied(fields []finding.Path) []finding.Path {
	var all []finding.Path
	gone := map[finding.Path]int{}
	for _, path := range fields {
		for ; path != ""; path = path.Parent() {
			all = append(all, path)
			gone[path.Parent()]++
			if gone[path.Parent()] < c.count(path.Parent(), 0) {
				break
			}
		}
	}
	return all
}
