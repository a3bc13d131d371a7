package tree

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// View is the files that one rendering may read.
type View interface {
	// IsDir fails for a path that does not exist, or may not be read.
	IsDir(name string) (bool, error)
	// IsLoop reports whether a folder is a link to one that holds it.
	IsLoop(folder string) bool
	// List returns the names in a folder, sorted.
	List(folder string) ([]string, error)
	Open(name string) (*File, error)
	// NameOf is a path as reports give it.
	NameOf(name string) string
}

// Exists reports whether a view has a file or a folder at the path.
func Exists(v View, name string) bool {
	_, err := v.IsDir(name)
	return err == nil
}

// Files lists every file below a folder. leave, if it is not nil, says which files and folders to leave out.
// A path that cannot be read is listed too, so that reading it gives the error.
func Files(v View, folder string, leave func(name string, isDir bool) bool) []string {
	// Links can make a folder hold itself.
	const deepest = 40
	var files []string
	var walk func(folder string, depth int)
	walk = func(folder string, depth int) {
		names, _ := v.List(folder) // a folder that cannot be listed has no files
		for _, name := range names {
			name = path.Join(folder, name)
			switch isDir, _ := v.IsDir(name); {
			case path.Base(name) == ".git", leave != nil && leave(name, isDir):
			case isDir && depth < deepest && !v.IsLoop(name):
				walk(name, depth+1)
			case !isDir:
				files = append(files, name)
			}
		}
	}
	walk(folder, 0)
	return files
}

// confined keeps to a tree's roots. Its paths are relative to top.
type confined struct {
	tree *Tree
	top  string
	hide func(name string, isDir bool) bool
}

// View is what rendering may read of the tree.
func (t *Tree) View() View { return &confined{tree: t, top: "."} }

// Sub is the view of a folder that nothing may lead out of, such as a repository. hide may be nil.
func (t *Tree) Sub(folder string, hide func(name string, isDir bool) bool) View {
	if found, err := t.resolve(folder); err == nil {
		folder = found.path
	}
	return &confined{t, folder, hide}
}

func (c *confined) locate(name string) (entry, error) {
	if !fs.ValidPath(name) || c.tree.RootOf(path.Join(c.top, name)) == "" {
		return entry{}, ErrOutside
	}
	found, err := c.tree.resolve(path.Join(c.top, name))
	switch {
	case err != nil:
		return entry{}, err
	case !Within(found.path, c.top) || c.tree.RootOf(found.path) == "":
		return entry{}, ErrOutside
	case slices.Contains(strings.Split(Below(found.path, c.tree.RootOf(found.path)), "/"), ".git"):
		// It may hold the token that the checkout was made with.
		return entry{}, ErrOutside
	case c.hide != nil && name != "." && c.hide(name, found.mode.IsDir()):
		return entry{}, fs.ErrNotExist
	}
	return found, nil
}

func (c *confined) IsDir(name string) (bool, error) {
	found, err := c.locate(name)
	return found.mode.IsDir(), err
}

func (c *confined) IsLoop(folder string) bool {
	target, _ := c.locate(folder)
	for above := folder; above != "."; {
		above = path.Dir(above)
		if found, _ := c.locate(above); found.path == target.path {
			return true
		}
	}
	return false
}

func (c *confined) List(folder string) ([]string, error) {
	found, err := c.locate(folder)
	if err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(c.tree.FS, found.path)
	var names []string
	for _, inner := range entries {
		if c.hide == nil || !c.hide(path.Join(folder, inner.Name()), inner.IsDir()) {
			names = append(names, inner.Name())
		}
	}
	return names, withoutPath(err)
}

func (c *confined) Open(name string) (*File, error) {
	found, err := c.locate(name)
	if err != nil {
		return nil, err
	}
	return c.tree.Open(found.path)
}

func (c *confined) NameOf(name string) string { return c.tree.NameOf(path.Join(c.top, name)) }

// Composed is a view of files from other views, under new paths. The zero value is empty.
type Composed struct {
	files   map[string]func() (*File, error)
	folders map[string]map[string]bool
}

// Add puts a file at a path, or replaces the one that is there.
func (c *Composed) Add(name string, from View, original string) {
	if c.files == nil {
		c.files, c.folders = map[string]func() (*File, error){}, map[string]map[string]bool{}
	}
	c.files[name] = func() (*File, error) { return from.Open(original) }
	for ; name != "." && name != "/"; name = path.Dir(name) {
		folder := path.Dir(name)
		if c.folders[folder] == nil {
			c.folders[folder] = map[string]bool{}
		}
		c.folders[folder][path.Base(name)] = true
	}
}

// IsDir implements View.
func (c *Composed) IsDir(name string) (bool, error) {
	if name != "." && c.files[name] == nil && c.folders[name] == nil {
		return false, fs.ErrNotExist
	}
	return c.files[name] == nil, nil
}

// IsLoop implements View. A composed view has no links.
func (*Composed) IsLoop(string) bool { return false }

// List implements View.
func (c *Composed) List(folder string) ([]string, error) {
	return slices.Sorted(maps.Keys(c.folders[folder])), nil
}

// Open implements View.
func (c *Composed) Open(name string) (*File, error) {
	if c.files[name] == nil {
		return nil, fs.ErrNotExist
	}
	return c.files[name]()
}

// NameOf implements View.
func (*Composed) NameOf(name string) string { return name }
