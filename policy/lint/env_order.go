package lint

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/podspec"
)

// envOrder follows the kubelet's makeEnvironmentVariables, which expands each value by the variables above it.
func envOrder(pod podspec.Template) []finding.Finding {
	var found []finding.Finding
	for container := range podspec.Containers(pod.Spec) {
		hasReference := func(variable corev1.EnvVar) bool { return strings.Contains(variable.Value, "$(") }
		// envFrom comes first, and could define any name.
		if len(container.EnvFrom) > 0 || !slices.ContainsFunc(container.Env, hasReference) {
			continue
		}
		definedAt := map[string]int{}
		for i, variable := range slices.Backward(container.Env) {
			definedAt[variable.Name] = i
		}
		env := container.Path(pod.Path).Child("env")
		for i, variable := range container.Env {
			for _, name := range apiserver.VariableReferences(variable.Value) {
				if definedAt[name] > i && !mayBeOfService(name) {
					f := warn(finding.EnvOrder, env.Index(i).Child("value"), "$(%s) stays as it is written, because %[1]s is defined further down", name)
					found = append(found, f.WithOtherField(env.Index(definedAt[name]).Child("name")))
				}
			}
		}
	}
	return found
}

// mayBeOfService holds for the variables that the kubelet makes of Services, and expands wherever they are used.
func mayBeOfService(name string) bool {
	return strings.HasSuffix(name, "_SERVICE_HOST") || strings.Contains(name, "_SERVICE_PORT")
}
