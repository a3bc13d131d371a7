package browser

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestKeyboardAloneReachesAFixAndTheViews(t *testing.T) {
	const focused = "document.activeElement.ariaLabel ?? document.activeElement.textContent"
	p := visit(t)
	for range 10 {
		p.keys(kb.Tab)
	}
	p.is(focused, "Cluster export")
	p.keys(kb.Tab)
	p.is(focused, "Manifests")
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
	for range 6 {
		p.keys(kb.Tab)
	}
	p.is(focused, "Change to IfNotPresent")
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
	p.do(chromedp.Reload())
	p.is(background, light)
}

func TestNoViewIsWiderThanAPhone(t *testing.T) {
	p := visit(t)
	p.do(chromedp.EmulateViewport(320, 640))
	for _, example := range []string{"Mistakes", "Pod Security", "Burstable pod", "Capped VPA", "Cluster export"} {
		p.press(example)
		p.settle()
		p.await(`[...document.querySelectorAll("html, #view, .tabs, .card")].filter(e => e.scrollWidth > e.clientWidth).map(e => e.cloneNode().outerHTML)`)
	}
}
