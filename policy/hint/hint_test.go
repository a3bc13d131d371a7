package hint_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/test/policytest"
)

var (
	object     = policytest.Object
	pod        = policytest.Pod
	container  = policytest.Container
	deployment = policytest.Deployment
)

// expect checks each example as it is, with CRLF, and as the item of a List.
func expect(t *testing.T, examples policytest.Examples) {
	t.Helper()
	all := policytest.Examples{}
	for name, text := range examples {
		all[name] = text
		all[name+", with CRLF"] = strings.ReplaceAll(text, "\n", "\r\n")
		all[name+", in a List"] = "apiVersion: v1\nkind: List\nitems:\n-\n" + policytest.Indent(strings.TrimPrefix(text, "---"), 4)
	}
	policytest.Expect(t, policy.Request{}, all)
}

func TestAQuantityThatIsMisspeltGivesOneFinding(t *testing.T) {
	expect(t, policytest.Examples{
		"a limit is not compared with its request": deployment(container(`
resources:
  requests:
    memory: 128Mi
  limits:
    memory: 512MB # error wrong-type: Did you mean 512Mi?
`)),
		"nor is one that must equal it": pod(container(`
resources:
  requests:
    nvidia.com/gpu: 1
  limits:
    nvidia.com/gpu: 1x # error wrong-type
`)),
		"a pod's limit is not compared with its containers'": pod(container("resources:\n  limits:\n    memory: 1Gi") + `
resources:
  limits:
    memory: 2GB # error wrong-type: Did you mean 2Gi?
`),
		"a LimitRange's bounds are not compared": object("v1", "LimitRange", "bounds", `
spec:
  limits:
  - type: Container
    min:
      memory: 1Mi
    max:
      memory: 2GB # error wrong-type
`),
		"a VPA's bounds are not compared": policytest.VPAWithPolicies(`
- containerName: app
  minAllowed:
    memory: 1Gi
  maxAllowed:
    memory: 2GB # error crd-schema: must be a quantity, such as 500m or 128Mi Did you mean 2Gi?
`),
		"a VPA's bare fraction": policytest.VPAWithPolicies(`
- containerName: app
  minAllowed:
    cpu: 0.5 # error crd-schema: A fraction must be a string
`),
		"thousandths of a byte": pod(container(`
resources:
  limits:
    memory: 512m # warning apiserver-warning: Did you mean 512Mi?
  requests:
    memory: 0
`)),
		"a request above its limit": pod(container(`
resources:
  requests:
    cpu: 2 # error apiserver: Lower the cpu request to 1, or raise the limit to 2.
  limits:
    cpu: 1
`)),
	})
}

func TestASlipInASelectorGivesOneFinding(t *testing.T) {
	const selector = "spec:\n  selector:\n    matchLabels:\n      app: web\n"
	examples := policytest.Examples{}
	for _, kind := range []string{"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"} {
		with := func(other string) string {
			return strings.Replace(policytest.Workload(kind, "web", container("")), selector, other, 1)
		}
		examples[kind+" with none"] = with("spec: # error apiserver: Add spec.selector.matchLabels\n")
		examples[kind+" with no labels"] = with("spec:\n  selector: {} # error apiserver: under matchLabels\n")
		examples[kind+" with a Service's"] = with("spec:\n  selector:\n    app: web # error unknown-field: under \"matchLabels\"\n")
	}
	web := deployment(container(""))
	examples["another value"] = strings.Replace(web, "        app: web", "        app: wbe # error apiserver: asks for app: web, and the template has app: wbe", 1)
	examples["another label"] = strings.Replace(web, "labels:\n        app:", "labels: # error apiserver: Add that label\n        name:", 1)
	expect(t, examples)
}

func TestAValueThatIsNotAllowed(t *testing.T) {
	expect(t, policytest.Examples{
		"in the wrong case":  pod(container(`imagePullPolicy: always # error apiserver: Did you mean "Always"?`)),
		"a strategy's type":  deployment(container("")) + "  strategy:\n    type: Recreat # error apiserver: Did you mean \"Recreate\"?\n",
		"a bare Off":         policytest.VPA("web", "updatePolicy:\n  updateMode: Off # error crd-schema: Quote it."),
		"a name":             object("v1", "ConfigMap", `My_Settings # error apiserver: such as "my-settings"`, ""),
		"a mode in decimal":  pod(container("") + "volumes:\n- name: a\n  secret:\n    secretName: a\n    defaultMode: 644 # error apiserver: in octal"),
		"a node port's type": object("v1", "Service", "web", "spec:\n  ports:\n  - port: 80\n    nodePort: 30000 # error apiserver: Set type: NodePort"),
		"a volume's name": pod(container(`
volumeMounts:
- name: dta # error apiserver: Did you mean "data"?
  mountPath: /data
`) + "volumes:\n- name: data\n  emptyDir: {}"),
		"a StatefulSet's long name": strings.Replace(policytest.Workload("StatefulSet", "web", container("")),
			"name: web", "name: "+strings.Repeat("a", 55)+" # error pod-template: at most 52", 1),
	})
}

func TestAWrongTypeInACustomResource(t *testing.T) {
	expect(t, policytest.Examples{
		"a quoted number":          policytest.VPA("web", "updatePolicy:\n  updateMode: Recreate\n  minReplicas: '2' # error crd-schema: Remove the quotes."),
		"a word for a list":        policytest.VPAWithPolicies("- containerName: app\n  controlledResources: cpu # error crd-schema: Start each item"),
		"no space after the colon": policytest.VPAWithPolicies("- containerName: app\n  minAllowed:\n    cpu:1 # error crd-schema: a colon and a space"),
	})
}

func TestOnlyACertainValueIsAFix(t *testing.T) {
	for value, isFixed := range map[string]bool{"always": true, "Alwys": false} {
		report := policytest.Check(t, policy.Request{Files: policytest.Files(pod(container("imagePullPolicy: " + value)))})
		if fix := report.Results[0].Errors[0].Fix; (fix != nil) != isFixed {
			t.Errorf("%s: got %+v", value, fix)
		}
	}
}
