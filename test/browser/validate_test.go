package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const (
	accepted = "Kubernetes 1.37 would accept this"
	refused  = "Kubernetes 1.37 would refuse this"

	validPod = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers: [{name: web, image: nginx}]\n"
)

func TestFirstVisitShowsFindingsByObject(t *testing.T) {
	inEachBrowser(t, func(p *tab) {
		p.sees(".target", "Kubernetes 1.37")
		p.says(refused, "2 of 2 objects not valid · 3 errors", "Judged as a create.")
		p.sees(".card h3 .jump", "Deployment web line 2", "Service web line 21")
		p.sees(".finding .position", "16:28", "18:30", "29:7")
		p.sees(".card:first-of-type .hint", `Did you mean "IfNotPresent"?`, "Lower the cpu request to 1, or raise the limit to 2.")
		p.sees(".cm-lintRange-error", "ifNotPresent", "2", "targetport")
		// Without its nonce, the editor's style element would be blocked.
		p.each(".cm-scroller", "getComputedStyle(e).display", "flex")
	})
}

func TestAnEditClearsAFinding(t *testing.T) {
	inEachBrowser(t, func(p *tab) {
		p.paste(validPod + "  restartPolicy: Sometimes\n")
		p.sees(".cm-lintRange-error", "Sometimes")
		p.click(".finding .jump")
		p.is("getSelection()", "Sometimes")
		p.keys("Never")
		p.says(accepted)
		p.sees(".finding, .cm-lintRange")
	})
}

func TestFixesAreAppliedAndUndoneInOneStep(t *testing.T) {
	inEachBrowser(t, func(p *tab) {
		p.press("Apply 2 fixes")
		p.sees(".finding .position", "18:30")
		p.shortcut("z")
		p.sees(".cm-lintRange-error", "ifNotPresent", "2", "targetport")
		p.settle()
		p.press("Rename to targetPort")
		p.sees(".badge", "invalid", "valid")
	})
}

func TestColumnsCountCodePoints(t *testing.T) {
	for name, start := range map[string]string{"plain": "", "after a byte order mark": "\ufeff"} {
		t.Run(name, func(t *testing.T) {
			p := visit(t)
			const before = `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: "é日本🚀🚀", b: `
			p.paste(start + before + "true}}\n---\n")
			p.sees(".finding .position", "1:78")
			p.sees(".cm-lintRange-error", "true")
			p.press("Quote the value")
			p.says(accepted)
			p.each(".cm-line:first-child", "e.textContent.slice(e.textContent.indexOf('{'))", before+`"true"}}`)
		})
	}
}

func TestAFixIsExactAfterASecondByteOrderMark(t *testing.T) {
	const joined = "\ufeff" + validPod + "---\n\ufeffapiVersion: batch/VERSION\nkind: CronJob\nmetadata: {name: report}\nspec:\n" +
		"  schedule: '@daily'\n  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}\n"
	old, mended := strings.Replace(joined, "VERSION", "v1beta1", 1), strings.Replace(joined, "VERSION", "v1", 1)
	p := visit(t)
	p.openFiles(file(t, "joined.yaml", old))
	p.sees(".cm-lintRange-error", "batch/v1beta1")
	p.press("Change to batch/v1")
	p.says(accepted)
	if got := p.downloaded("Download this file", "joined.yaml"); got != strings.TrimPrefix(mended, "\ufeff") {
		t.Errorf("the fix gave %q", got)
	}
}

func TestTextWithNoObjectsIsNoError(t *testing.T) {
	p := visit(t)
	for _, text := range []string{"--- # comment", "null", "apiVersion: v1\nkind: List\nitems: []\n", "# only a comment\n---\n"} {
		p.paste(text)
		p.says("No objects to check", "There are only comments, separators, null or an empty List.")
		p.sees(".card, .cm-lintRange, .verdict.error")
	}
}

func TestHintsNameThePagesControls(t *testing.T) {
	p := visit(t)
	p.paste("apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n")
	p.says("Nothing was checked")
	p.each(".note", "e.textContent.endsWith('Add the CRD to the text, or open it as another file.')", "true")
}

func TestAFixForOlderTextIsNotApplied(t *testing.T) {
	p := visit(t)
	p.paste(validPod + "  restartPolicy: never\n")
	p.sees(".fix", "Change to Never")
	// In one script, so that no answer can come between the edit and the click.
	eval[bool](p, `{
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", "# more");
		document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
		document.querySelector(".fix").click();
		true;
	}`)
	p.sees(".notice p", "The text has changed since that answer. Try again in a moment.")
	p.holds(validPod + "  restartPolicy: never\n# more")
}

func TestPodSecurityLevelCanBeChosen(t *testing.T) {
	p := visit(t)
	p.press("Pod Security")
	p.sees(".finding code", "spec.hostNetwork", "spec.containers[0].securityContext.capabilities.add")
	p.click("input[value=restricted]")
	p.says(refused, "1 of 1 object not valid · 6 errors", "Judged as a create.")
	p.click("input[value=privileged]")
	p.says(accepted)
}

func TestTenThousandLinesDrawOnlyWhatIsNeeded(t *testing.T) {
	p := visit(t)
	p.paste(manyPods(1666) + strings.Replace(validPod, "name: web}", "name: Last}", 1))
	p.says(refused, "1 of 1,667 objects not valid · 1 error", "Judged as a create.")
	p.sees(".card:first-of-type .name", "Last")
	p.is("document.querySelectorAll('.card').length", "30")
	p.is("document.querySelectorAll('.cm-line').length < 200", "true")
	p.keys(kb.PageUp + kb.PageUp + kb.PageUp)
	p.click(".finding .jump")
	p.sees(".cm-lineNumbers .cm-activeLineGutter", "9999")
	p.press("Show more (1,637 left)")
	p.is("document.querySelectorAll('.card').length", "90")
	p.sees(".card:focus .name", "web-29")
}

func manyPods(count int) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.Replace(validPod, "web}", "web-"+toJSON(i)+"}", 1) + "---\n")
	}
	return text.String()
}
