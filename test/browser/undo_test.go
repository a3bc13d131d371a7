package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const fixablePod = validPod + "  restartPolicy: never\n"

func (p *tab) openThreeFixable() {
	p.t.Helper()
	var paths []string
	for _, name := range []string{"a", "b", "c"} {
		paths = append(paths, file(p.t, name+".yaml", strings.Replace(fixablePod, "web", name, 1)))
	}
	p.openFiles(paths...)
	p.sees(".card .name", "a", "b", "c")
}

func TestFixesInSeveralFilesAreOneStepToUndo(t *testing.T) {
	p := visit(t)
	p.openThreeFixable()
	for _, undo := range []func(){func() { p.click(".notice button") }, func() { p.press("Undo 3 fixes") }, func() { p.shortcut("z") }} {
		p.press("Apply 3 fixes")
		p.sees(".notice p", "Applied 3 fixes in a.yaml, b.yaml and c.yaml.")
		p.says(accepted)
		undo()
		p.says(refused, "3 of 3 objects not valid · 3 errors", "Judged as a create.")
	}
	p.press("Redo 3 fixes")
	p.says(accepted)
}

func TestADoubleClickClosesOneFileAndThatCanBeUndone(t *testing.T) {
	inEachBrowser(t, func(p *tab) {
		p.openThreeFixable()
		p.replaceWord("nginx", "mine")
		p.settle()
		p.clickOn(button("Close a.yaml"), 2)
		p.sees(".card .name", "b", "c")
		p.sees(".files .tab", "b.yaml", "c.yaml")
		p.click("#undo")
		p.sees(".files .tab", "a.yaml", "b.yaml", "c.yaml")
		p.holds(strings.NewReplacer("{name: web}", "{name: a}", "nginx", "mine").Replace(fixablePod))
	})
}

func TestTextOutlivesAnExample(t *testing.T) {
	p := visit(t)
	p.paste(validPod)
	p.press("Capped VPA")
	p.sees(".notice p", "The example replaced your text.")
	p.click(".notice button")
	p.holds(validPod)
	p.says(accepted)

	p.press("Helm chart")
	p.press("Mistakes")
	p.openFiles(file(t, "other.yaml", "# other"))
	p.sees(".files .tab", "manifest.yaml", "other.yaml")
	p.press("manifest.yaml")
	p.holds(validPod)
}

func TestAPhoneCanUndoAFixAndClear(t *testing.T) {
	p := visit(t)
	p.resize(390, 844)
	p.paste(fixablePod)
	p.press("Change to Never")
	p.says(accepted)
	p.press("Clear")
	p.says("Nothing to check yet")
	p.press("Undo the clearing")
	p.press("Undo 1 fix")
	p.holds(fixablePod)
}

func TestTypingIsUndoneBeforeTheActionThatCameEarlier(t *testing.T) {
	p := visit(t)
	p.paste(validPod)
	p.keys("#")
	p.press("Undo your typing")
	p.holds(validPod)
	// The focus is on the button, and the key works there too.
	p.shortcut("z")
	p.says("Nothing to check yet")
}

func TestTextThatIsTypedAndThenTypedOverComesBack(t *testing.T) {
	p := visit(t)
	p.click("#clear")
	p.keys("mine")
	p.shortcut("a")
	p.keys("x" + kb.Backspace)
	p.shortcut("z")
	p.holds("x")
	p.shortcut("z")
	p.holds("mine")
}

func TestLeavingAsksOnlyWhenTextWouldBeLost(t *testing.T) {
	for _, tt := range []struct {
		name string
		do   func(p *tab)
		asks int32
	}{
		{"an example", func(p *tab) { p.press("Helm chart") }, 0},
		{"files as they were opened", (*tab).openThreeFixable, 0},
		{"pasted text that was downloaded", func(p *tab) { p.paste(validPod); p.downloaded("Download this file", "manifest.yaml") }, 0},
		{"pasted text", func(p *tab) { p.paste(validPod) }, 1},
		{"a fix", func(p *tab) { p.press("Apply 2 fixes") }, 1},
		{"text behind an example", func(p *tab) { p.paste(validPod); p.press("Mistakes") }, 1},
	} {
		t.Run(tt.name, func(t *testing.T) {
			p := visit(t)
			tt.do(p)
			p.reload()
			if got := p.dialogs.Load(); got != tt.asks {
				t.Errorf("the browser asked %d times, want %d", got, tt.asks)
			}
		})
	}
}
