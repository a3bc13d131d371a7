package browser

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/gorilla/websocket"
)

type object = map[string]any

// bidi is a session of WebDriver BiDi, which Firefox speaks with no driver program between.
// It serves one tab at a time, and hands on the events that it meets while it waits for a reply.
type bidi struct {
	socket  *websocket.Conn
	lastID  int
	onEvent func(method string, parameters json.RawMessage)
}

func (b *bidi) call(method string, parameters object, result any) error {
	b.lastID++
	if err := b.socket.WriteJSON(object{"id": b.lastID, "method": method, "params": parameters}); err != nil {
		return err
	}
	// The first call waits for Firefox to start.
	if err := b.socket.SetReadDeadline(time.Now().Add(4 * patience)); err != nil {
		return err
	}
	for {
		var reply struct {
			Type, Method, Message string
			Params, Result        json.RawMessage
		}
		switch err := b.socket.ReadJSON(&reply); {
		case err != nil:
			return fmt.Errorf("%s: %w", method, err)
		case reply.Type == "event":
			b.onEvent(reply.Method, reply.Params)
		case reply.Type == "error":
			return fmt.Errorf("%s: %s", method, reply.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(reply.Result, result)
		}
	}
}

var sharedFirefox struct {
	sync.Once
	session *bidi
	err     error
}

// With no names to look up, Firefox cannot call its maker's services. The tests use addresses.
const firefoxSettings = `user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
`

func startFirefox(path string) (*bidi, error) {
	profile, err := os.MkdirTemp("", "firefox")
	if err == nil {
		err = os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o600)
	}
	if err != nil {
		return nil, err
	}
	process := exec.Command(path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	process.Env = append(process.Environ(), "HOME="+profile)
	output, err := process.StderrPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return nil, err
	}
	atEnd = append(atEnd, func() {
		_ = process.Process.Kill() // it may have ended
		_ = process.Wait()
		_ = os.RemoveAll(profile)
	})

	for lines := bufio.NewScanner(output); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return connect(address)
		}
	}
	return nil, errors.New("the Firefox process ended before it listened")
}

func connect(address string) (*bidi, error) {
	socket, _, err := new(websocket.Dialer).Dial(address+"/session", nil) //nolint:bodyclose // the socket owns it
	if err != nil {
		return nil, err
	}
	session := &bidi{socket: socket, onEvent: func(string, json.RawMessage) {}}
	if err := session.call("session.new", object{"capabilities": object{}}, nil); err != nil {
		return nil, err
	}
	return session, session.call("session.subscribe", object{"events": []string{"log.entryAdded", "network.beforeRequestSent"}}, nil)
}

type firefoxTab struct {
	*bidi
	context string
}

func firefox(t testing.TB, seen *watcher) driver {
	t.Helper()
	path := program(t, "FIREFOX", "firefox-esr", "firefox")
	sharedFirefox.Do(func() { sharedFirefox.session, sharedFirefox.err = startFirefox(path) })
	must(t, sharedFirefox.err)

	var created struct{ Context string }
	must(t, sharedFirefox.session.call("browsingContext.create", object{"type": "tab"}, &created))
	f := firefoxTab{sharedFirefox.session, created.Context}
	f.onEvent = func(_ string, parameters json.RawMessage) { f.report(parameters, seen) }
	t.Cleanup(func() { must(t, f.call("browsingContext.close", object{"context": f.context}, nil)) })

	// Firefox's log leaves out what the content security policy blocks.
	const logBlocked = `() => addEventListener("securitypolicyviolation", e => console.error("blocked by " + e.violatedDirective))`
	must(t, f.call("script.addPreloadScript", object{"functionDeclaration": logBlocked, "contexts": []string{f.context}}, nil))
	return f
}

func (f firefoxTab) report(parameters json.RawMessage, seen *watcher) {
	var event struct {
		Context, Level, Text string
		Request              struct{ URL string }
	}
	_ = json.Unmarshal(parameters, &event) // Firefox sends JSON
	if event.Level == "error" {
		seen.problem("console: " + event.Text)
	}
	if event.Request.URL != "" && event.Context == f.context {
		seen.request(event.Request.URL)
	}
}

func (f firefoxTab) navigate(url string) error {
	return f.call("browsingContext.navigate", object{"context": f.context, "url": url, "wait": "complete"}, nil)
}

func (f firefoxTab) resize(width, height int) error {
	return f.call("browsingContext.setViewport", object{"context": f.context, "viewport": object{"width": width, "height": height}}, nil)
}

// remoteValue is a script's value as BiDi writes it.
type remoteValue struct {
	Type, SharedID string
	Value          json.RawMessage
}

// plain gives what JSON would for a number, a string, a boolean, and lists of those.
func (v remoteValue) plain() any {
	var items []remoteValue
	if v.Type != "array" || json.Unmarshal(v.Value, &items) != nil {
		return v.Value
	}
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item.plain()
	}
	return values
}

func (f firefoxTab) run(script string) (remoteValue, error) {
	var reply struct {
		Result           remoteValue
		ExceptionDetails *struct{ Text string }
	}
	parameters := object{"expression": script, "target": object{"context": f.context}, "awaitPromise": true, "userActivation": true}
	err := f.call("script.evaluate", parameters, &reply)
	if reply.ExceptionDetails != nil {
		err = errors.New(reply.ExceptionDetails.Text)
	}
	return reply.Result, err
}

func (f firefoxTab) evaluate(script string) (any, error) {
	value, err := f.run(script)
	return value.plain(), err
}

func (f firefoxTab) perform(device string, actions ...object) error {
	return f.call("input.performActions", object{"context": f.context, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f firefoxTab) click(x, y, times int) error {
	actions := []object{{"type": "pointerMove", "x": x, "y": y}}
	for range times {
		actions = append(actions, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
	}
	if err := f.perform("pointer", actions...); err != nil {
		return err
	}
	// Or the next click at this spot would count as a further one of these.
	return f.call("input.releaseActions", object{"context": f.context}, nil)
}

func down(key string) object { return object{"type": "keyDown", "value": key} }
func up(key string) object   { return object{"type": "keyUp", "value": key} }

// webDriverKeys are the codes of the keys that have no character.
var webDriverKeys = strings.NewReplacer(kb.Backspace, "\ue003", kb.Tab, "\ue004", kb.Enter, "\ue007", kb.Escape, "\ue00c")

func (f firefoxTab) keys(keys string) error {
	var actions []object
	for _, key := range webDriverKeys.Replace(keys) {
		actions = append(actions, down(string(key)), up(string(key)))
	}
	return f.perform("key", actions...)
}

func (f firefoxTab) shortcut(letter string) error {
	const control, command = "\ue009", "\ue03d"
	modifier := control
	if runtime.GOOS == "darwin" {
		modifier = command
	}
	return f.perform("key", down(modifier), down(letter), up(letter), up(modifier))
}

func (f firefoxTab) pick(selector string, paths []string) error {
	element, err := f.run("document.querySelector(" + toJSON(selector) + ")")
	if err != nil {
		return err
	}
	return f.call("input.setFiles", object{"context": f.context, "element": object{"sharedId": element.SharedID}, "files": paths}, nil)
}
