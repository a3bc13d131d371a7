package policy_test

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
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

func explained(t *testing.T, text string, options policy.Options) api.Result {
	t.Helper()
	return check(t, policy.Request{Job: policy.ExplainQoS, Files: files(text), Options: options}).Results[0]
}

const guaranteed = "resources: {limits: {cpu: 1, memory: 1Gi}}"

func TestQoSFindings(t *testing.T) {
	expect(t, policy.Request{Job: policy.ExplainQoS, Options: policy.Options{Require: api.QoSClassBurstable}}, []example{
		{"above the required class", podOf(guaranteed, ""), ""},
		{"below it", workloadOf("Deployment", "a", "", ""), "qos-required spec.template.spec.containers[0].resources.limits[cpu]"},
		{"invalid resources", podOf("resources: {requests: {cpu: 2}, limits: {cpu: 1}}", ""), "apiserver spec.containers[0].resources.requests"},
		{"a half-written pod", "spec: {containers: [{name: a, tyy: true, " + guaranteed + "}]}",
			"?apiserver metadata.name; ?apiserver spec.containers[0].image; ?unknown-field spec.containers[0].tyy"},
		{"containers that are no list", doc("v1", "Pod", "a", "spec: {containers: {name: a}}"), "wrong-type spec.containers; ?apiserver spec.containers"},
		{"a stored class that disagrees", strings.Replace(podOf(guaranteed, ""), "spec:", "status: {qosClass: Burstable}, spec:", 1), "?qos-stored status.qosClass"},
	})
}

func TestQoSNumbers(t *testing.T) {
	memory := func(name, amount, more string) string {
		return fmt.Sprintf("{name: %s, image: a, resources: {requests: {memory: %s}}, %s}", name, amount, more)
	}
	inits := "initContainers: [" + memory("side", "1Gi", "restartPolicy: Always") + ", " + memory("init", "8Gi", "") + "]"
	tests := []struct{ name, text, nodeMemory, want string }{
		{"Guaranteed", podOf(guaranteed, ""), "", "1Gi 1Gi [-997]"},
		{"BestEffort", podOf("", ""), "", "  [1000]"},
		{"Burstable needs the node", podOf("resources: {requests: {memory: 4Gi}}", ""), "", "4Gi  [none]"},
		{"Burstable", podOf("resources: {requests: {memory: 4Gi}}", ""), "16Gi", "4Gi  [750]"},
		{"a score is at least 3", podOf("resources: {requests: {memory: 16Gi}}", ""), "16Gi", "16Gi  [3]"},
		{"a score is at most 999", podOf("resources: {requests: {cpu: 1}}", ""), "16Gi", "  [999]"},
		{"critical in any class", podOf("resources: {requests: {cpu: 1}}", "priorityClassName: system-node-critical"), "", "  [-997]"},
		{"an init container, a sidecar and overhead", podOf("resources: {requests: {memory: 4Gi}}", inits+", overhead: {memory: 1Gi}"), "16Gi", "10Gi  [750 500 750]"},
		{"a pod's request is split", podOf("", "resources: {requests: {memory: 8Gi}}"), "16Gi", "8Gi  [500]"},
		{"one container without a limit leaves the pod without", podOf(guaranteed, "initContainers: [{name: b, image: b}]"), "", "1Gi  [none none]"},
	}
	for _, tt := range tests {
		qos := explained(t, tt.text, policy.Options{NodeMemory: tt.nodeMemory}).Qos
		var scores []string
		for i, c := range qos.Containers {
			if scores = append(scores, "none"); c.OOMScoreAdj != nil {
				scores[i] = strconv.Itoa(*c.OOMScoreAdj)
			}
		}
		if got := fmt.Sprint(qos.Effective.Requests["memory"].Quantity, " ", qos.Effective.Limits["memory"].Quantity, " ", scores); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestLimitRangeDefaultsChangeTheClass(t *testing.T) {
	text := podOf("", "") + doc("v1", "LimitRange", "a", "spec: {limits: [{type: Container, default: {cpu: 1, memory: 1Gi}}]}")
	if got := explained(t, text, policy.Options{}).QosClass; got != api.QoSClassGuaranteed {
		t.Errorf("got %s", got)
	}
}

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

func TestQoSAgreesWithKubernetesAndItsAdviceWorks(t *testing.T) {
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
			return explained(t, string(text), policy.Options{})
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
