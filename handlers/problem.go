package handlers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/go-chi/chi/v5"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/report"
	"github.com/kubevet/kubevet/internal/wording"
	"github.com/kubevet/kubevet/policy"
)

// statusClientGone is logged for a request whose client left. Nobody receives it.
const statusClientGone = 499

// problem is an error whose words are meant for the client.
type problem struct {
	status int
	detail string
}

func (p *problem) Error() string { return p.detail }

func refuse(status int, format string, args ...any) error {
	return &problem{status, fmt.Sprintf(format, args...)}
}

// handler returns its error, so that one place turns errors into responses.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h(w, r); err != nil {
		writeProblem(w, err)
	}
}

func writeProblem(w http.ResponseWriter, err error) {
	exchange := w.(*exchange)
	p, known := errors.AsType[*problem](err)
	switch input, isInput := errors.AsType[*policy.InputError](err); {
	case exchange.status != 0:
		exchange.cause = err // the response has begun
		return
	case known:
	case isInput && input.TooLarge:
		p = &problem{http.StatusRequestEntityTooLarge, wording.Error(exchange.wording, err)}
	case isInput:
		p = &problem{http.StatusBadRequest, wording.Error(exchange.wording, err)}
	case errors.Is(err, context.DeadlineExceeded):
		p = &problem{http.StatusServiceUnavailable, "the check ran out of time; send less at once"}
	case errors.Is(err, context.Canceled):
		p = &problem{statusClientGone, "the client went away"}
	default:
		p, exchange.cause = &problem{http.StatusInternalServerError, "internal error"}, err
	}
	if p.status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	// With its length stated, the answer is whole even while the handler is still at work.
	var body bytes.Buffer
	_ = report.WriteJSON(&body, api.Problem{Title: http.StatusText(p.status), Status: p.status, Detail: p.detail, RequestID: exchange.id})
	w.Header().Set("Content-Type", "application/problem+json")
	w.Header().Set("Content-Length", strconv.Itoa(body.Len()))
	w.WriteHeader(p.status)
	_, _ = body.WriteTo(w) // the client may be gone
}

func writeJSON(w http.ResponseWriter, status int, value any) error {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	return report.WriteJSON(w, value)
}

func notFound(http.ResponseWriter, *http.Request) error {
	return refuse(http.StatusNotFound, "there is no such endpoint; /openapi.yaml lists them")
}

func wrongMethod(router *chi.Mux) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		allowed := "GET, HEAD"
		if router.Match(chi.NewRouteContext(), http.MethodPost, r.URL.Path) {
			allowed = http.MethodPost
		}
		w.Header().Set("Allow", allowed)
		return refuse(http.StatusMethodNotAllowed, "this endpoint takes %s", allowed)
	}
}
