package helm_test

import (
	"testing"

	"github.com/kubevet/kubevet/source/render/rendertest"
)

func TestCapabilities(t *testing.T) {
	rendertest.Run(t, web+`
-- crds/things.yaml --
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: things.example.com
spec:
  group: example.com
  scope: Namespaced
  names:
    kind: Thing
    plural: things
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
`, []rendertest.Case{
		{Name: "a built-in kind is served, and a removed one is not", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  has: {{ .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" }}-{{ .Capabilities.APIVersions.Has "policy/v1beta1" }}
`, Renders: []string{"true-false"}},
		{Name: "a CRD at hand is served", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  has: is-{{ .Capabilities.APIVersions.Has "example.com/v1/Thing" }}
`, Renders: []string{"is-true"}},
		{Name: "also by a name that is put together", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  has: is-{{ .Capabilities.APIVersions.Has (print "example" ".com/v1") }}
`, Renders: []string{"is-true"}},
		{Name: "also when a value asks", Files: `
-- values.yaml --
service:
  port: 80
has: '{{ .Capabilities.APIVersions.Has "example.com/v1" }}'
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  has: is-{{ tpl .Values.has . }}
`, Renders: []string{"is-true"}},
		{Name: "also as a list", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  has: is-{{ has "example.com/v1" .Capabilities.APIVersions }}
`, Renders: []string{"is-true"}},
		{Name: "they print as Helm's do", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  has: is-{{ regexMatch "{(v[0-9])*[^}]*}}$" (toString .Capabilities) }}-{{ .Capabilities.KubeVersion.GitVersion | trunc 3 }}
`, Renders: []string{"is-true-v1."}},
	})
}

func TestLiveFunctions(t *testing.T) {
	rendertest.Run(t, web, []rendertest.Case{
		{Name: "lookup finds nothing, and says so", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  found: n{{ len (lookup "v1" "Secret" "default" "a") }}
`, Want: []string{"templates/settings.yaml:6 warning not-evaluated: lookup finds nothing"}, Renders: []string{"found: n0"}},
		{Name: "a call that is not made is not noted", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
{{ if false }}{{ lookup "v1" "Secret" "default" "a" }}{{ end }}
`},
		{Name: "a chart that needs what lookup finds is skipped", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ (lookup "v1" "Secret" "default" "a").metadata.name }}

`, Want: []string{"templates/settings.yaml:4 skip unknown-value … lookup"}},
		{Name: "getHostByName gives no address, and says so", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  address: at[{{ getHostByName "localhost" }}]
`, Want: []string{"templates/settings.yaml:6 warning not-evaluated: getHostByName"}, Renders: []string{"at[]"}},
	})
}
