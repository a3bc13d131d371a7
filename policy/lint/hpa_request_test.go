package lint_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestHPARequest(t *testing.T) {
	expectRule(t, finding.HPARequest, policytest.Examples{
		"no request at all":                web + hpa(utilization("cpu # warning hpa-request")),
		"a request for the other resource": deployment(container(cpuRequest)) + hpa(utilization("memory # warning hpa-request")),
		"a sidecar with none": deployment(container(cpuRequest)+`
initContainers:
- name: proxy
  image: envoy
  restartPolicy: Always
`) + hpa(utilization(`cpu # warning hpa-request: "proxy"`)),
		"the first version of the API": web + object("autoscaling/v1", "HorizontalPodAutoscaler", "web", `
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
  maxReplicas: 9
  targetCPUUtilizationPercentage: 70 # warning hpa-request
`),
		"a request, and an init container with none": deployment(container(cpuRequest)+`
initContainers:
- name: setup
  image: busybox
`) + hpa(utilization("cpu")),
		"a limit stands in for the request": deployment(container("resources:\n  limits:\n    cpu: 1")) + hpa(utilization("cpu")),
		"a LimitRange gives the request": web + hpa(utilization("cpu")) + object("v1", "LimitRange", "defaults", `
spec:
  limits:
  - type: Container
    defaultRequest:
      cpu: 100m
`),
		"a VPA gives the request": web + hpa(utilization("cpu")) + strings.Replace(policytest.VPA("web", ""), "targetRef:", "targetRef: # warning vpa-and-hpa", 1),
		"an average value needs none": web + hpa(`
metrics:
- type: Resource
  resource:
    name: cpu
    target:
      type: AverageValue
      averageValue: 500m
`),
	})
}

func utilization(resource string) string {
	return `
metrics:
- type: Resource
  resource:
    name: ` + resource + `
    target:
      type: Utilization
      averageUtilization: 70
`
}

func TestAnHPAFarFromALooseWorkloadMayOnlyShareItsName(t *testing.T) {
	for folder, mark := range map[string]string{"shop/apps": " # warning hpa-request", "shop/autoscalers": " # warning hpa-request", "blog/apps": ""} {
		autoscaler := hpa(utilization("cpu" + mark))
		policytest.ExpectMarks(t, walk(t, map[string]string{"shop/apps/web.yaml": web, folder + "/hpa.yaml": autoscaler}), autoscaler)
	}
}
