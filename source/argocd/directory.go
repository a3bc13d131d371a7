package argocd

import (
	"bytes"
	"context"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// addDirectory takes a folder's manifests as they stand.
func (a *application) addDirectory(ctx context.Context, source render.Field, view tree.View, folder string) {
	settings, out := source.At("directory"), &a.unit.Output
	include, exclude := settings.String("include"), settings.String("exclude")
	for _, name := range tree.Files(view, folder, func(_ string, isDir bool) bool { return isDir && !settings.Is("recurse") }) {
		relative, isJsonnet := tree.Below(name, folder), path.Ext(name) == ".jsonnet"
		isWanted := (include == "" || matches(include, relative)) && (exclude == "" || !matches(exclude, relative))
		if !isWanted || !isJsonnet && (!tree.MayBeManifest(name) || path.Base(name) == tree.SettingsFile) {
			continue
		}
		file, err := view.Open(name)
		if err != nil {
			out.Fail(source.At("path").Where(ctx), render.Errorf("cannot read %s: %v", view.NameOf(name), err))
			continue
		}
		out.Inputs = append(out.Inputs, file)
		switch {
		case isJsonnet:
			out.Skip(render.AtLine(file, 1), finding.Unsupported.Because("Jsonnet is not rendered"))
		case manifest.MayHoldObjects(file.Text) && !bytes.Contains(file.Text, []byte("+argocd:skip-file-rendering")):
			out.Documents = append(out.Documents, a.Session.Documents(file)...)
		}
	}
}

// matches lets a star cross folders, as Argo CD's globs do here.
func matches(glob, name string) bool {
	flat := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	return doublestar.MatchUnvalidated(flat(glob), flat(name))
}
