package browser

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestQoSView(t *testing.T) {
	p := visit(t)
	p.press("Burstable pod")
	p.says("QoS class: Burstable")
	p.sees(".reasons li", `container "api": the cpu request 250m is below the limit 1`, `container "metrics": no memory limit`)
	p.sees("tbody .amounts", "200m / 200m", "128Mi / 128Mi", "250m / 1", "512Mi / 512Mi", "50m / 50m", "64Mi / no limit")
	// The scale ends at the pod's cpu limit, 1250m.
	p.each("tbody td:nth-child(2) .request", "e.style.width", "16%", "20%", "4%")
	p.each("tbody td:nth-child(2) .limit", "e.style.width", "16%", "80%", "4%")
	p.sees(".remedies p", `Set the cpu request of container "api" to 1.`, `Set the memory limit of container "metrics" to 64Mi.`)

	p.click("#node-memory")
	p.keys("1Gi" + kb.Enter)
	p.sees(".oom", "OOM score 875", "OOM score 500", "OOM score 938")
}

func TestVPAView(t *testing.T) {
	p := visit(t)
	p.press("VPA")
	p.says("No VerticalPodAutoscaler here")
	p.press("Capped VPA")
	p.sees(".range h4", "api cpu", "api memory")
	p.sees(".range dd", "100m to 2", "350m to 1200m", "600m", "128Mi to 1Gi", "700Mi to 1Gi", "1Gi", "1400Mi")
	// The scales end a little past 2 cores and 1400Mi.
	p.each(".scale i", "e.className + ' ' + Math.round(parseFloat(e.style.left))",
		"allowed 5", "recommended 16", "aim 28", "allowed 8", "recommended 46", "uncapped 93", "aim 68")
}

func TestSanitizeView(t *testing.T) {
	const clean = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web # é\nspec:\n  containers: [{name: web, image: nginx}]\n"
	p := visit(t)
	p.paste(clean + "  dnsPolicy: ClusterFirst\nstatus:\n  phase: Running\n")
	p.press("Sanitize")
	p.says("1 change")
	p.sees(".diff del", "-status:", "-  phase: Running")
	p.click("input[value=defaults]")
	p.says("2 changes")
	p.sees(".changes .message", "remove spec.dnsPolicy", "remove status")

	if got := p.copied("Copy", "Copied the cleaned manifests."); got != clean {
		t.Errorf("copied %q, want %q", got, clean)
	}
	if got := p.downloaded("manifest.yaml"); got != clean {
		t.Errorf("downloaded %q, want %q", got, clean)
	}
	p.press("Apply to editor")
	p.holds(clean)
	p.says("Already clean")

	for _, step := range []string{"export", "defaults", "affinity", "tpu"} {
		p.click("input[value=" + step + "]")
	}
	p.says("No step is ticked")
}

func (p *tab) downloaded(name string) string {
	p.t.Helper()
	folder := p.t.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	must(p.t, err)
	p.press("Download")
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if data, _ := os.ReadFile(filepath.Join(folder, name)); len(data) > 0 {
			return string(data)
		}
	}
	p.t.Fatalf("%s was not downloaded", name)
	return ""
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
