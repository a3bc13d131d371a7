package handlers

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/rs/zerolog"

	"github.com/kubevet/kubevet/api"
)

const requestIDHeader = "X-Request-Id"

// exchange is a response, and what the access line tells of it.
type exchange struct {
	http.ResponseWriter
	id             string
	status         int
	received, sent int
	cause          error
	wording        api.Wording
}

func (e *exchange) WriteHeader(status int) {
	e.status = status
	e.ResponseWriter.WriteHeader(status)
}

func (e *exchange) Write(data []byte) (int, error) {
	e.status, e.sent = cmp.Or(e.status, http.StatusOK), e.sent+len(data)
	return e.ResponseWriter.Write(data)
}

func (e *exchange) Unwrap() http.ResponseWriter { return e.ResponseWriter }

// observe writes one line and counts for each request. A line has no body, query or header in it.
func (s *Server) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		started, e := time.Now(), &exchange{ResponseWriter: w, id: requestID(r)}
		w.Header().Set(requestIDHeader, e.id)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if s.draining.Load() {
			w.Header().Set("Connection", "close")
		}
		defer func() {
			if problem := recover(); problem != nil {
				writeProblem(e, fmt.Errorf("panic with a %T at %s", problem, debug.Stack()))
			}
			route, elapsed := cmp.Or(chi.RouteContext(r.Context()).RoutePattern(), "other"), time.Since(started)
			e.status = cmp.Or(e.status, http.StatusOK)
			s.metrics.countRequest(route, e.status, elapsed)
			s.config.Log.WithLevel(levelOf(route, e.status)).Str("id", e.id).Str("method", r.Method).Str("route", route).Int("status", e.status).
				Int("received", e.received).Int("sent", e.sent).Dur("ms", elapsed).Str("remote", r.RemoteAddr).Err(e.cause).Msg("request")
		}()
		next.ServeHTTP(e, r)
	})
}

func levelOf(route string, status int) zerolog.Level {
	switch {
	case status == http.StatusInternalServerError:
		return zerolog.ErrorLevel
	case route == "/healthz" || route == "/readyz" || route == "/metrics":
		return zerolog.DebugLevel
	}
	return zerolog.InfoLevel
}

// requestID keeps a proxy's id if it is plain.
func requestID(r *http.Request) string {
	const longest, plain = 64, "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_."
	if id := r.Header.Get(requestIDHeader); id != "" && len(id) <= longest && strings.Trim(id, plain) == "" {
		return id
	}
	return fmt.Sprintf("%016x", rand.Uint64())
}
