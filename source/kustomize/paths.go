package kustomize

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// locate returns the path in the view of what an entry names, or notes why it cannot be read.
func (p *Plan) locate(ctx context.Context, l *layer, name string, field render.Field) (at string, isDir, ok bool) {
	at, err := path.Join(l.folder, name), tree.ErrOutside
	if !path.IsAbs(name) {
		isDir, err = l.view.IsDir(at)
	}
	switch {
	case err == nil:
		return at, isDir, true
	case errors.Is(err, fs.ErrNotExist) && (manifest.HasPlaceholder(name) || strings.ContainsAny(name, "<$")):
		p.planned.Skip(field.Where(ctx), scaffold)
	case errors.Is(err, fs.ErrNotExist):
		beside, _ := l.view.List(path.Dir(at)) // the folder may be missing too
		p.fail(ctx, l, field, render.Errorf("%s does not exist", name).WithHint("%s", suggest.DidYouMean(path.Base(at), beside)))
	default:
		p.fail(ctx, l, field, render.Errorf("cannot read %s: %v", name, err))
	}
	return "", false, false
}

// load reads a file that Kustomize will ask for. It returns nil, and notes why, if it cannot be had.
func (p *Plan) load(ctx context.Context, l *layer, name string, field render.Field) *tree.File {
	file := p.open(ctx, l, name, field)
	if file != nil {
		l.loads[path.Join(l.folder, name)] = file
	}
	return file
}

func (p *Plan) open(ctx context.Context, l *layer, name string, field render.Field) *tree.File {
	if isURL(name) {
		p.lacksChanges = true
		p.planned.Skip(field.Where(ctx), finding.Unsupported.Because("%s is remote, and only resources and components can be pulled", remote.Redact(name)))
		return nil
	}
	at, _, ok := p.locate(ctx, l, name, field)
	if !ok {
		return nil
	}
	file, err := l.view.Open(at)
	if err != nil {
		p.fail(ctx, l, field, render.Errorf("cannot read %s: %v", name, err))
		return nil
	}
	p.planned.Inputs = append(p.planned.Inputs, file)
	if p.rootOnly && !tree.Within(at, l.folder) {
		p.fail(ctx, l, field, render.Errorf("%s lies outside the kustomization's folder, and Argo CD does not load such files by default", name).
			WithHint("Move the file into this folder, or give its own folder a kustomization and list that."))
		return nil
	}
	return file
}

// isURL follows Kustomize's IsRemoteFile.
func isURL(name string) bool {
	address, err := url.Parse(name)
	return err == nil && (address.Scheme == "http" || address.Scheme == "https")
}
