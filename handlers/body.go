package handlers

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/manifest"
)

func (s *Server) tooLarge() error {
	return refuse(http.StatusRequestEntityTooLarge, "the body is larger than %d bytes (--max-body-bytes)", s.config.MaxBodyBytes)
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
		return refuse(http.StatusRequestTimeout, "the body did not arrive in time (--request-timeout)")
	} else if err != nil {
		return refuse(http.StatusBadRequest, "the body cannot be read: %v", err)
	}
	return nil
}

// part is one file of a body, and the form field that it came in.
type part struct {
	field string
	manifest.Source
}

type parts struct {
	all       []part
	multipart bool
}

// splitBody takes a body that is not multipart as one file, whatever its Content-Type.
func splitBody(r *http.Request, body []byte, filename string) (parts, error) {
	contentType := r.Header.Get("Content-Type")
	if !strings.HasPrefix(strings.ToLower(contentType), "multipart/") {
		return parts{all: []part{{"file", manifest.NewSource(cmp.Or(filename, "body"), body)}}}, nil
	}
	_, parameters, _ := mime.ParseMediaType(contentType) // the reader refuses an empty boundary
	found := parts{multipart: true}
	for reader := multipart.NewReader(bytes.NewReader(body), parameters["boundary"]); ; {
		next, err := reader.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a body that was cut short
			return found, nil
		}
		var data []byte
		if err == nil {
			data, err = io.ReadAll(next)
		}
		if err != nil {
			return found, refuse(http.StatusBadRequest, "the multipart body is malformed: %v", err)
		}
		// Part.FileName would drop the folders.
		_, disposition, _ := mime.ParseMediaType(next.Header.Get("Content-Disposition"))
		name := cmp.Or(disposition["filename"], next.FormName())
		if len(name) > longestName {
			return found, refuse(http.StatusBadRequest, "a part's name is longer than %d bytes", longestName)
		}
		file := manifest.NewSource(name, data)
		if file.Origin = manifest.Origin(slices.Index(manifest.OriginNames, next.Header.Get(manifest.OriginHeader))); file.Origin < 0 {
			return found, refuse(http.StatusBadRequest, "a part's %s is none of %s", manifest.OriginHeader, strings.Join(manifest.OriginNames[1:], ", "))
		}
		found.all = append(found.all, part{next.FormName(), file})
	}
}

// longestName keeps a report, which repeats the name for each object, in proportion to the body.
const longestName = 1024

// sorted returns the files to check, which came in the field main, and the files in the other named fields.
func (p parts) sorted(main string, others ...string) (files []manifest.Source, aside map[string][]manifest.Source, err error) {
	for _, part := range p.all {
		switch {
		case slices.Contains(others, part.field):
			if aside == nil {
				aside = map[string][]manifest.Source{}
			}
			aside[part.field] = append(aside[part.field], part.Source)
		case part.field == "skipped":
			files = append(files, manifest.Source{Name: part.Name, Skip: cmp.Or(string(part.Text), "left out by the caller")})
		case part.field == main:
			files = append(files, part.Source)
		default:
			return nil, nil, refuse(http.StatusBadRequest, "a part is named %q; this endpoint takes %s", part.field, strings.Join(append([]string{main}, others...), ", "))
		}
	}
	return files, aside, nil
}
