package policytest

import (
	"fmt"
	"strings"
)

// Each of these writes one document with its separator, so that several can be joined with +.

// Indent returns a block of YAML moved to the right, with a line break at its end.
func Indent(block string, spaces int) string {
	var indented strings.Builder
	for line := range strings.Lines(strings.Trim(block, "\n")) {
		indented.WriteString(strings.Repeat(" ", spaces) + strings.TrimSuffix(line, "\n") + "\n")
	}
	return indented.String()
}

// Object has the body below its name. Lines that are indented at the body's start belong to the metadata.
func Object(apiVersion, kind, name, body string) string {
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n%s", apiVersion, kind, name, Indent(body, 0))
}

// Container is a pod's spec whose one container, app, has some more fields.
func Container(fields string) string {
	return "containers:\n- name: app\n  image: nginx\n" + Indent(fields, 2)
}

// Pod is named web.
func Pod(podSpec string) string { return Object("v1", "Pod", "web", "spec:\n"+Indent(podSpec, 2)) }

// Workload is of the group apps, and selects and labels its pods with app: name. Indented lines that follow belong to its spec.
func Workload(kind, name, podSpec string) string {
	return Object("apps/v1", kind, name, fmt.Sprintf(`
spec:
  selector:
    matchLabels:
      app: %s
  template:
    metadata:
      labels:
        app: %[1]s
    spec:
%s`, name, Indent(podSpec, 6)))
}

// Deployment is the Workload web.
func Deployment(podSpec string) string { return Workload("Deployment", "web", podSpec) }

// VPA targets the Deployment web, and has some more fields in its spec.
func VPA(name, spec string) string {
	return Object("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", name, `
spec:
  targetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
`+Indent(spec, 2))
}

// VPAWithPolicies is a VPA with a list of container policies.
func VPAWithPolicies(policies string) string {
	return VPA("web", "resourcePolicy:\n  containerPolicies:\n"+Indent(policies, 2))
}
