package upload

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"mime"
	"mime/multipart"
	"net/textproto"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/tree"
)

// Form makes a gzipped multipart body of a request. It has the checker render the request's trees,
// to learn which of their files a check needs, and sends no others.
func Form(ctx context.Context, checker *policy.Checker, r policy.Request) (body []byte, contentType string, err error) {
	trees := map[string]*tree.Tree{File: r.Tree, Context: r.ContextTree, Previous: r.PreviousTree}
	layout := Layout{Trees: map[string]tree.Layout{}, Settings: r.Settings}
	if r.Base != nil {
		trees[BaseContext], layout.Renames = r.Base.ContextTree, map[string]string{}
	}
	var recordings recordings
	for part, t := range trees {
		if t != nil {
			recordings = append(recordings, record(part, t))
		}
	}
	var unused map[*tree.File]bool
	if len(recordings) > 0 {
		if unused, err = checker.Survey(ctx, r); err != nil {
			return nil, "", err
		}
	}

	f := newForm()
	top := recordings.top()
	for _, recorded := range recordings {
		layout.Trees[recorded.part] = recorded.layoutBelow(top)
		packed, err := recorded.pack(top, unused)
		f.err = errors.Join(f.err, err)
		f.add(recorded.part, "tree.tar", packed)
	}
	f.addFiles(File, r.Files)
	f.addFiles(Context, r.Context)
	f.addFiles(Previous, r.Previous)
	f.addFiles(Values, r.Release.Values)
	if r.Base != nil {
		f.addFiles(BaseValues, r.Base.Values)
		for old, now := range r.Base.Renames {
			if r.PreviousTree != nil && r.PreviousTree.Covers(old) {
				layout.Renames[tree.Below(old, top)] = tree.Below(now, top)
			}
		}
	}
	if len(recordings) > 0 {
		text, _ := json.Marshal(layout) // it holds only text
		f.add(LayoutPart, "layout.json", text)
	}
	err = errors.Join(f.err, f.parts.Close(), f.zipper.Close())
	return f.packed.Bytes(), f.parts.FormDataContentType(), err
}

type form struct {
	packed bytes.Buffer
	zipper *gzip.Writer
	parts  *multipart.Writer
	err    error
}

func newForm() *form {
	f := &form{}
	f.zipper, _ = gzip.NewWriterLevel(&f.packed, gzip.BestSpeed) // the level is a valid one
	f.parts = multipart.NewWriter(f.zipper)
	return f
}

func (f *form) add(field, name string, content []byte) {
	// This escapes every name, line breaks included, which CreateFormFile does not undo.
	disposition := mime.FormatMediaType("form-data", map[string]string{"name": field, "filename": name})
	part, err := f.parts.CreatePart(textproto.MIMEHeader{"Content-Disposition": {disposition}})
	if err == nil {
		_, err = part.Write(content)
	}
	f.err = errors.Join(f.err, err)
}

func (f *form) addFiles(field string, files []manifest.Source) {
	for _, file := range files {
		if file.Skip != "" {
			f.add(Skipped, file.Name, []byte(file.Skip))
		} else {
			f.add(field, file.Name, file.Text)
		}
	}
}
