package browser

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/kubevet/kubevet/handlers"
)

// intercept shows each POST to a function, which reports whether it has dealt with it.
func intercept(next http.Handler, dealt func(w http.ResponseWriter, r *http.Request, body string) bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if r.Method != http.MethodPost || !dealt(w, r, string(body)) {
			next.ServeHTTP(w, r)
		}
	})
}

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
	p.await("verdicts.filter(v => v !== 'Nothing to check yet')", accepted)
}

func TestEmpty(t *testing.T) {
	p := visit(t)
	p.paste("# only a comment\n---\n")
	p.says("Nothing to check yet")
	p.sees(".card, .cm-lintRange")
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

func TestUnreachableCanBeRetried(t *testing.T) {
	var down atomic.Bool
	p := open(t, serve(t, intercept(service(t, handlers.Config{}), func(w http.ResponseWriter, _ *http.Request, _ string) bool {
		if !down.Load() {
			return false
		}
		connection, _, _ := http.NewResponseController(w).Hijack()
		return connection.Close() == nil
	})), "")
	p.says(refused)
	down.Store(true)
	p.paste(validPod)
	p.says("Cannot reach the server")
	p.sees(".card")
	p.sees(".verdict button", "Try again")
	down.Store(false)
	// The page's own retry may have come first.
	eval[bool](p, `document.querySelector(".verdict button")?.click(), true`)
	p.says(accepted)
	p.sees(".target", "Kubernetes 1.37")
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
	p.keepsNothing()
	p.do(chromedp.Reload())
	p.says("This server needs a token")
}
