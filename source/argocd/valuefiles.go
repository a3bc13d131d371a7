package argocd

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// valueFile is an entry of valueFiles. Its view is nil if it is not at hand.
type valueFile struct {
	entry render.Field
	view  tree.View
	name  string
}

func (f valueFile) isGlob() bool { return strings.ContainsAny(f.name, "*?[") }

// addValueFiles follows getResolvedValueFiles: each file counts once, and one that is listed keeps its place whatever glob matches it.
func (s *source) addValueFiles(ctx context.Context, release *helm.Release, out *render.Output) {
	var files []valueFile
	listed, taken := map[string]bool{}, map[string]bool{}
	for entry := range s.setting("helm.valueFiles").Items() {
		view, name := s.locate(ctx, entry, out)
		if files = append(files, valueFile{entry, view, name}); view != nil {
			listed[view.NameOf(name)] = true
		}
	}
	mayLack := s.isOn("helm.ignoreMissingValueFiles")
	for _, f := range files {
		if f.view == nil {
			release.AddUnknownValues()
			continue
		}
		names := []string{f.name}
		if f.isGlob() {
			if names = f.matches(); len(names) == 0 && !mayLack {
				out.Fail(f.entry.Where(ctx), render.Errorf("no values file matches %s", f.entry.String("")))
			}
		}
		for _, name := range names {
			key := f.view.NameOf(name)
			if taken[key] || f.isGlob() && listed[key] || mayLack && !tree.Exists(f.view, name) {
				continue
			}
			taken[key] = true
			release.Values = append(release.Values, helm.ValuesFrom(ctx, s.Session, f.view, name, f.entry, out)...)
		}
	}
}

// matches lists a folder's own files before those of its subfolders, as doublestar does.
func (f valueFile) matches() []string {
	base, _ := doublestar.SplitPattern(f.name)
	names := slices.DeleteFunc(tree.Files(f.view, base, nil), func(name string) bool { return !doublestar.MatchUnvalidated(f.name, name) })
	slices.SortStableFunc(names, func(a, b string) int {
		return slices.Compare(strings.Split(path.Dir(a), "/"), strings.Split(path.Dir(b), "/"))
	})
	return names
}

// locate takes a path that is relative to the chart, to the repository, or to another source's $ref.
// It returns a nil view if the file's place is not at hand.
func (s *source) locate(ctx context.Context, entry render.Field, out *render.Output) (view tree.View, name string) {
	name = entry.String("")
	first, rest, _ := strings.Cut(name, "/")
	sources := Sources(s.Field)
	i := slices.IndexFunc(sources, func(other render.Field) bool { return "$"+other.String("ref") == first })
	if isRef(first) {
		name = rest
	}
	name = s.expand(name)
	switch {
	case strings.Contains(name, "://"):
		out.Skip(entry.Where(ctx), finding.Unsupported.Because("the file %s is not in a repository", remote.Redact(entry.String(""))))
		return nil, ""
	case i >= 0 && s.IsUnknown(sources[i].At("repoURL"), sources[i].At("targetRevision")), s.MayHavePlaceholders() && manifest.HasPlaceholder(name):
		out.Skip(entry.Where(ctx), finding.Placeholder.Because("the path of a file has placeholders that some other tool fills in"))
		return nil, ""
	case i >= 0:
		name = path.Join(".", name)
		return s.repository(ctx, sources[i], sources[i].String("targetRevision"), out, name, path.Dir(name)), name
	case isRef(first):
		if !s.isOn("helm.ignoreMissingValueFiles") {
			out.Fail(entry.Where(ctx), render.Errorf("no source of this Application has the ref %s", first[1:]))
		}
		return nil, ""
	case path.IsAbs(name):
		return s.view, path.Join(".", name)
	}
	return s.view, path.Join(s.folder, name)
}

// isRef tells the $name of a source from a variable of the build environment.
func isRef(first string) bool {
	return strings.HasPrefix(first, "$") && !strings.HasPrefix(first, "${") && !strings.HasPrefix(first, "$ARGOCD_")
}
