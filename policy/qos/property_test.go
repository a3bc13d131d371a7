package qos_test

import (
	"cmp"
	"fmt"
	"regexp"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	podutil "k8s.io/kubernetes/pkg/api/pod"
	"k8s.io/kubernetes/pkg/apis/core"
	coreqos "k8s.io/kubernetes/pkg/apis/core/helper/qos"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
)

func drawResources(r *rapid.T, amounts ...string) corev1.ResourceRequirements {
	resources := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}
	for _, name := range []corev1.ResourceName{"cpu", "memory"} {
		// The request comes from below the limit, and -1 is not set.
		limit := rapid.IntRange(-1, len(amounts)-1).Draw(r, "limit")
		if request := rapid.IntRange(-1, (limit+len(amounts))%len(amounts)).Draw(r, "request"); request >= 0 {
			resources.Requests[name] = resource.MustParse(amounts[request])
		}
		if limit >= 0 {
			resources.Limits[name] = resource.MustParse(amounts[limit])
		}
	}
	return resources
}

var changedField = regexp.MustCompile(`^spec\.(?:(\w+)\[(\d)\]\.)?resources\.(\w+)\[(\w+)\]$`)

func TestTheClassAgreesWithKubernetesAndItsAdviceWorks(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		pod := &corev1.Pod{}
		pod.APIVersion, pod.Kind, pod.Name = "v1", "Pod", "a"
		lists := map[string]*[]corev1.Container{"containers": &pod.Spec.Containers, "initContainers": &pod.Spec.InitContainers}
		for i := range rapid.IntRange(1, 3).Draw(r, "containers") {
			list := lists[[]string{"containers", "initContainers", "containers"}[i]]
			*list = append(*list, corev1.Container{Name: fmt.Sprint("c", i), Image: "a", Resources: drawResources(r, "0", "1", "1000m", "2")})
		}
		if rapid.Bool().Draw(r, "pod level") {
			pod.Spec.Resources = new(drawResources(r, "10", "20"))
		}
		explain := func() api.Result {
			text, _ := yaml.Marshal(pod)
			return explained(t, string(text), policy.Options{}).Results[0]
		}
		result := explain()

		defaulted, internal := pod.DeepCopy(), &core.Pod{}
		legacyscheme.Scheme.Default(defaulted)
		if err := legacyscheme.Scheme.Convert(defaulted, internal, nil); err != nil {
			r.Fatal(err)
		}
		podutil.DefaultPodLevelResources(internal)
		if want := coreqos.ComputePodQOS(internal); string(result.QosClass) != string(want) {
			r.Fatalf("got %+v, and Kubernetes gives %s", result, want)
		}

		for _, change := range result.Qos.ToGuaranteed {
			parts, resources := changedField.FindStringSubmatch(change.Field), pod.Spec.Resources
			if parts[1] != "" {
				resources = &(*lists[parts[1]])[parts[2][0]-'0'].Resources
			}
			side := map[string]corev1.ResourceList{"requests": resources.Requests, "limits": resources.Limits}[parts[3]]
			side[corev1.ResourceName(parts[4])] = resource.MustParse(cmp.Or(change.Value, "50"))
		}
		if after := explain(); after.QosClass != api.QoSClassGuaranteed {
			r.Fatalf("%+v gave %+v", result.Qos.ToGuaranteed, after)
		}
	})
}
