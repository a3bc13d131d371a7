package server

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
)

const emptyReport = `{"kubernetesVersion": "1.37", "passed": true, "results": []}`

var request = policy.Request{Files: []manifest.Source{manifest.NewSource("a.yaml", []byte("kind: Pod\n"))}, Options: policy.Options{Namespace: "shop"}}

func serve(t *testing.T, handler http.HandlerFunc) Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Client{URL: server.URL, Token: "right"}
}

func TestOnlyAPassingFailureIsTriedAgain(t *testing.T) {
	for status, isPassing := range map[int]bool{429: true, 502: true, 503: true, 504: true, 400: false, 500: false} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			t.Parallel()
			calls := 0
			client := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				if calls++; calls == 1 {
					w.WriteHeader(status)
				}
				_, _ = io.WriteString(w, emptyReport)
			})
			if _, err := client.Check(t.Context(), request); (err == nil) != isPassing {
				t.Errorf("got %v after %d calls", err, calls)
			}
		})
	}
}

func TestARedirectKeepsTheWholeRequest(t *testing.T) {
	for _, status := range []int{301, 302, 307, 308} {
		client := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/validate" {
				http.Redirect(w, r, "/moved", status)
				return
			}
			body, _ := io.ReadAll(r.Body)
			if r.Method != http.MethodPost || len(body) == 0 || r.URL.Query().Get("namespace") != "shop" || r.Header.Get("Content-Encoding") != "gzip" {
				t.Errorf("after a %d, got %s %s with %d bytes", status, r.Method, r.URL, len(body))
			}
			_, _ = io.WriteString(w, emptyReport)
		})
		if _, err := client.Check(t.Context(), request); err != nil {
			t.Errorf("after a %d: %v", status, err)
		}
	}
}

func TestTheFilesAreNotSentOnToAnotherHost(t *testing.T) {
	first := httptest.NewRequest(http.MethodPost, "https://kubevet.example/validate", nil)
	for _, target := range []string{"https://other.example/validate", "http://kubevet.example/validate"} {
		if err := keepPost(httptest.NewRequest(http.MethodGet, target, nil), []*http.Request{first}); err == nil || !strings.Contains(err.Error(), "redirects to") {
			t.Errorf("%s gives %v", target, err)
		}
	}
}
