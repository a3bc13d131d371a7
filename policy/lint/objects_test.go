package lint_test

import "github.com/kubevet/kubevet/test/policytest"

// The objects that the examples of several rules use.

var (
	object     = policytest.Object
	pod        = policytest.Pod
	container  = policytest.Container
	deployment = policytest.Deployment
)

const (
	cpuRequest     = "resources:\n  requests:\n    cpu: 100m"
	onlyRecommends = "updatePolicy:\n  updateMode: 'Off'"
)

var (
	web = deployment(container(`
ports:
- name: http
  containerPort: 8080
`))
	sources = object("v1", "ConfigMap", "settings", "data:\n  mode: fast") + secret("stringData:\n  password: hunter2")
)

// service selects web. Its port is 80, and is named web.
func service(targetPort string) string {
	return object("v1", "Service", "web", `
  labels:
    app: web
spec:
  selector:
    app: web
  ports:
  - name: web
    port: 80
    targetPort: `+targetPort)
}

// hpa scales web, by default on the utilization of cpu.
func hpa(spec string) string {
	return object("autoscaling/v2", "HorizontalPodAutoscaler", "web", `
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
  maxReplicas: 9
`+policytest.Indent(spec, 2))
}

// fromKey is a pod with a variable from one of the sources.
func fromKey(reference, key string) string {
	return pod(container(`
env:
- name: PASSWORD
  valueFrom:
    ` + reference + `:
      name: settings
` + policytest.Indent("key: "+key, 6)))
}
