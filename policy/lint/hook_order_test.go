package lint_test

import (
	"testing"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func hook(events, weight string) string {
	return "  annotations:\n    helm.sh/hook: " + events + "\n    helm.sh/hook-weight: '" + weight + "'\n"
}

// migration is a Job that needs the Secret settings.
func migration(hook, mark string) string {
	return object("batch/v1", "Job", "migrate", hook+`
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: migrate
        image: migrate
        envFrom:
        - secretRef:
            name: settings `+mark)
}

func TestHookOrder(t *testing.T) {
	inChart := func(t *testing.T, template string) *api.Report {
		return walk(t, map[string]string{"Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n", "templates/all.yaml": template})
	}
	const mark = "# warning hook-order"
	expectRuleBy(t, finding.HookOrder, inChart, policytest.Examples{
		"an ordinary Secret comes after the hook": secret("") + migration(hook("pre-install,pre-upgrade", "0"), mark),
		"a hook of more weight comes after it":    secret(hook("pre-install", "5")) + migration(hook("pre-install", "0"), mark),
		"a hook of less weight comes before it":   secret(hook("pre-install", "-5")) + migration(hook("pre-install", "0"), ""),
		"a post-install hook":                     secret("") + migration(hook("post-install", "0"), ""),
		"a Secret from elsewhere":                 migration(hook("pre-install", "0"), ""),
	})
}
