package tree

import (
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/kubevet/kubevet/internal/parallel"
)

// Ignore applies files in the syntax of .gitignore, each to its own folder and those below it.
type Ignore struct {
	view     View
	fileName string
	first    []gitignore.Pattern
	last     []gitignore.Pattern
	folders  parallel.Memo[string, []gitignore.Pattern]
}

// NewIgnore reads the files of the given name. The lines of first yield to theirs, and those of last win over them.
func NewIgnore(view View, fileName, first, last string) *Ignore {
	return &Ignore{view: view, fileName: fileName, first: patterns(first, "."), last: patterns(last, ".")}
}

// Matches reports whether a file or folder is ignored.
func (i *Ignore) Matches(name string, isDir bool) bool {
	all := i.in(path.Dir(name))
	if len(i.last) > 0 {
		all = slices.Concat(all, i.last)
	}
	return len(all) > 0 && gitignore.NewMatcher(all).Match(strings.Split(name, "/"), isDir)
}

func (i *Ignore) in(folder string) []gitignore.Pattern {
	all, _ := i.folders.Get(folder, func() ([]gitignore.Pattern, error) {
		inherited := i.first
		if folder != "." {
			inherited = i.in(path.Dir(folder))
		}
		file, err := i.view.Open(path.Join(folder, i.fileName))
		if err != nil {
			return inherited, nil
		}
		return slices.Concat(inherited, patterns(string(file.Text), folder)), nil
	})
	return all
}

func patterns(text, folder string) []gitignore.Pattern {
	var domain []string
	if folder != "." {
		domain = strings.Split(folder, "/")
	}
	var all []gitignore.Pattern
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			all = append(all, gitignore.ParsePattern(line, domain))
		}
	}
	return all
}
