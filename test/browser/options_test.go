package browser

import (
	"slices"
	"testing"

	"github.com/rs/zerolog"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/handlers"
	"github.com/kubevet/kubevet/policy"
)

func TestAVersionCanBeChosenAndCompared(t *testing.T) {
	// This API is served from Kubernetes 1.36 on.
	const newer = "apiVersion: admissionregistration.k8s.io/v1\nkind: MutatingAdmissionPolicyBinding\nmetadata: {name: a}\nspec: {policyName: a}\n"
	c, err := checker()
	must(t, err)
	offered := c.KubernetesVersions()
	slices.Reverse(offered)

	inEachBrowser(t, func(p *tab) {
		p.sees("#version option", offered...)
		p.paste(newer)
		p.says(accepted)
		p.choose("#version", "1.34")
		p.says("Kubernetes 1.34 would refuse this")
		p.sees(".target", "Kubernetes 1.34")

		p.choose("#compare", "1.37")
		p.says("Kubernetes 1.34 would refuse this", "1 of 1 object not valid · 1 error", "Judged as a create. An upgrade from 1.34 to 1.37 breaks nothing.")
		p.sees(".target", "Kubernetes 1.34 → 1.37")
		p.sees(".only", "Only on Kubernetes 1.34")

		p.press("QoS")
		p.sees(".target", "Kubernetes 1.34")
	})
}

func TestAComparisonSaysWhatAnUpgradeBreaks(t *testing.T) {
	p := visit(t)
	p.drop(folder(t,
		"Chart.yaml", "apiVersion: v2\nname: chart\nversion: 1.0.0\n",
		"templates/pod.yaml", validPod+"  restartPolicy: {{ if eq .Capabilities.KubeVersion.Minor \"37\" }}Sometimes{{ else }}Never{{ end }}\n",
	))
	p.sees(".unit-name", "app")
	p.choose("#compare", "1.35")
	p.says(refused, "1 unit · 1 of 1 object not valid · 1 error", "Judged as a create. An upgrade from 1.35 to 1.37 breaks 1 object.")
	p.sees(".only", "Only on Kubernetes 1.37")
}

func TestTheChipFollowsAFoldersOwnVersions(t *testing.T) {
	p := visit(t)
	for _, tt := range []struct{ settingsIn, version, verdict, chip string }{
		{".", "1.35", "1.35", "1.35"},
		{".", "1.34,1.36", "1.34 and 1.36", "1.34 → 1.36"},
		{"old", "1.35", "1.35 and 1.37", "1.35, 1.37"},
	} {
		p.drop(folder(t, tt.settingsIn+"/.kubevet.yaml", "kubernetes-version: "+toJSON(tt.version), "old/pod.yaml", validPod, "web.yaml", deployment))
		p.says("Kubernetes " + tt.verdict + " would accept this")
		p.sees(".target", "Kubernetes "+tt.chip)
	}
}

func TestAFoldersSettingsCanFailItWithNoErrors(t *testing.T) {
	p := visit(t)
	p.drop(folder(t, ".kubevet.yaml", "fail-on: [skipped]\n",
		"all.yaml", validPod+"---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n"))
	p.says("This does not pass the folder’s settings", "1 object valid · 1 skipped",
		"Failed: something was skipped. A .kubevet.yaml in the folder sets fail-on: skipped.")
}

func TestTheWayToApplyCanBeChosen(t *testing.T) {
	p := visit(t)
	p.paste(deployment + "          env: [{name: A, value: a}, {name: A, value: b}]\n")
	p.says(accepted)
	p.choose("#way", "server")
	p.says(refused)
	p.choose("#way", "create")
	p.says(accepted)
}

func TestTheServersLevelIsTheFloor(t *testing.T) {
	strict, err := policy.New(policy.Config{PodSecurity: api.PodSecurityLevelBaseline})
	must(t, err)
	p := open(t, serve(t, handlers.New(strict, handlers.Config{Log: zerolog.Nop()})), "")
	p.sees("#floor", "This server enforces baseline.")
	p.each("input[name=level]:checked", "e.value", "baseline")
	p.each("input[name=level]:disabled", "e.value", "privileged")
}

func TestAnExampleNeverChangesTheLevelInSilence(t *testing.T) {
	const checked = "input[name=level]:checked"
	p := visit(t)
	p.press("Pod Security")
	p.sees(".notice p", "Pod Security is now baseline.")
	p.click(".notice button")
	p.each(checked, "e.value", "privileged")

	p.click("input[value=restricted]")
	for _, example := range []string{"Pod Security", "Mistakes"} {
		p.press(example)
		p.settle()
		p.each(checked, "e.value", "restricted")
	}
}
