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

// receive does for each POST what comes before the work: the token, the parameters, room, and the body.
func (s *Server) receive(path string, do work) handler {
	return func(w http.ResponseWriter, r *http.Request) (err error) {
		if err := s.authorize(w, r); err != nil {
			return err
		}
		c := call{Request: r}
		if c.query, err = s.contract.query(path, r); err != nil {
			return err
		}
		w.(*exchange).wording = c.wording()
		room := ticket{server: s}
		defer room.release()
		body, err := s.readBody(r, &room)
		if err != nil {
			return err
		}
		w.(*exchange).received = len(body)
		if c.parts, err = splitBody(r, body, c.query.Get("filename")); err != nil {
			return err
		}
		if err := s.unpack(r.Context(), &c.parts, &room); err != nil {
			return err
		}
		if err := room.start(r.Context()); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(r.Context(), s.config.RequestTimeout)
		defer cancel()
		return do(room.untilWorkers(ctx), w, c)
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
		writeProblem(w, context.Cause(ctx))
		_ = http.NewResponseController(w).Flush() // the client may be gone
	})
	defer func() {
		if !stop() {
			<-answered
			err = context.Cause(ctx)
		}
	}()
	return work()
}
