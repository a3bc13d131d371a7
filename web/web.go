// Package web serves the built page and API reference. `npm run build` writes them to dist.
package web

import (
	"bytes"
	"crypto/rand"
	"embed"
	"net/http"
	"strconv"
)

//go:embed dist
var dist embed.FS

const (
	basePolicy = "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; style-src 'self'"
	// Swagger UI renders the contract's Markdown as HTML, so only the page can forbid that outright.
	noMarkupFromText = "; require-trusted-types-for 'script'; trusted-types 'none'"
)

// Page serves the editor. Its links are relative, so its URL must end in a slash.
func Page(w http.ResponseWriter, _ *http.Request) {
	// CodeMirror writes a style element. A nonce lets that one in, and no other.
	nonce := rand.Text()
	serveHTML(w, bytes.Replace(mustRead("index.html"), []byte("{{nonce}}"), []byte(nonce), 1), basePolicy+" 'nonce-"+nonce+"'"+noMarkupFromText)
}

// Docs serves the API reference, at a URL beside the page's assets folder.
func Docs(w http.ResponseWriter, _ *http.Request) {
	serveHTML(w, mustRead("docs.html"), basePolicy)
}

func serveHTML(w http.ResponseWriter, html []byte, policy string) {
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Length", strconv.Itoa(len(html)))
	header.Set("Content-Security-Policy", policy)
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "private, no-cache")
	_, _ = w.Write(html) // the client is gone
}

func mustRead(name string) []byte {
	data, err := dist.ReadFile("dist/" + name)
	if err != nil {
		panic(err) // it is embedded
	}
	return data
}
