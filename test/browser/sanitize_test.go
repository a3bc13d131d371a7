package browser

import "testing"

const (
	cleanPod    = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web # é\nspec:\n  containers: [{name: web, image: nginx}]\n"
	exportedPod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web # é\n  resourceVersion: \"7\"\nspec:\n  containers: [{name: web, image: nginx}]\n"
)

func TestSanitizeShowsItsChangesAndAppliesThem(t *testing.T) {
	const text = exportedPod + "  dnsPolicy: ClusterFirst\n"
	inEachBrowser(t, func(p *tab) {
		p.paste(text)
		p.press("Sanitize")
		p.says("1 change")
		p.sees(".diff del", `-  resourceVersion: "7"`)
		p.click("input[value=defaults]")
		p.says("2 changes")
		p.sees(".changes .message", "remove metadata.resourceVersion", "remove spec.dnsPolicy")

		p.press("Apply to editor")
		p.holds(cleanPod)
		p.says("Already clean")
		p.press("Undo the cleaning")
		p.holds(text)

		for _, step := range []string{"export", "defaults", "affinity", "tpu"} {
			p.click("input[value=" + step + "]")
		}
		p.says("No step is ticked")
	})
}

func TestTheCleanedTextCanBeDownloaded(t *testing.T) {
	p := visit(t)
	p.paste(exportedPod)
	p.press("Sanitize")
	p.says("1 change")
	if got := p.downloaded("Download", "manifest.yaml"); got != cleanPod {
		t.Errorf("downloaded %q, want %q", got, cleanPod)
	}
}

func TestSanitizeSaysWhatItDidNotLookAt(t *testing.T) {
	p := visit(t)
	p.press("Sanitize")
	for _, tt := range []struct{ text, verdict, skipped string }{
		{"hello world", "Nothing was looked at", "line 1"},
		{"null", "Nothing was looked at", "line 1"},
		{"kind: Pod\nmetadata: {name: web, resourceVersion: \"7\"}\n", "Nothing was looked at", "line 1"},
		{cleanPod + "---\nhello world\n", "No changes, but more to check", "line 8"},
		{exportedPod + "---\nhello world\n", "1 change, with more to check", "line 9"},
	} {
		p.paste(tt.text)
		p.says(tt.verdict)
		p.sees(".card:has(.skipped) h3, .skipped .position", "Not looked at", tt.skipped)
		p.sees(".verdict.ok")
	}
}

func TestADroppedAffinityRuleIsAWarning(t *testing.T) {
	p := visit(t)
	p.paste(`apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations:
    scheduler.alpha.kubernetes.io/affinity: '{"podAffinity": {}}'
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]
  containers: [{name: web, image: nginx}]
`)
	p.press("Sanitize")
	p.sees(".verdict.warning h2", "2 changes, with more to check")
	p.sees(".card:has(.finding) h3", "Check before you use the result")
	p.each(".finding .message", "e.textContent.includes('dropped')", "true")
}

func TestSanitizeMasksSecretsOnlyInTheDiff(t *testing.T) {
	const clean = "apiVersion: v1\nkind: Secret\nstringData:\n  password: hunter2\nmetadata:\n  name: db\n"
	p := visit(t)
	p.paste(clean + "  resourceVersion: \"7\"\n")
	p.press("Sanitize")
	p.says("1 change")
	p.each(".diff", "[e.textContent.includes('password'), e.textContent.includes('hunter2')]", "true,false")
	if got := p.copied("Copy", "Copied the cleaned manifests."); got != clean {
		t.Errorf("copied %q, want %q", got, clean)
	}
}
