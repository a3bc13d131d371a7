package qos_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestFindings(t *testing.T) {
	policytest.Expect(t, policy.Request{Job: policy.ExplainQoS, Options: policy.Options{Require: api.QoSClassBurstable}}, policytest.Examples{
		"above the required class": pod(container(guaranteed)),
		"below it": policytest.Deployment(`
containers:
- name: app # error qos-required: spec.template.spec.containers[0].resources.limits[cpu]
  image: nginx
`),
		"invalid resources": pod(container(`
resources:
  requests:
    cpu: 2 # error apiserver
  limits:
    cpu: 1
`)),
		"a half-written pod": `
spec: # warning apiserver: metadata.name
  containers:
  - name: app # warning apiserver: image
    tyy: true # warning unknown-field
` + policytest.Indent(guaranteed, 4),
		"containers that are no list": pod(`
containers: # error wrong-type
  name: app
`),
		"a stored class that disagrees": pod(container(guaranteed)) + `
status:
  qosClass: Burstable # warning qos-stored
`,
	})
}

func TestAPodThatValidateRefusesGetsNoClassInSilence(t *testing.T) {
	web := policytest.Deployment(container(guaranteed))
	for name, text := range map[string]string{
		"by the server":    strings.Replace(web, "name: app", "name: App", 1),
		"only as a pod":    strings.Replace(web, "image: nginx", "image: ' nginx'", 1),
		"by Pod Security":  web + object("v1", "Namespace", "default", "  labels:\n    pod-security.kubernetes.io/enforce: restricted"),
		"by a LimitRange":  web + object("v1", "LimitRange", "small", "spec:\n  limits:\n  - type: Container\n    max:\n      cpu: 500m"),
		"by a quota":       web + object("v1", "ResourceQuota", "small", "spec:\n  hard:\n    cpu: 500m"),
		"by a policy":      web + denyPods,
		"for an old field": strings.Replace(web, "image: nginx", "image: nginx\n        privileged: true", 1),
	} {
		t.Run(name, func(t *testing.T) {
			refusals := policytest.Check(t, policy.Request{Files: policytest.Files(text)}).Results[0].Errors
			result := explained(t, text, policy.Options{}).Results[0]
			if len(refusals) == 0 || len(result.Warnings) != len(refusals) || result.QosClass != api.QoSClassGuaranteed {
				t.Errorf("validate says %+v, and qos gives %q with %+v", refusals, result.QosClass, result.Warnings)
			}
		})
	}
}

var denyPods = object("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "no-pods", `
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      operations: [CREATE]
      resources: [pods]
  validations:
  - expression: "false"
`) + object("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", "no-pods", `
spec:
  policyName: no-pods
  validationActions: [Deny]
`)
