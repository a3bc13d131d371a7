package sanitize

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/decode"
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
func dropDefaults(e *edit) {
	kind := apiserver.Lookup(e.APIVersion, e.Kind)
	if kind == nil {
		return
	}
	defaultedWithout := func(fields []path) map[string]any {
		in := apiserver.Input(e.Object)
		in.JSON = e.Without(slices.Concat(e.paths, e.withEmptied(fields)))
		draft := kind.Decode(in)
		if !draft.Sound() {
			return nil
		}
		content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(draft.Object) // it came from JSON
		return content
	}
	want, fields := defaultedWithout(nil), e.candidates(nil)
	for want != nil && len(fields) > 0 {
		got := defaultedWithout(fields)
		if reflect.DeepEqual(got, want) {
			for _, field := range fields {
				e.remove(field, "the default")
			}
			return
		}
		// One default may hang on another field, so those that came back changed are ruled out before those that are missing.
		changed := func(p path) bool {
			return decode.At(got, p) != nil && !reflect.DeepEqual(decode.At(got, p), decode.At(want, p))
		}
		missing := func(p path) bool { return decode.At(got, p) == nil }
		if slices.ContainsFunc(fields, changed) {
			fields = slices.DeleteFunc(fields, changed)
		} else if slices.ContainsFunc(fields, missing) {
			fields = slices.DeleteFunc(fields, missing)
		} else {
			return
		}
	}
}

// candidates lists the scalars below p that may be defaults.
func (e *edit) candidates(p path) []path {
	var found []path
	for _, item := range e.items(p) {
		switch name := item[len(item)-1]; {
		case e.removed[item.key()], len(p) == 0 && (name == "apiVersion" || name == "metadata" || name == "status"):
		case e.Text(item...) != "" || e.Literal(item...) != "" && e.Literal(item...) != "null":
			if slices.Contains(oftenDefaulted, name) {
				found = append(found, item)
			}
		default:
			found = append(found, e.candidates(item)...)
		}
	}
	return found
}

// withEmptied adds the parents that removing the fields would empty, as remove does.
func (e *edit) withEmptied(fields []path) [][]string {
	var all [][]string
	gone := map[string]int{}
	for _, p := range fields {
		for ; len(p) > 0; p = p[:len(p)-1] {
			all = append(all, p)
			parent := p[:len(p)-1]
			if gone[parent.key()]++; gone[parent.key()] < e.count(parent, 0) {
				break
			}
		}
	}
	return all
}
