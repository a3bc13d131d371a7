package browser

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/handlers"
)

func TestPageWorksBehindAPrefix(t *testing.T) {
	base := serve(t, http.StripPrefix("/tools/vet", service(t, handlers.Config{}))) + "tools/vet/"
	p := open(t, base, "")
	p.says(refused)
	p.sees(".target", "Kubernetes 1.37")
	p.each(".masthead a", "e.href", base+"docs")
}

func get(handler http.Handler, path string, header ...string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	handler.ServeHTTP(response, request)
	return response
}

func TestPageIsUnder200KBCompressed(t *testing.T) {
	server := service(t, handlers.Config{})
	html := get(server, "/").Body.String()
	total, assets := len(html), regexp.MustCompile(`assets/[\w.]+`).FindAllString(html, -1)
	for _, asset := range assets {
		total += get(server, "/"+asset, "Accept-Encoding", "gzip").Body.Len()
	}
	t.Logf("%d bytes in the page and %s", total, assets)
	if len(assets) != 3 || total >= 200_000 {
		t.Errorf("want the page and 3 assets in under 200,000 bytes")
	}
}

func TestAssetsAreCompressedAndRevalidated(t *testing.T) {
	const path = "/assets/page.js"
	server := service(t, handlers.Config{})
	plain, zipped := get(server, path, "Accept-Encoding", "gzip;q=0"), get(server, path, "Accept-Encoding", "br, gzip")
	reader, err := gzip.NewReader(zipped.Body)
	must(t, err)
	unzipped, err := io.ReadAll(reader)
	must(t, err)
	if !bytes.Equal(unzipped, plain.Body.Bytes()) {
		t.Error("the two encodings hold different files")
	}
	etag := zipped.Header().Get("ETag")
	if got := get(server, path, "Accept-Encoding", "gzip", "If-None-Match", etag).Code; got != http.StatusNotModified {
		t.Errorf("the same encoding gave %d, want 304", got)
	}
	if got := get(server, path, "If-None-Match", etag).Code; got != http.StatusOK {
		t.Errorf("another encoding gave %d, want 200", got)
	}
}

func TestPolicyIsStrictAndItsNonceFresh(t *testing.T) {
	server := service(t, handlers.Config{})
	policy := func(path string) string { return get(server, path).Header().Get("Content-Security-Policy") }
	for _, path := range []string{"/", "/docs"} {
		if got := policy(path); !strings.HasPrefix(got, "default-src 'none'; script-src 'self'; connect-src 'self';") || strings.Contains(got, "unsafe") {
			t.Errorf("%s has the policy %q", path, got)
		}
	}
	if first, second := policy("/"), policy("/"); first == second {
		t.Errorf("two visits share the nonce in %q", first)
	}
}

func TestOtherPathsStayProblems(t *testing.T) {
	server := service(t, handlers.Config{})
	for _, path := range []string{"/index.html", "/assets/", "/assets/none.js", "/assets/..", "/assets/..%2findex.html", "/docs/none"} {
		if got := get(server, path); got.Code != http.StatusNotFound || got.Header().Get("Content-Type") != "application/problem+json" {
			t.Errorf("%s gave %d as %s", path, got.Code, got.Header().Get("Content-Type"))
		}
	}
}
