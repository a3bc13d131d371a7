package handlers

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/upload"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/archive"
)

// part is one file of a body, and the form field that it came in.
type part struct {
	field, name string
	data        []byte
	// files is set on an archive, once it has been unpacked.
	files *archive.FS
}

type parts struct {
	all       []part
	multipart bool
}

// splitBody takes a body that is not multipart as one file, whatever its Content-Type.
func splitBody(r *http.Request, body []byte, filename string) (parts, error) {
	contentType := r.Header.Get("Content-Type")
	if !strings.HasPrefix(strings.ToLower(contentType), "multipart/") {
		return parts{all: []part{{field: upload.File, name: cmp.Or(filename, "body"), data: body}}}, nil
	}
	_, parameters, _ := mime.ParseMediaType(contentType) // the reader refuses an empty boundary
	boundary := parameters["boundary"]
	found := parts{multipart: true}
	for reader := multipart.NewReader(bytes.NewReader(body), boundary); ; {
		next, err := reader.NextPart()
		// The reader takes some bodies that are cut off as whole.
		if err == io.EOF && bytes.Contains(body, []byte("--"+boundary+"--")) { //nolint:errorlint // a wrapped EOF is a body that was cut short
			return found, nil
		} else if err == io.EOF { //nolint:errorlint // as above
			return found, refuse(http.StatusBadRequest, "the multipart body is cut off: it lacks its closing boundary")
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
		if len(name) > upload.LongestName {
			return found, refuse(http.StatusBadRequest, "a part's name is longer than %d bytes", upload.LongestName)
		}
		found.all = append(found.all, part{field: next.FormName(), name: name, data: data})
	}
}

// allow refuses a part of any other name.
func (p parts) allow(fields ...string) error {
	for _, part := range p.all {
		isOfLayout := (part.field == upload.BaseContext || part.field == upload.BaseValues) && p.has(upload.LayoutPart)
		if !slices.Contains(fields, part.field) && !isOfLayout {
			return refuse(http.StatusBadRequest, "a part is named %q; this endpoint takes %s", part.field, strings.Join(fields, ", "))
		}
	}
	return nil
}

func (p parts) has(fields ...string) bool {
	return slices.ContainsFunc(p.all, func(part part) bool { return slices.Contains(fields, part.field) })
}

// sources returns the files that came in some fields, less the archives.
func (p parts) sources(fields ...string) (files []manifest.Source) {
	for _, part := range p.all {
		switch {
		case !slices.Contains(fields, part.field) || part.files != nil:
		case part.field == upload.Skipped:
			files = append(files, manifest.Source{Name: part.name, Skip: cmp.Or(string(part.data), "left out by the caller")})
		default:
			files = append(files, manifest.NewSource(part.name, part.data))
		}
	}
	return files
}
