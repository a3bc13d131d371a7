package browser

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/rs/zerolog"

	"github.com/kubevet/kubevet/handlers"
	"github.com/kubevet/kubevet/policy"
)

// atEnd stops the browsers, which all tests share.
var atEnd []func()

func TestMain(m *testing.M) {
	code := m.Run()
	for _, stop := range atEnd {
		stop()
	}
	os.Exit(code)
}

// program finds the program that a variable names, or else the first of some on PATH.
// Without one it skips the test, or fails it when CI_REQUIRE_TOOLS is set.
func program(t testing.TB, variable string, names ...string) string {
	t.Helper()
	if os.Getenv("WITHOUT_TOOLS") != "" {
		t.Skipf("this test needs %s, and WITHOUT_TOOLS is set", names[0])
	}
	if named := os.Getenv(variable); named != "" {
		path, err := exec.LookPath(named)
		must(t, err)
		return path
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	stop := t.Skipf
	if os.Getenv("CI_REQUIRE_TOOLS") != "" {
		stop = t.Fatalf
	}
	stop("this test needs %s: put it on PATH, or name it in the variable %s", strings.Join(names, " or "), variable)
	return ""
}

var checker = sync.OnceValues(func() (*policy.Checker, error) {
	return policy.New(policy.Config{})
})

func service(t testing.TB, config handlers.Config) http.Handler {
	t.Helper()
	c, err := checker()
	must(t, err)
	config.Log = zerolog.Nop()
	return handlers.New(c, config)
}

// serve gives each test a port of its own, and so its own origin and storage.
func serve(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + "/"
}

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

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func toJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
