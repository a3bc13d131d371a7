package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/kubevet/kubevet/handlers"
)

// patience only ends a test that has already failed.
const patience = 30 * time.Second

// tab is one visit. It fails its test on a console error, and on a request outside the service's URL.
type tab struct {
	t    testing.TB
	ctx  context.Context
	base string

	mu       sync.Mutex
	problems []string
}

// Chromium itself logs each response that is not a success, and 422 is how the service says "not valid".
// Tests provoke the rest on purpose. A 404 or a blocked resource is still a problem.
var provoked = regexp.MustCompile(`status of (400|401|413|422|503) |ERR_EMPTY_RESPONSE|ERR_CONNECTION_RESET`)

// visit opens the page of a default service, and waits for its first answer.
func visit(t testing.TB) *tab {
	t.Helper()
	p := open(t, serve(t, service(t, handlers.Config{})), "")
	p.settle()
	return p
}

func open(t testing.TB, base, path string) *tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(needChromium(t))
	p := &tab{t: t, ctx: ctx, base: base}
	t.Cleanup(func() {
		cancel()
		p.mu.Lock()
		defer p.mu.Unlock()
		for _, problem := range p.problems {
			t.Error(problem)
		}
	})
	must(t, chromedp.Listen(ctx, p.watch))
	command(p, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	p.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(base+path))
	return p
}

func (p *tab) watch(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		p.problems = append(p.problems, "exception: "+toJSON(e.ExceptionDetails))
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" {
			p.problems = append(p.problems, "console.error: "+toJSON(e.Args))
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" && (e.Entry.Source != "network" || !provoked.MatchString(e.Entry.Text)) {
			p.problems = append(p.problems, "console: "+e.Entry.Text+" "+e.Entry.URL)
		}
	case *network.EventRequestWillBeSent:
		if url := strings.TrimPrefix(e.Request.URL, "blob:"); !strings.HasPrefix(url, p.base) && !strings.HasPrefix(url, "data:") {
			p.problems = append(p.problems, "a request left the service: "+url)
		}
	}
}

func toJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	must(p.t, chromedp.Do(ctx, actions...))
}

func command[P, R any](p *tab, method cdp.Command[P, R], parameters P) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, method, parameters)
	must(p.t, err)
}

// eval runs a script, with each %s replaced by an argument as JSON.
func eval[T any](p *tab, script string, arguments ...any) T {
	p.t.Helper()
	for i, argument := range arguments {
		arguments[i] = toJSON(argument)
	}
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](fmt.Sprintf(script, arguments...), chromedp.EvalAwaitPromise))
	must(p.t, err)
	return value
}

// await waits until a script gives these strings.
func (p *tab) await(script string, want ...string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		got := eval[[]string](p, "eval(%s)", script)
		if slices.Equal(got, want) {
			return
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("%s\n got %q\nwant %q", script, got, want)
		}
	}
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

func (p *tab) says(verdict string) {
	p.t.Helper()
	p.sees(".verdict [role=status] h2", verdict)
	p.settle()
}

// holds checks the editor's text, which must fit in the window.
func (p *tab) holds(text string) {
	p.t.Helper()
	p.sees(".cm-line", strings.Split(text, "\n")...)
}

func (p *tab) settle() {
	p.t.Helper()
	p.each(".results", "e.dataset.pending", "false")
}

func (p *tab) click(selector string) {
	p.t.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// press clicks the button with this text.
func (p *tab) press(text string) {
	p.t.Helper()
	p.do(chromedp.Click(chromedp.Search(fmt.Sprintf("//button[normalize-space()=%q]", text))))
}

func (p *tab) keys(keys string, modifiers ...chromedp.Modifier) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// shortcut is Ctrl and a key, or Cmd and the key on a Mac.
func (p *tab) shortcut(key string) {
	p.t.Helper()
	eval[bool](p, `{
		const mac = /Mac/.test(navigator.platform);
		document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: %s, ctrlKey: !mac, metaKey: mac, bubbles: true}));
	}`, key)
}

const pasteScript = `{
	const clipboardData = new DataTransfer();
	clipboardData.setData("text/plain", %s);
	document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
}`

// paste replaces the editor's text, and leaves the cursor at its end.
func (p *tab) paste(text string) {
	p.t.Helper()
	p.click("#clear")
	eval[bool](p, pasteScript, text)
}

// copied presses a button and returns what it put on the clipboard.
func (p *tab) copied(button, notice string) string {
	p.t.Helper()
	for _, permission := range []string{"clipboard-read", "clipboard-write"} {
		_, err := chromedp.CallBrowser(p.ctx, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
			Permission: &cdpbrowser.PermissionDescriptor{Name: permission}, Setting: "granted",
		})
		must(p.t, err)
	}
	p.press(button)
	p.sees(".notice p", notice)
	return eval[string](p, "navigator.clipboard.readText()")
}
