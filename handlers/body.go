package handlers

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
)

func (s *Server) tooLarge() error {
	return refuse(http.StatusRequestEntityTooLarge, "the body is larger than this server's limit of %d bytes", s.config.MaxBodyBytes)
}

// readBody reserves room before it reads. A body of unknown size moves up through the lanes as it grows.
func (s *Server) readBody(r *http.Request, room *ticket) ([]byte, error) {
	if r.ContentLength > s.config.MaxBodyBytes {
		return nil, s.tooLarge()
	}
	encoding := strings.ToLower(r.Header.Get("Content-Encoding"))
	if !slices.Contains([]string{"", "identity", "gzip", "x-gzip"}, encoding) {
		return nil, refuse(http.StatusUnsupportedMediaType, "the only Content-Encoding that this server reads is gzip")
	}
	zipped := strings.HasSuffix(encoding, "gzip")
	if r.ContentLength >= 0 && !zipped {
		if err := room.reserve(r.Context(), r.ContentLength); err != nil {
			return nil, err
		}
		body := make([]byte, r.ContentLength)
		_, err := io.ReadFull(r.Body, body)
		return body, s.readProblem(err)
	}
	var body bytes.Buffer
	var stream io.Reader
	for _, l := range s.lanes {
		if err := room.reserve(r.Context(), l.largest); err != nil {
			return nil, err
		}
		if stream == nil {
			var err error
			if stream = http.MaxBytesReader(nil, r.Body, s.config.MaxBodyBytes); zipped {
				if stream, err = gzip.NewReader(stream); err != nil {
					return nil, s.readProblem(err)
				}
			}
		}
		if _, err := body.ReadFrom(io.LimitReader(stream, l.largest+1-int64(body.Len()))); err != nil || int64(body.Len()) <= l.largest {
			return body.Bytes(), s.readProblem(err)
		}
		if l.largest == s.config.MaxBodyBytes {
			break
		}
	}
	return nil, s.tooLarge()
}

func (s *Server) readProblem(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return s.tooLarge()
	} else if errors.Is(err, os.ErrDeadlineExceeded) {
		return refuse(http.StatusRequestTimeout, "the body did not arrive in time")
	} else if err != nil {
		return refuse(http.StatusBadRequest, "the body cannot be read: %v", err)
	}
	return nil
}
