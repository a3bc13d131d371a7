package qos_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestMain(m *testing.M) { policytest.Main(m) }

var (
	object    = policytest.Object
	pod       = policytest.Pod
	container = policytest.Container
)

const guaranteed = `
resources:
  limits:
    cpu: 1
    memory: 1Gi
`

func requesting(amount string) string { return "resources:\n  requests:\n    " + amount + "\n" }

func explained(t *testing.T, text string, options policy.Options) *api.Report {
	t.Helper()
	return policytest.Check(t, policy.Request{Job: policy.ExplainQoS, Files: policytest.Files(text), Options: options})
}

func TestTheWholePodsMemoryAndEachOOMScore(t *testing.T) {
	const withOthers = `
overhead:
  memory: 1Gi
initContainers:
- name: sidecar
  image: envoy
  restartPolicy: Always
  resources:
    requests:
      memory: 1Gi
- name: init
  image: busybox
  resources:
    requests:
      memory: 8Gi
`
	tests := []struct{ name, spec, nodeMemory, request, limit, scores string }{
		{"Guaranteed", container(guaranteed), "", "1Gi", "1Gi", "[-997]"},
		{"BestEffort", container(""), "", "", "", "[1000]"},
		{"Burstable needs the node", container(requesting("memory: 4Gi")), "", "4Gi", "", "[none]"},
		{"Burstable", container(requesting("memory: 4Gi")), "16Gi", "4Gi", "", "[750]"},
		{"a score is at least 3", container(requesting("memory: 16Gi")), "16Gi", "16Gi", "", "[3]"},
		{"a score is at most 999", container(requesting("cpu: 1")), "16Gi", "", "", "[999]"},
		{"critical in any class", container(requesting("cpu: 1")) + "priorityClassName: system-node-critical", "", "", "", "[-997]"},
		{"an init container, a sidecar and overhead", container(requesting("memory: 4Gi")) + withOthers, "16Gi", "10Gi", "", "[750 500 750]"},
		{"a pod's request is split", container("") + requesting("memory: 8Gi"), "16Gi", "8Gi", "", "[500]"},
		{"one container without a limit leaves the pod without", container(guaranteed) + "- name: proxy\n  image: envoy", "", "1Gi", "", "[none none]"},
		{"so does an init container", container(guaranteed) + "initContainers:\n- name: init\n  image: busybox", "", "1Gi", "", "[none none]"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			qos := explained(t, pod(tt.spec), policy.Options{NodeMemory: tt.nodeMemory}).Results[0].Qos
			var scores []string
			for _, c := range qos.Containers {
				score := "none"
				if c.OOMScoreAdj != nil {
					score = strconv.Itoa(*c.OOMScoreAdj)
				}
				scores = append(scores, score)
			}
			got := []string{qos.Effective.Requests["memory"].Quantity, qos.Effective.Limits["memory"].Quantity, fmt.Sprint(scores)}
			if want := []string{tt.request, tt.limit, tt.scores}; !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestLimitRangeDefaultsChangeTheClass(t *testing.T) {
	text := pod(container("")) + object("v1", "LimitRange", "defaults", `
spec:
  limits:
  - type: Container
    default:
      cpu: 1
      memory: 1Gi
`)
	if got := explained(t, text, policy.Options{}).Results[0].QosClass; got != api.QoSClassGuaranteed {
		t.Errorf("got %s", got)
	}
}

func TestARuntimeClassAddsItsOverheadAndKeepsTheClass(t *testing.T) {
	text := policytest.Deployment(container(guaranteed)+"runtimeClassName: kata") + object("node.k8s.io/v1", "RuntimeClass", "kata", `
handler: kata
overhead:
  podFixed:
    cpu: 250m
`)
	result := explained(t, text, policy.Options{}).Results[0]
	whole := result.Qos.Effective
	if result.QosClass != api.QoSClassGuaranteed || whole.Requests["cpu"].Quantity != "1250m" || whole.Limits["cpu"].Value != 1.25 {
		t.Errorf("got %s, with %+v", result.QosClass, whole)
	}
}

func TestAVPAsTargetsAreShownWithTheClassThatTheyGive(t *testing.T) {
	const status = `status:
  recommendation:
    containerRecommendations:
    - containerName: app
      target:
        cpu: 350m
`
	for controlled, want := range map[string]api.QoSClass{"RequestsAndLimits": api.QoSClassGuaranteed, "RequestsOnly": api.QoSClassBurstable} {
		autoscaler := policytest.VPAWithPolicies("- containerName: app\n  controlledValues: "+controlled) + status
		result := explained(t, policytest.Deployment(container(guaranteed))+autoscaler, policy.Options{}).Results[0]
		advice, app := result.Qos.Recommendation, result.Qos.Containers[0]
		if advice == nil || advice.QosClass != want || app.Target["cpu"].Value != 0.35 || app.Resources.Requests["cpu"].Quantity != "1" {
			t.Errorf("%s: got %+v, and %+v", controlled, advice, app)
		}
	}
	if got := explained(t, policytest.Deployment(container(""))+policytest.VPA("web", ""), policy.Options{}).Results[0].Qos.Recommendation; got != nil {
		t.Errorf("a VPA with no recommendation gave %+v", got)
	}
}
