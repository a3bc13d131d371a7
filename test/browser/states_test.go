package browser

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/kubevet/kubevet/handlers"
)

func receive[T any](t *testing.T, from <-chan T, what string) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatal("waited in vain for " + what)
	}
	return value
}

func TestASlowAnswerNeverOverwritesANewerOne(t *testing.T) {
	held, dropped := make(chan bool, 1), make(chan bool, 1)
	p := open(t, serve(t, intercept(service(t, handlers.Config{}), func(_ http.ResponseWriter, r *http.Request, body string) bool {
		if strings.Contains(body, "slow") {
			held <- true
			<-r.Context().Done()
			dropped <- true
		}
		return false
	})), "")
	p.paste(validPod + "slow: true\n")
	receive(t, held, "the slow request")
	p.each(".results", "e.dataset.pending", "true")
	eval[bool](p, `{
		const verdict = document.querySelector(".verdict h2");
		window.verdicts = [];
		new MutationObserver(() => verdicts.push(verdict.textContent)).observe(verdict, {subtree: true, characterData: true, childList: true});
		true;
	}`)
	p.paste(validPod)
	receive(t, dropped, "the page to give up the slow request")
	p.says(accepted)
	// The abort must not show as a failure either.
	p.await("verdicts.filter(v => !['Nothing to check yet', 'Checking…'].includes(v))", accepted)
}

func TestBusyIsRetriedByItself(t *testing.T) {
	var busy atomic.Bool
	busy.Store(true)
	p := open(t, serve(t, intercept(service(t, handlers.Config{}), func(w http.ResponseWriter, _ *http.Request, _ string) bool {
		if !busy.Load() {
			return false
		}
		w.Header().Set("Retry-After", "1")
		http.Error(w, `{"detail": "no room"}`, http.StatusServiceUnavailable)
		return true
	})), "")
	p.says("The server is busy")
	p.sees(".verdict p", "No room.")
	busy.Store(false)
	p.says(refused)
}

func TestTooLarge(t *testing.T) {
	p := open(t, serve(t, service(t, handlers.Config{MaxBodyBytes: 1000})), "")
	p.sees(".target", "Kubernetes 1.37")
	p.paste("a: " + strings.Repeat("é", 500))
	p.says("Too large for this server")
	p.sees(".verdict p", "It is 1,003 bytes, and the limit is 1,000.")
}

func TestTokenIsAskedForAndNotKept(t *testing.T) {
	p := open(t, serve(t, service(t, handlers.Config{Token: "s3cret"})), "")
	p.says("This server needs a token")
	p.click("#token")
	p.keys("wrong" + kb.Enter)
	p.says("The server refused that token")
	p.keys("s3cret" + kb.Enter)
	p.says(refused)
	p.sees(".verdict:focus h2", refused)
	p.keepsNothing()
	p.reload()
	p.says("This server needs a token")
}

// outage is a service that can be made to fail in some way, and to work again.
type outage struct{ atomic.Bool }

func (o *outage) open(t *testing.T, fail func(w http.ResponseWriter, r *http.Request)) *tab {
	t.Helper()
	p := open(t, serve(t, intercept(service(t, handlers.Config{}), func(w http.ResponseWriter, r *http.Request, _ string) bool {
		isDown := o.Load()
		if isDown {
			fail(w, r)
		}
		return isDown
	})), "")
	p.paste(validPod)
	p.says(accepted)
	return p
}

func hangUp(w http.ResponseWriter, _ *http.Request) {
	if connection, _, err := http.NewResponseController(w).Hijack(); err == nil {
		_ = connection.Close()
	}
}

func freeze(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// takeClock holds back the page's waits of a second or more, until the test lets them pass.
func (p *tab) takeClock() {
	p.t.Helper()
	eval[bool](p, `{
		const [set, clear] = [setTimeout, clearTimeout];
		window.held = new Map();
		window.setTimeout = (run, delay) => {
			if (!(delay >= 1000)) return set(run, delay);
			const id = set(() => {});
			held.set(id, {run, delay});
			return id;
		};
		window.clearTimeout = id => (held.delete(id), clear(id));
		true;
	}`)
}

// pass ends each wait that is no longer than a time.
func (p *tab) pass(d time.Duration) {
	p.t.Helper()
	eval[bool](p, "[...held].forEach(([id, {run, delay}]) => delay <= %s && held.delete(id) && run()), true", d.Milliseconds())
}

func TestAFrozenServerLeavesNoVerdictStanding(t *testing.T) {
	for name, change := range map[string]func(p *tab){
		"a paste":   func(p *tab) { p.pasteHere("broken: [") },
		"a key":     func(p *tab) { p.keys("[") },
		"a setting": func(p *tab) { p.choose("#version", "1.34") },
	} {
		t.Run(name, func(t *testing.T) {
			var frozen outage
			p := frozen.open(t, freeze)
			p.takeClock()
			frozen.Store(true)
			change(p)
			p.sees(".verdict h2", "Checking…")
			p.each(".badge", "getComputedStyle(e).visibility", "hidden")
			p.pass(5 * time.Second)
			p.sees(".verdict h2, .verdict button", "The server has not answered yet", "Try again")
			p.sees(".card")
			p.pass(time.Minute)
			p.says("The server does not answer")

			frozen.Store(false)
			p.pass(10 * time.Second)
			p.each(".verdict h2", "e.textContent.includes(' would ')", "true")
		})
	}
}

func TestThePageRecoversFromALongOutageByItself(t *testing.T) {
	var down outage
	p := down.open(t, hangUp)
	p.takeClock()
	down.Store(true)
	p.pasteHere("# more")
	p.says("Cannot reach the server")
	p.sees(".card")
	for range 20 {
		p.is("[...held.values()].filter(({delay}) => delay <= 10000).length", "1")
		p.pass(10 * time.Second)
	}
	p.is("[...held.values()].filter(({delay}) => delay <= 10000).length", "1")
	down.Store(false)
	p.pass(10 * time.Second)
	p.says(accepted)
	p.sees(".target", "Kubernetes 1.37")
}

func TestTryAgainAsksAtOnceAndKeepsTheFocus(t *testing.T) {
	var down outage
	p := down.open(t, hangUp)
	p.takeClock()
	down.Store(true)
	p.pasteHere("# more")
	p.says("Cannot reach the server")
	down.Store(false)
	p.press("Try again")
	p.sees(".verdict:focus h2", accepted)
}

func TestA200ThatIsNoReportIsNoVerdict(t *testing.T) {
	var broken outage
	var answer atomic.Value
	p := broken.open(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, answer.Load().(string)) })
	for _, body := range []string{"<html>Log in</html>", "", "null", "{}", "[]", `{"kubernetesVersion": "1.37", "summary": {}, "results": [null]}`} {
		answer.Store(body)
		broken.Store(true)
		for _, view := range []string{"Sanitize", "Validate"} {
			p.press(view)
			p.says("The answer is not a report", "It was HTTP 200. A proxy or a login page may be in the way.")
		}
	}
	broken.Store(false)
	p.says(accepted)
}
