package browser

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/kubevet/kubevet/handlers"
	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/reference"
)

func (p *tab) keepsNothing() {
	p.t.Helper()
	p.is("location.href", p.base)
	got := eval[string](p, `(async () => JSON.stringify(
		[localStorage, sessionStorage, document.cookie, history.state, await indexedDB.databases(), await caches.keys()]))()`)
	if want := `[{},{},"",null,[],[]]`; got != want {
		p.t.Errorf("storage holds %s, want %s", got, want)
	}
}

func TestMarkupStaysTextInEveryView(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>`
	p := visit(t)
	p.openFiles(file(t, markup, strings.ReplaceAll(`apiVersion: v1
kind: Pod
metadata: {name: "@", resourceVersion: "1"}
spec:
  containers: [{name: "@", image: nginx}]
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  resourcePolicy:
    containerPolicies: [{containerName: "@", minAllowed: {cpu: 1}}]
`, "@", markup)))
	p.sees(".files .tab", markup)
	for _, view := range []struct{ tab, selector string }{
		{"Validate", ".name"}, {"Validate", ".message"}, {"QoS", "tbody th"}, {"VPA", ".range h4"}, {"Sanitize", ".diff del"}, {"Sanitize", ".changes .field"},
	} {
		p.press(view.tab)
		p.is("[...document.querySelectorAll('"+view.selector+"')].some(e => e.textContent.includes('"+markup+"'))", "true")
		p.sees("main img[src=x]")
	}
	p.press("Validate")
	p.settle()
	p.click(".finding .jump")
	p.keys(kb.F8)
	p.is("document.querySelector('.cm-tooltip')?.textContent.includes('"+markup+"')", "true")
	p.sees("main img[src=x]")
	p.keepsNothing()
}

// Each form has a new boundary, and only the page asks for hints that name its controls.
var mayDiffer = regexp.MustCompile(`next-file-\d+|[?&]wording=page`)

func TestCopiedCurlSendsTheSameRequest(t *testing.T) {
	reference.Tool(t, "curl")
	const text = validPod + "# it's \"$HOME\" `pwd` $(pwd) !! \\n \\c %s 100% é🚀\t\x1b[201~ \u0085 --next-file\nEOF"
	var last atomic.Value
	p := open(t, serve(t, intercept(service(t, handlers.Config{Token: "s3cret"}), func(_ http.ResponseWriter, r *http.Request, body string) bool {
		request := strings.Join([]string{r.RequestURI, r.Header.Get("Authorization"), r.Header.Get("Content-Type"), body}, "\n")
		last.Store(mayDiffer.ReplaceAllString(request, ""))
		return false
	})), "")
	run := func() string {
		t.Helper()
		command := p.copied("Copy as curl", "Copied the command. It reads $KUBEVET_TOKEN.")
		if strings.Contains(command, "s3cret") || strings.ContainsAny(command, "\x1b\t\r\u0085") {
			t.Errorf("the command holds the token or a control character: %q", command)
		}
		last.Store("")
		shell := exec.CommandContext(t.Context(), "sh", "-c", command)
		shell.Env = append(shell.Environ(), "KUBEVET_TOKEN=s3cret", "no_proxy=*")
		if output, _ := shell.CombinedOutput(); !strings.Contains(string(output), `"results"`) {
			t.Errorf("the command gave no report: %s", output)
		}
		return last.Load().(string)
	}
	p.click("#token")
	p.keys("s3cret" + kb.Enter)
	p.click("input[value=baseline]")
	p.paste(text)
	p.sees(".card h3 .position", "line 1")
	p.settle()
	want := "/validate?podSecurity=baseline&filename=manifest.yaml\nBearer s3cret\napplication/yaml\n" + text
	if fromPage := last.Load(); fromPage != want {
		t.Errorf("the page sent %q, want %q", fromPage, want)
	}
	if got := run(); got != want {
		t.Errorf("curl sent %q, want %q", got, want)
	}

	p.openFiles(file(t, `it's "$x".yaml`, validPod))
	p.sees(".card h3 .position", "manifest.yaml:1", `it's "$x".yaml:1`)
	p.settle()
	p.sees(".notice p")
	if fromPage, got := last.Load(), run(); got != fromPage {
		t.Errorf("curl sent %q, and the page %q", got, fromPage)
	}
}

func TestCopiedCurlSendsAFolderFromTheDisk(t *testing.T) {
	reference.Tool(t, "curl")
	reference.Tool(t, "tar")
	parent := product.Folder(t, within("it's", overlays)...)
	p := visit(t)
	p.drop(filepath.Join(parent, "it's"))
	p.sees(".unit-name", "it's/dev", "it's/prod")
	shell := exec.CommandContext(t.Context(), "sh", "-c", p.copied("Copy as curl", "Copied the command. Run it beside it's."))
	shell.Dir, shell.Env = parent, append(shell.Environ(), "no_proxy=*")
	if output := product.Run(t, shell).Stdout; !strings.Contains(output, `"unit": "it's/prod"`) {
		t.Errorf("the command gave no report on the folder: %s", output)
	}
}

func TestCopyWorksWithoutTheClipboardAPI(t *testing.T) {
	p := visit(t)
	eval[bool](p, "navigator.clipboard.writeText = undefined, true")
	p.paste("a: b")
	want := "printf %b 'a: b' | curl -sS --fail-with-body --data-binary @- \\\n  -H 'Content-Type: application/yaml' \\\n  '" + p.base + "validate?filename=manifest.yaml'"
	if got := p.copied("Copy as curl", "Copied the command."); got != want {
		t.Errorf("copied %q, want %q", got, want)
	}
}
