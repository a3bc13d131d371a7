package browser

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/kubevet/kubevet/handlers"
)

// patience only ends a test that has already failed.
const patience = 30 * time.Second

// driver is what the tests need of a browser's tab. Its clicks and keys are a user's, and no script's events.
type driver interface {
	navigate(url string) error
	resize(width, height int) error
	evaluate(script string) (any, error)
	click(x, y, times int) error
	keys(keys string) error
	// shortcut is Ctrl and a letter, or Cmd and the letter on a Mac.
	shortcut(letter string) error
	pick(selector string, paths []string) error
}

// browser opens a tab, or skips the test if it is not installed.
type browser func(testing.TB, *watcher) driver

// watcher gathers what fails a test by itself: a console error, or a request outside the service's URL.
type watcher struct {
	base    string
	dialogs atomic.Int32

	mu       sync.Mutex
	problems []string
}

func (w *watcher) problem(text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.problems = append(w.problems, text)
}

func (w *watcher) request(url string) {
	if url = strings.TrimPrefix(url, "blob:"); !strings.HasPrefix(url, w.base) && !strings.HasPrefix(url, "data:") {
		w.problem("a request left the service: " + url)
	}
}

// tab is one visit.
type tab struct {
	t      testing.TB
	driver driver
	*watcher
}

func openIn(t testing.TB, b browser, base, path string) *tab {
	t.Helper()
	p := &tab{t: t, watcher: &watcher{base: base}}
	t.Cleanup(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		for _, problem := range p.problems {
			t.Error(problem)
		}
	})
	p.driver = b(t, p.watcher)
	p.resize(1280, 900)
	must(t, p.driver.navigate(base+path))
	return p
}

func open(t testing.TB, base, path string) *tab {
	t.Helper()
	return openIn(t, chromium, base, path)
}

// visitIn opens the page of a default service, and waits for its first answer.
func visitIn(t testing.TB, b browser) *tab {
	t.Helper()
	p := openIn(t, b, serve(t, service(t, handlers.Config{})), "")
	p.settle()
	return p
}

func visit(t testing.TB) *tab {
	t.Helper()
	return visitIn(t, chromium)
}

// inEachBrowser runs a test on a fresh visit in Chromium, and in Firefox.
func inEachBrowser(t *testing.T, test func(p *tab)) {
	t.Run("Chromium", func(t *testing.T) { test(visitIn(t, chromium)) })
	t.Run("Firefox", func(t *testing.T) { test(visitIn(t, firefox)) })
}

// eval runs a script, with each %s replaced by an argument as JSON.
func eval[T any](p *tab, script string, arguments ...any) (result T) {
	p.t.Helper()
	for _, argument := range arguments {
		script = strings.Replace(script, "%s", strings.ReplaceAll(toJSON(argument), "%", `\u0025`), 1)
	}
	value, err := p.driver.evaluate(script)
	must(p.t, err)
	must(p.t, json.Unmarshal([]byte(toJSON(value)), &result))
	return result
}

// poll runs a script until its list is as wanted, and returns that.
func poll[T any](p *tab, script, wanted string, isDone func([]T) bool) []T {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		got := eval[[]T](p, script)
		if isDone(got) {
			return got
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("%s\n got %s\nwant %s", script, toJSON(got), wanted)
		}
	}
}

// await waits until a script gives these strings.
func (p *tab) await(script string, want ...string) {
	p.t.Helper()
	poll(p, script, toJSON(want), func(got []string) bool { return slices.Equal(got, want) })
}

// sees waits until the elements that match hold these texts, and no others match.
func (p *tab) sees(selector string, want ...string) {
	p.t.Helper()
	p.each(selector, "e.textContent", want...)
}

// each is sees for any expression of the element e.
func (p *tab) each(selector, expression string, want ...string) {
	p.t.Helper()
	p.await(fmt.Sprintf("[...document.querySelectorAll(%s)].map(e => String(%s))", toJSON(selector), expression), want...)
}

func (p *tab) is(expression, want string) {
	p.t.Helper()
	p.await("[String("+expression+")]", want)
}

