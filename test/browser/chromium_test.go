package browser

import (
	"context"
	"os"
	"regexp"
	goruntime "runtime"
	"strings"
	"sync"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var sharedChromium struct {
	sync.Once
	ctx context.Context
	err error
}

func startChromium(path string) (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// Chromium will not start as root with its sandbox.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	atEnd = append(atEnd, cancel, release)
	return ctx, chromedp.Do(ctx)
}

// chromiumTab drives Chromium by its DevTools protocol.
type chromiumTab struct{ ctx context.Context }

func chromium(t testing.TB, seen *watcher) driver {
	t.Helper()
	path := program(t, "CHROMIUM", "chromium", "chromium-browser", "google-chrome")
	sharedChromium.Do(func() { sharedChromium.ctx, sharedChromium.err = startChromium(path) })
	must(t, sharedChromium.err)

	ctx, cancel := chromedp.NewContext(sharedChromium.ctx)
	t.Cleanup(cancel)
	must(t, chromedp.Listen(ctx, func(event any) { reportChromiumEvent(ctx, event, seen) }))
	_, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	must(t, err)
	return chromiumTab{ctx}
}

// Chromium itself logs each response that is not a success, and 422 is how the service says "not valid".
// Tests provoke the rest on purpose. A 404 or a blocked resource is still a problem.
var provoked = regexp.MustCompile(`status of (400|401|413|422|503) |ERR_EMPTY_RESPONSE|ERR_CONNECTION_RESET`)

func reportChromiumEvent(ctx context.Context, event any, seen *watcher) {
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		seen.problem("exception: " + toJSON(e.ExceptionDetails))
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" {
			seen.problem("console.error: " + toJSON(e.Args))
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" && (e.Entry.Source != "network" || !provoked.MatchString(e.Entry.Text)) {
			seen.problem("console: " + e.Entry.Text + " " + e.Entry.URL)
		}
	case *network.EventRequestWillBeSent:
		seen.request(e.Request.URL)
	case *page.EventJavascriptDialogOpening:
		seen.dialogs.Add(1)
		// A listener must not wait for a call.
		go func() {
			_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		}()
	}
}

func (c chromiumTab) do(action chromedp.Action[chromedp.Void]) error {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	return chromedp.Do(ctx, action)
}

func (c chromiumTab) navigate(url string) error { return c.do(chromedp.Navigate(url)) }
func (c chromiumTab) keys(keys string) error    { return c.do(chromedp.KeyEvent(keys)) }

func (c chromiumTab) resize(width, height int) error {
	return c.do(chromedp.EmulateViewport(int64(width), int64(height)))
}

func (c chromiumTab) evaluate(script string) (any, error) {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	byUser := func(p *runtime.EvaluateParams) { p.UserGesture = new(true) }
	return chromedp.Run(ctx, chromedp.Evaluate[any](script, chromedp.EvalAwaitPromise, byUser))
}

func (c chromiumTab) click(x, y, times int) error {
	for count := 1; count <= times; count++ {
		if err := c.do(chromedp.MouseClickXY(float64(x), float64(y), chromedp.ClickCount(count))); err != nil {
			return err
		}
	}
	return nil
}

func (c chromiumTab) shortcut(letter string) error {
	const control, command = 2, 4
	capital := strings.ToUpper(letter)
	key := input.DispatchKeyEventParams{Key: letter, Code: "Key" + capital, WindowsVirtualKeyCode: int64(capital[0]), Modifiers: control}
	if goruntime.GOOS == "darwin" {
		// There, the system's menu turns the key into a command.
		key.Modifiers, key.Commands = command, map[string][]string{"v": {"paste"}}[letter]
	}
	for _, key.Type = range []input.DispatchKeyEventType{"rawKeyDown", "keyUp"} {
		if _, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, key); err != nil {
			return err
		}
	}
	return nil
}

func (c chromiumTab) pick(selector string, paths []string) error {
	return c.do(chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}

// The rest of this file is what only Chromium can be told to do.

func command[P, R any](p *tab, method cdp.Command[P, R], parameters P) {
	p.t.Helper()
	_, err := chromedp.Call(p.driver.(chromiumTab).ctx, method, parameters)
	must(p.t, err)
}

func browserCommand[P, R any](p *tab, method cdp.Command[P, R], parameters P) {
	p.t.Helper()
	_, err := chromedp.CallBrowser(p.driver.(chromiumTab).ctx, method, parameters)
	must(p.t, err)
}

// drop drags files and folders from the disk onto the page.
func (p *tab) drop(paths ...string) {
	p.t.Helper()
	data := &input.DragData{Items: []*input.DragDataItem{}, DragOperationsMask: 1, Files: paths}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		command(p, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 200, Y: 250, Data: data})
	}
}

// copied presses a button and returns what it put on the clipboard.
func (p *tab) copied(button, notice string) string {
	p.t.Helper()
	for _, permission := range []string{"clipboard-read", "clipboard-write"} {
		browserCommand(p, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
			Permission: &cdpbrowser.PermissionDescriptor{Name: permission}, Setting: "granted",
		})
	}
	p.press(button)
	p.sees(".notice p", notice)
	return eval[string](p, "navigator.clipboard.readText()")
}

// downloaded presses a button and returns the file that it gives.
func (p *tab) downloaded(button, name string) string {
	p.t.Helper()
	folder := p.t.TempDir()
	browserCommand(p, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	p.press(button)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if data, _ := os.ReadFile(folder + "/" + name); len(data) > 0 {
			return string(data)
		}
	}
	p.t.Fatalf("%s was not downloaded", name)
	return ""
}
