package handlers

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
)

// call is a POST that has been let in.
type call struct {
	*http.Request
	query url.Values
	parts parts
}

type work func(ctx context.Context, w http.ResponseWriter, c call) error

// admit does for each POST what comes before the work: the token, the parameters, room, and the body.
func (s *Server) admit(path string, do work) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if err := s.authorize(w, r); err != nil {
			return err
		}
		query, err := s.contract.query(path, r)
		if err != nil {
			return err
		}
		if asked := query.Get("kubernetesVersion"); asked != "" && !s.checker.Targets(asked) {
			return refuse(http.StatusBadRequest, "this server judges by Kubernetes %s, not %q; run one server for each version", s.checker.KubernetesVersion(), asked)
		}
		room := ticket{server: s}
		defer room.release()
		body, err := s.readBody(r, &room)
		if err != nil {
			return err
		}
		w.(*exchange).received = len(body)
		if err := room.start(r.Context()); err != nil {
			return err
		}
		parts, err := splitBody(r, body, query.Get("filename"))
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(r.Context(), s.config.RequestTimeout)
		defer cancel()
		return do(ctx, w, call{r, query, parts})
	}
}

func (s *Server) authorize(w http.ResponseWriter, r *http.Request) error {
	if s.config.Token == "" {
		return nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.config.Token))
	if subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer") {
		return nil
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	return refuse(http.StatusUnauthorized, "this server needs its token, as Authorization: Bearer TOKEN")
}

// inTime answers at the deadline even if the work is inside Kubernetes' code, which cannot be
// stopped. The request keeps its room until the work has ended.
func inTime[T any](ctx context.Context, w http.ResponseWriter, work func() (T, error)) (result T, err error) {
	answered := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(answered)
		w.Header().Set("Connection", "close")
		writeProblem(w, ctx.Err())
		_ = http.NewResponseController(w).Flush() // the client may be gone
	})
	defer func() {
		if !stop() {
			<-answered
			err = ctx.Err()
		}
	}()
	return work()
}
