package browser

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp/kb"
)

const focused = "document.activeElement.ariaLabel ?? document.activeElement.textContent"

func (p *tab) tabTo(name string) {
	p.t.Helper()
	for range 20 {
		if p.keys(kb.Tab); eval[string](p, focused) == name {
			return
		}
	}
	p.t.Fatalf("the Tab key does not reach %q", name)
}

func TestKeyboardAloneReachesAFixAndTheViews(t *testing.T) {
	p := visit(t)
	p.tabTo("Manifests")
	p.keys(kb.F8)
	p.is("getSelection()", "ifNotPresent")

	p.keys(kb.Escape + kb.Tab)
	p.sees(".cm-tooltip :focus", "Change to IfNotPresent")
	p.keys(kb.Tab)
	p.is(focused, "Validate")
	p.keys(kb.ArrowRight)
	p.sees("[role=tab][aria-selected=true]:focus", "QoS")
	p.keys(kb.ArrowLeft)
	p.says(refused)
	p.tabTo("Change to IfNotPresent")
	p.keys(kb.Enter)
	p.sees(".finding .position", "18:30", "29:7")
	p.is(focused, "Manifests")
}

func TestThemeFollowsTheSystemUntilChosen(t *testing.T) {
	const background, light, dark = "getComputedStyle(document.body).backgroundColor", "rgb(245, 246, 248)", "rgb(15, 18, 24)"
	p := visit(t)
	for _, system := range []struct{ scheme, want string }{{"light", light}, {"dark", dark}} {
		command(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: system.scheme}},
		})
		p.is(background, system.want)
	}
	p.click(".masthead button")
	p.is(background, light)
	p.reload()
	p.is(background, light)
}

func TestNoViewIsWiderThanAPhone(t *testing.T) {
	p := visit(t)
	p.resize(320, 640)
	for _, example := range []string{"Mistakes", "Helm chart", "Pod Security", "Burstable pod", "Capped VPA", "Cluster export"} {
		p.press(example)
		p.settle()
		p.await(`[...document.querySelectorAll("html, #view, .tabs, .tools, .card")].filter(e => e.scrollWidth > e.clientWidth).map(e => e.cloneNode().outerHTML)`)
	}
}

func TestTabsNeverOverlapAndTheActiveOneIsInView(t *testing.T) {
	const activeInView = `(tab => tab.left >= list.left - 1 && tab.right <= list.right + 1)(
		document.querySelector(".files li:has([aria-current=true])").getBoundingClientRect())`
	names := []string{"web-deployment.yaml", "web-service.yaml", "web-ingress.yaml", "web-with-a-name-that-is-wider-than-any-phone-at-all.yaml"}
	inEachBrowser(t, func(p *tab) {
		for _, width := range []int{1280, 390} {
			p.resize(width, 800)
			p.click("#clear")
			for _, name := range names {
				p.openFiles(file(p.t, name, validPod+"  restartPolicy: never\n"))
				p.sees(".files [aria-current=true]", name)
				p.settle()
				p.is("(list => "+activeInView+")(document.querySelector('.files').getBoundingClientRect())", "true")
			}
			p.each(".files li", "e.scrollWidth > e.clientWidth", "false", "false", "false", "false")
			// A click needs its button to be uncovered.
			for _, name := range names[1:] {
				p.press("Close " + name)
				p.is(button("Close "+name)+" === undefined", "true")
				p.settle()
			}
			p.sees(".files .tab", names[0])
		}
	})
}