// says waits for a verdict, and for the lines below it if any are given.
func (p *tab) says(verdict string, details ...string) {
	p.t.Helper()
	p.sees(".results[data-pending=false] .verdict h2", verdict)
	if len(details) > 0 {
		p.sees(".verdict p", details...)
	}
}

// holds checks the editor's text, which must fit in the window.
func (p *tab) holds(text string) {
	p.t.Helper()
	p.sees(".cm-line", strings.Split(text, "\n")...)
}

// selects checks the file on show in a folder, and the text that is selected in it.
func (p *tab) selects(path, text string) {
	p.t.Helper()
	p.sees(".path", path)
	p.is("getSelection()", text)
}

func (p *tab) settle() {
	p.t.Helper()
	p.each(".results", "e.dataset.pending", "false")
}

// middleScript gives the middle of an element, once that is still and nothing covers it.
const middleScript = `(async e => {
	e?.scrollIntoView({block: "nearest", inline: "nearest"});
	const middle = () => (box => [box.x + box.width / 2, box.y + box.height / 2].map(Math.round))(e.getBoundingClientRect());
	const before = e && middle();
	await new Promise(requestAnimationFrame);
	return e && String(before) === String(middle()) && e.contains(document.elementFromPoint(...before)) ? before : [];
})(%s)`

func (p *tab) clickOn(element string, times int) {
	p.t.Helper()
	at := poll(p, fmt.Sprintf(middleScript, element), "a place to click", func(got []int) bool { return len(got) == 2 })
	must(p.t, p.driver.click(at[0], at[1], times))
}

func (p *tab) click(selector string) {
	p.t.Helper()
	p.clickOn("document.querySelector("+toJSON(selector)+")", 1)
}

func button(name string) string {
	return `[...document.querySelectorAll("button")].find(e => [e.ariaLabel, e.textContent.trim()].includes(` + toJSON(name) + `))`
}

// press clicks the first button with this text or label.
func (p *tab) press(name string) {
	p.t.Helper()
	p.clickOn(button(name), 1)
}

// choose picks an option of a list.
func (p *tab) choose(selector, value string) {
	p.t.Helper()
	p.is(fmt.Sprintf("[...document.querySelector(%s)?.options ?? []].some(e => e.value === %s)", toJSON(selector), toJSON(value)), "true")
	eval[bool](p, `(e => (e.value = %s, e.dispatchEvent(new Event("change", {bubbles: true}))))(document.querySelector(%s))`, value, selector)
}

func (p *tab) keys(keys string) {
	p.t.Helper()
	must(p.t, p.driver.keys(keys))
}

func (p *tab) shortcut(letter string) {
	p.t.Helper()
	must(p.t, p.driver.shortcut(letter))
}

func (p *tab) resize(width, height int) {
	p.t.Helper()
	must(p.t, p.driver.resize(width, height))
}

func (p *tab) reload() {
	p.t.Helper()
	must(p.t, p.driver.navigate(p.base))
}

// openFiles answers the picker of "Open files".
func (p *tab) openFiles(paths ...string) {
	p.t.Helper()
	must(p.t, p.driver.pick("#pick-file", paths))
}

const copyScript = `{
	const fill = event => {
		event.clipboardData.setData("text/plain", %s);
		event.preventDefault();
		event.stopPropagation();
	};
	addEventListener("copy", fill, {capture: true, once: true});
	document.execCommand("copy");
}`

// pasteHere puts a text on the clipboard, and presses Ctrl+V wherever the focus is.
func (p *tab) pasteHere(text string) {
	p.t.Helper()
	if !eval[bool](p, copyScript, text) {
		p.t.Fatal("the browser refused to copy")
	}
	p.shortcut("v")
}

// paste replaces all that is open, and leaves the cursor at the text's end.
func (p *tab) paste(text string) {
	p.t.Helper()
	p.click("#clear")
	p.pasteHere(text)
}

// replaceWord types over the first place that has a word.
func (p *tab) replaceWord(word, with string) {
	p.t.Helper()
	p.click(".cm-line")
	p.shortcut("f")
	p.keys(word + kb.Enter + kb.Escape)
	p.is("getSelection()", word)
	p.keys(with)
}
