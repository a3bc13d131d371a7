package flux

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kubevet/kubevet/source/archive"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// generated is the files of an ExternalArtifact.
type generated struct {
	tree.Composed
	// merged has, for a path, the files that are merged into it in order. They are kept apart, so that each value keeps its line.
	merged map[string][]*tree.File
}

// mergedInto returns, for each path of a view, the files that its generator merges into it.
func mergedInto(view tree.View) map[string][]*tree.File {
	if made, ok := view.(*generated); ok {
		return made.merged
	}
	return nil
}

// copying is one of a generator's copy rules. It follows applyCopyOperation of source-watcher.
type copying struct {
	made     *generated
	view     tree.View
	rule     render.Field
	from, to string
}

func (c copying) run() error {
	if strings.ContainsAny(c.from, "*?[]") {
		return c.copyMatches()
	}
	from, to := path.Clean(c.from), inArtifact(c.to)
	isDir, err := c.view.IsDir(from)
	toIsDir, _ := c.made.IsDir(to)
	switch {
	case err != nil:
		return err
	case !isDir && c.isExcluded(from, "."):
		return nil
	case c.extracts():
		return c.extract(from)
	case isDir || toIsDir || strings.HasSuffix(c.to, "/"):
		to = path.Join(to, path.Base(from))
	}
	return c.copy(from, to, from)
}

func (c copying) extracts() bool { return c.rule.String("strategy") == "Extract" }

func (c copying) copyMatches() error {
	base, _ := doublestar.SplitPattern(c.from)
	matches := glob(c.view, c.from)
	if c.extracts() {
		matches = slices.DeleteFunc(tree.Files(c.view, base, nil), func(name string) bool { return !doublestar.MatchUnvalidated(c.from, name) })
	}
	matches = slices.DeleteFunc(matches, func(name string) bool { return c.isExcluded(name, base) })
	if len(matches) == 0 {
		return errors.New("no file matches")
	}
	for _, match := range matches {
		// Only a pattern that ends in /** drops its folder. Any other keeps the whole path.
		to := match
		if folder, isContents := strings.CutSuffix(c.from, "/**"); isContents {
			to = strings.TrimPrefix(match, folder+"/")
		}
		var err error
		switch {
		case !c.extracts():
			err = c.copy(match, path.Join(inArtifact(c.to), to), base)
		case strings.HasSuffix(match, ".tgz") || strings.HasSuffix(match, ".tar.gz"):
			err = c.extract(match)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// copy takes a file or a folder. Excludes are also tried on the path below base.
func (c copying) copy(from, to, base string) error {
	if isDir, _ := c.view.IsDir(from); isDir {
		for _, name := range tree.Files(c.view, from, func(name string, _ bool) bool { return c.isExcluded(name, base) }) {
			c.overwrite(path.Join(to, tree.Below(name, from)), c.view, name)
		}
		return nil
	}
	if c.rule.String("strategy") != "Merge" || !tree.Exists(c.made, to) {
		c.overwrite(to, c.view, from)
		return nil
	}
	file, err := c.view.Open(from)
	if err == nil {
		c.made.merged[to] = append(c.made.merged[to], file)
	}
	return err
}

func (c copying) overwrite(to string, view tree.View, from string) {
	c.made.Add(to, view, from)
	delete(c.made.merged, to)
}

func (c copying) extract(name string) error {
	file, err := c.view.Open(name)
	if err != nil {
		return err
	}
	files, err := archive.Read(file.Data, archive.Limits{Files: 50_000, Bytes: 100 << 20})
	if err != nil {
		return err
	}
	unpacked := render.Foreign(files, file.Name).View()
	for _, inner := range tree.Files(unpacked, ".", nil) {
		c.overwrite(path.Join(inArtifact(c.to), inner), unpacked, inner)
	}
	return nil
}

func (c copying) isExcluded(name, base string) bool {
	_, found := c.rule.At("exclude").Search(func(pattern string) bool {
		matches := func(name string) bool { return doublestar.MatchUnvalidated(pattern, name) }
		return matches(name) || matches(tree.Below(name, base)) || !strings.Contains(pattern, "/") && matches(path.Base(name))
	})
	return found
}

// glob is fs.Glob for a view: a star, and two of them, stay within one name.
func glob(view tree.View, pattern string) []string {
	matches := []string{"."}
	for part := range strings.SplitSeq(path.Clean(pattern), "/") {
		var deeper []string
		for _, folder := range matches {
			names, _ := view.List(folder) // a file has none
			for _, name := range names {
				if matched, _ := path.Match(part, name); matched && name != ".git" {
					deeper = append(deeper, path.Join(folder, name))
				}
			}
		}
		matches = deeper
	}
	return matches
}
