// Package hosts starts Helm repositories, OCI registries and git servers on loopback, for tests that pull.
// A test calls Home first, so that it reads none of the user's settings.
package hosts

import (
	"encoding/pem"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// Server is an HTTP server that records its requests, and can be told to misbehave. It ends with the test.
//
// The methods that take a part act on each request whose path contains it.
// The one that was called last sees a request first.
type Server struct {
	URL  string // such as http://127.0.0.1:4321
	Host string // such as 127.0.0.1:4321

	server   *httptest.Server
	mu       sync.Mutex
	handler  http.Handler
	requests []Request
}

// Request is what a Server was asked.
type Request struct {
	Path   string
	Header http.Header
}

// Serve starts a plain HTTP server.
func Serve(t testing.TB, handler http.Handler) *Server {
	return serve(t, handler, (*httptest.Server).Start)
}

// ServeTLS starts an HTTPS server, and returns the certificate that a client must trust, as PEM.
func ServeTLS(t testing.TB, handler http.Handler) (*Server, string) {
	s := serve(t, handler, (*httptest.Server).StartTLS)
	return s, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.server.Certificate().Raw}))
}

// Files starts a server that has each text under its name.
func Files(t testing.TB, files map[string]string) *Server {
	return Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, ok := files[strings.TrimPrefix(r.URL.Path, "/")]
		if !ok {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, text)
	}))
}

func serve(t testing.TB, handler http.Handler, start func(*httptest.Server)) *Server {
	s := &Server{handler: handler}
	s.server = httptest.NewUnstartedServer(s)
	s.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	start(s.server)
	t.Cleanup(s.Close)
	s.URL = s.server.URL
	s.Host = s.server.Listener.Addr().String()
	return s
}

// ServeHTTP lets a second server stand for the same content.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, Request{Path: r.URL.Path, Header: r.Header.Clone()})
	handler := s.handler
	s.mu.Unlock()
	handler.ServeHTTP(w, r)
}

// Close stops the server before the test ends.
func (s *Server) Close() {
	s.server.Close()
}

// Requests returns the requests so far whose path contains part.
func (s *Server) Requests(part string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return !strings.Contains(r.Path, part) })
}

// Intercept hands requests to handle, which may pass them on to next.
func (s *Server) Intercept(part string, handle func(w http.ResponseWriter, r *http.Request, next http.Handler)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := s.handler
	s.handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, part) {
			handle(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// RequireLogin refuses every request that lacks this user and password.
func (s *Server) RequireLogin(user, password string) {
	s.Intercept("", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		gotUser, gotPassword, _ := r.BasicAuth()
		if gotUser != user || gotPassword != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Redirect sends requests to the same path under another server's URL.
func (s *Server) Redirect(part, url string) {
	s.Intercept(part, func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Redirect(w, r, url+r.URL.RequestURI(), http.StatusFound)
	})
}

// Fail answers with a status, so many times.
func (s *Server) Fail(part string, times, status int) {
	isDue := countdown(times)
	s.Intercept(part, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if isDue() {
			w.WriteHeader(status)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Cut drops the connection in the middle of the answer, so many times.
func (s *Server) Cut(part string, times int) {
	isDue := countdown(times)
	s.Intercept(part, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !isDue() {
			next.ServeHTTP(w, r)
			return
		}
		body := startAnswer(w, r, next)
		_, _ = w.Write(body[:len(body)/2])
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	})
}

// Corrupt changes one byte of each answer, so that its digest is wrong. The byte is the tenth from the end.
func (s *Server) Corrupt(part string) {
	s.Intercept(part, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		body := startAnswer(w, r, next)
		if len(body) >= 10 {
			body[len(body)-10] ^= 1
		}
		_, _ = w.Write(body)
	})
}

// startAnswer writes the header of a handler's answer, and returns the body that it announces.
func startAnswer(w http.ResponseWriter, r *http.Request, handler http.Handler) []byte {
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, r)
	maps.Copy(w.Header(), answer.Header())
	w.Header().Set("Content-Length", strconv.Itoa(answer.Body.Len()))
	w.WriteHeader(answer.Code)
	return answer.Body.Bytes()
}

// countdown returns a function that is true for its first calls.
func countdown(times int) func() bool {
	var mu sync.Mutex
	return func() bool {
		mu.Lock()
		defer mu.Unlock()
		times--
		return times >= 0
	}
}
