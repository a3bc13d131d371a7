package argocd

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// fromGit follows the git generator, by directories or else by files.
func (s *set) fromGit(ctx context.Context, git render.Field) (all []parameters) {
	rules := slices.Collect(git.At("directories").Items())
	byFile := len(rules) == 0
	if byFile {
		rules = slices.Collect(git.At("files").Items())
	}
	if s.IsUnknown(git.At("repoURL"), git.At("revision")) || s.IsUnknown(rules...) {
		s.out.Skip(git.OnItsKey().Where(ctx), finding.Placeholder.Because("its generator has placeholders that some other tool fills in"))
		return nil
	}
	var bases, taken []string
	for _, rule := range rules {
		base, _ := doublestar.SplitPattern(path.Clean(rule.String("path")))
		bases, taken = append(bases, base), append(taken, base, rule.String("path"))
	}
	view := s.repository(ctx, git, git.String("revision"), s.out, taken...)
	if view == nil {
		return nil
	}
	for _, name := range s.choose(view, bases, rules, byFile) {
		folder, file, generated := name, "", []parameters{{values: map[string]any{}}}
		if byFile {
			folder, file, generated = path.Dir(name), path.Base(name), s.fromFile(ctx, view, name, git)
		}
		for _, p := range generated {
			s.addPath(p.values, git.String("pathParamPrefix"), folder, file)
			all = append(all, p)
		}
	}
	return s.withValues(ctx, all, git.At("values"))
}

// choose lists, in order, the files or folders below the bases that some rule takes and none excludes.
func (s *set) choose(view tree.View, bases []string, rules []render.Field, byFile bool) (chosen []string) {
	slices.Sort(bases)
	for _, base := range slices.Compact(bases) {
		tree.Files(view, path.Join(".", base), func(name string, isDir bool) bool {
			isHidden := !byFile && strings.Contains("/"+name, "/.")
			if isDir != byFile && !isHidden && s.isChosen(name, rules, byFile) {
				chosen = append(chosen, name)
			}
			return isHidden
		})
	}
	slices.Sort(chosen)
	return slices.Compact(chosen)
}

func (s *set) isChosen(name string, rules []render.Field, isFile bool) (chosen bool) {
	for _, rule := range rules {
		glob := rule.String("path")
		isMatch, _ := path.Match(glob, name) // a malformed one matches nothing
		switch glob = path.Join(".", glob); {
		case isFile && s.Settings.NewFileGlobbing:
			isMatch = doublestar.MatchUnvalidated(glob, name)
		case isFile:
			// By default it is a pathspec of git.
			isMatch = matches(glob, name) || tree.Within(name, glob)
		}
		if isMatch && rule.Is("exclude") {
			return false
		}
		chosen = chosen || isMatch
	}
	return chosen
}

func (s *set) fromFile(ctx context.Context, view tree.View, name string, git render.Field) (all []parameters) {
	file, err := view.Open(name)
	if err != nil {
		s.out.Fail(git.At("files").Where(ctx), render.Errorf("cannot read %s: %v", view.NameOf(name), err))
		return nil
	}
	// To read the file of a chart or a kustomization is not to deploy it.
	if !kustomize.IsFileName(name) && path.Base(name) != helm.ChartFile {
		s.out.Inputs = append(s.out.Inputs, file)
	}
	documents := s.Session.Documents(file)
	if len(documents) == 0 {
		return []parameters{{values: map[string]any{}}}
	}
	if at, f, broken := documents[0].SyntaxError(ctx, false); broken {
		s.out.Fail(at, f)
		return nil
	}
	top := documents[0].Top()
	if !top.Node.Is(manifest.List) {
		return []parameters{s.parametersOf(top)}
	}
	for item := range top.Items() {
		all = append(all, s.parametersOf(item))
	}
	return all
}

func (s *set) addPath(values map[string]any, prefix, folder, file string) {
	facts := map[string]any{"basename": path.Base(folder), "basenameNormalized": normalize(path.Base(folder))}
	if file != "" {
		facts["filename"], facts["filenameNormalized"] = file, normalize(file)
	}
	segments := strings.Split(folder, "/")
	if s.isGo() {
		facts["path"], facts["segments"] = folder, segments
		if prefix == "" {
			values["path"] = facts
		} else {
			values[prefix] = map[string]any{"path": facts}
		}
		return
	}
	name := strings.TrimPrefix(prefix+".path", ".")
	values[name] = folder
	maps.Copy(values, flatten(name+".", facts))
	for i, segment := range segments {
		values[fmt.Sprintf("%s[%d]", name, i)] = segment
	}
}

// withValues adds a generator's own values, which may use the others.
func (s *set) withValues(ctx context.Context, all []parameters, field render.Field) []parameters {
	if field.Value().Len() == 0 {
		return all
	}
	documents := s.fill(ctx, field, all, asValues)
	for i, filled := range documents {
		own := s.parametersOf(filled.Top())
		all[i].generatorValues = own.written
		if s.isGo() {
			all[i].values["values"] = own.values
		} else {
			maps.Copy(all[i].values, flatten("values.", own.values))
		}
	}
	return all[:len(documents)]
}
