// Package upload is the form in which the CLI sends a request's files to a server.
package upload

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/source/tree"
)

// The names of the parts.
const (
	File     = "file"
	Current  = "current"
	Tree     = "tree"
	Context  = "context"
	Previous = "previous"
	Values   = "values"
	Skipped  = "skipped"
	// LayoutPart holds a Layout as JSON. The two after it go only with a layout that has a base.
	LayoutPart  = "layout"
	BaseContext = "base-context"
	BaseValues  = "base-values"
)

// LongestName keeps a report, which repeats a file's name for each object, in proportion to the body.
const LongestName = 1024

// Layout says what the archives of a request cannot say themselves.
type Layout struct {
	// Trees are by the name of their part.
	Trees    map[string]tree.Layout `json:"trees"`
	Settings policy.Settings        `json:"settings"`
	// Renames is not nil when the previous archive is an older commit of the current one.
	Renames map[string]string `json:"renames"`
}

// Validate refuses a layout that no client of this package would send.
func (l *Layout) Validate() error {
	for _, t := range l.Trees {
		paths := slices.Concat(t.Paths, t.Roots)
		if t.Working != "" {
			paths = append(paths, t.Working)
		}
		switch {
		case len(t.Names) > 0 && len(t.Names) != len(t.Paths):
			return errors.New("it must have one name for each path")
		case slices.ContainsFunc(paths, func(name string) bool { return !fs.ValidPath(name) }):
			return errors.New("a path leaves the archive")
		case slices.ContainsFunc(slices.Concat(paths, t.Names), func(name string) bool { return len(name) > LongestName }):
			return errors.New("a path is too long")
		}
	}
	return nil
}
