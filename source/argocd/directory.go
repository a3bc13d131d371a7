package argocd

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// addDirectory takes a folder's manifests as they stand. It follows findManifests.
func (s *source) addDirectory(ctx context.Context) {
	out := &s.unit.Output
	for _, name := range tree.Files(s.view, s.folder, func(_ string, isDir bool) bool { return isDir && !s.isOn("directory.recurse") }) {
		if !s.takes(name) {
			continue
		}
		file, err := s.view.Open(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			// Argo CD passes over a broken link.
		case err != nil:
			out.Fail(s.written.At("path").Where(ctx), render.Errorf("cannot read %s: %v", s.view.NameOf(name), err))
		case bytes.Contains(file.Text, []byte("+argocd:skip-file-rendering")):
			out.Inputs = append(out.Inputs, file)
		case path.Ext(name) == ".jsonnet":
			out.Skip(render.AtLine(file, 1).Editable(ctx, finding.Base, s.written.At("path")), finding.Unsupported.Because("Jsonnet is not rendered"))
		case kustomize.IsFileName(name) && bytes.Contains(file.Text, []byte("kustomize.config.k8s.io/")):
			f := render.Errorf("as a plain directory, the source would apply %s as an object, which no cluster serves", file.Name)
			out.Fail(s.setting("directory").OnItsKey().Where(ctx), f.WithHint("Remove the directory settings so that Kustomize builds the folder, or exclude the file."))
		case manifest.MayHoldObjects(file.Text) && !kustomize.IsFileName(name):
			out.Inputs, out.Documents = append(out.Inputs, file), append(out.Documents, s.Session.Documents(file)...)
		}
	}
}

func (s *source) takes(name string) bool {
	include, exclude, relative := s.text("directory.include"), s.text("directory.exclude"), tree.Below(name, s.folder)
	hasExtension := slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, path.Ext(name)) || s.isOn("directory.disableExtensionFilter")
	return hasExtension && path.Base(name) != tree.SettingsFile && (include == "" || matches(include, relative)) && (exclude == "" || !matches(exclude, relative))
}

// matches lets a star cross folders.
func matches(glob, name string) bool {
	flat := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	return doublestar.MatchUnvalidated(flat(glob), flat(name))
}
