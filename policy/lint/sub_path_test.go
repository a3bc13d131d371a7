package lint_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestSubPath(t *testing.T) {
	expectRule(t, finding.SubPath, policytest.Examples{
		"a key that the ConfigMap lacks": sources + mounting(`mod # warning sub-path: Did you mean "mode"?`, `
configMap:
  name: settings
`),
		"a key that the Secret lacks": sources + mounting("tls.crt # warning sub-path", `
secret:
  secretName: settings
`),
		"a key that the items have renamed": mounting("mode # warning sub-path: items have no path", `
configMap:
  name: settings
  items:
  - key: mode
    path: app.conf
`),
		"a key that is there": sources + mounting("./mode", `
configMap:
  name: settings
`),
		"a folder of the items": mounting("conf.d", `
configMap:
  name: settings
  items:
  - key: mode
    path: conf.d/app.conf
`),
		"a ConfigMap that is absent": mounting("other", `
configMap:
  name: settings
`),
		"another kind of volume": sources + mounting("other", "emptyDir: {}"),
	})
}

func mounting(subPath, source string) string {
	return deployment(container(`
volumeMounts:
- name: files
  mountPath: /etc/app.conf
  subPath: `+subPath) + "volumes:\n- name: files\n" + policytest.Indent(source, 2))
}
