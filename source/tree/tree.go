// Package tree is the files that a check may read, with the names that reports give them.
package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Layout is the part of a file system that is to be checked. The zero value is all of it.
type Layout struct {
	// Paths are the files and folders to check.
	Paths []string `json:"paths"`
	// Names, if set, are the Paths as the user typed them. Other paths are named from the nearest of them.
	Names []string `json:"names"`
	// Roots are the folders that rendering may read.
	Roots []string `json:"roots"`
	// Working is the user's current folder, if there is one.
	Working string `json:"working"`
	// Remotes are the URLs of the git repositories that the files are a checkout of.
	Remotes []string `json:"remotes"`
}

// Tree is the files of one run. It reads each once.
type Tree struct {
	FS fs.FS
	Layout
	// Name, if set, names each path in place of Names.
	Name func(path string) string
	// MaxFileBytes, if set, is the largest file that is read.
	MaxFileBytes int64
	// Foreign is set on what was pulled or unpacked, and so cannot be edited.
	Foreign bool

	entries parallel.Memo[string, entry]
	folders parallel.Memo[linkedFolder, entry]
	files   parallel.Memo[string, *File]

	indexPaths sync.Once
	nearest    map[string]int

	lock sync.Mutex
	read []*File
}

// File is a file that has been read. Each path that leads to it gives the same one.
type File struct {
	Tree *Tree
	// Path has no links in it.
	Path string
	// Data is the file's bytes, and Source its name and text.
	Data []byte
	manifest.Source
}

// ErrOutside is the error for a path, or a link, that leads out of what may be read.
var ErrOutside = errors.New("it lies outside the tree that is being checked")

// TooLargeError is the error for a file past MaxFileBytes.
type TooLargeError struct{ Limit int64 }

func (e *TooLargeError) Error() string { return fmt.Sprintf("it is larger than %d bytes", e.Limit) }

// NameOf is a path as reports give it.
func (t *Tree) NameOf(name string) string {
	switch {
	case t.Name != nil:
		return t.Name(name)
	case len(t.Names) == 0:
		return name
	}
	nearest := t.nearestPaths()
	for folder := name; ; folder = path.Dir(folder) {
		i, found := nearest[folder]
		switch {
		case found && t.Paths[i] == name:
			return t.Names[i]
		case found:
			up := ""
			for above := t.Paths[i]; above != folder; above = path.Dir(above) {
				up += "../"
			}
			return path.Join(t.Names[i], up, Below(name, folder))
		case folder == "." || folder == "/":
			return name
		}
	}
}

// nearestPaths gives, for each folder that is or holds some of the Paths, the index of the first.
func (t *Tree) nearestPaths() map[string]int {
	t.indexPaths.Do(func() {
		t.nearest = map[string]int{}
		for i, argument := range slices.Backward(t.Paths) {
			for folder := argument; folder != "."; {
				folder = path.Dir(folder)
				t.nearest[folder] = i
			}
		}
		for i, argument := range slices.Backward(t.Paths) {
			t.nearest[argument] = i
		}
	})
	return t.nearest
}

// Covers reports whether a path is, or lies in, one of those to check.
func (l Layout) Covers(name string) bool {
	return len(l.Paths) == 0 || slices.ContainsFunc(l.Paths, func(folder string) bool { return Within(name, folder) })
}

// RootOf returns the outermost root that holds a path, or "" if none does.
func (t *Tree) RootOf(name string) string {
	if len(t.Roots) == 0 {
		return "."
	}
	outermost := ""
	for _, root := range t.Roots {
		if Within(name, root) && (outermost == "" || Within(outermost, root)) {
			outermost = root
		}
	}
	return outermost
}

// IsReachedOnlyByLink reports whether a file lies outside the roots, and outside what the named paths lead to.
func (t *Tree) IsReachedOnlyByLink(file *File) bool {
	return t.RootOf(file.Path) == "" && !slices.ContainsFunc(t.Paths, func(named string) bool {
		found, err := t.resolve(named)
		return err == nil && Within(file.Path, found.path)
	})
}

// Within reports whether a path is the folder, or lies below it.
func Within(name, folder string) bool {
	rest, ok := strings.CutPrefix(name, folder)
	return folder == "." || ok && (rest == "" || rest[0] == '/')
}

// Below returns a path relative to a folder that it is within.
func Below(name, folder string) string {
	if folder == "." {
		return name
	}
	return path.Join(".", strings.TrimPrefix(name, folder))
}

// entry is where a path leads, once its links are followed.
type entry struct {
	path string
	mode fs.FileMode
	size int64
}

// linkedFolder counts the links that may still be followed, so that a loop never waits for itself.
type linkedFolder struct {
	path      string
	linksLeft int
}

// resolve follows links wherever they lead within the file system.
func (t *Tree) resolve(name string) (entry, error) {
	const mostLinks = 40
	return t.follow(name, mostLinks)
}

func (t *Tree) follow(name string, linksLeft int) (entry, error) {
	if name == "." {
		return entry{path: ".", mode: fs.ModeDir}, nil
	}
	if !fs.ValidPath(name) {
		return entry{}, ErrOutside
	}
	folder := path.Dir(name)
	parent, err := t.folders.Get(linkedFolder{folder, linksLeft}, func() (entry, error) { return t.follow(folder, linksLeft) })
	if err != nil {
		return entry{}, err
	}
	if parent.path != folder {
		name = path.Join(parent.path, path.Base(name))
	}
	found, err := t.entries.Get(name, func() (entry, error) {
		info, err := fs.Lstat(t.FS, name)
		if err != nil {
			return entry{}, withoutPath(err)
		}
		return entry{name, info.Mode(), info.Size()}, nil
	})
	if err != nil || found.mode&fs.ModeSymlink == 0 {
		return found, err
	}
	if linksLeft == 0 {
		return entry{}, errors.New("its links form a loop")
	}
	target, err := fs.ReadLink(t.FS, name)
	if err != nil {
		return entry{}, withoutPath(err)
	}
	if path.IsAbs(target) {
		return entry{}, ErrOutside
	}
	return t.follow(path.Join(parent.path, target), linksLeft-1)
}

// withoutPath keeps the file system's own paths out of reports.
func withoutPath(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	return err
}

// Open reads a file wherever its links lead. Rendering goes through a View instead.
func (t *Tree) Open(name string) (*File, error) {
	found, err := t.resolve(name)
	if err != nil {
		return nil, err
	}
	return t.files.Get(found.path, func() (*File, error) {
		switch {
		case !found.mode.IsRegular():
			return nil, errors.New("it is not a regular file")
		case t.MaxFileBytes > 0 && found.size > t.MaxFileBytes:
			return nil, &TooLargeError{t.MaxFileBytes}
		}
		data, err := fs.ReadFile(t.FS, found.path)
		if err != nil {
			return nil, withoutPath(err)
		}
		file := &File{Tree: t, Path: found.path, Data: data, Source: manifest.NewSource(t.NameOf(name), data)}
		if bytes.Equal(file.Text, data) {
			file.Text = data
		}
		t.lock.Lock()
		defer t.lock.Unlock()
		t.read = append(t.read, file)
		return file, nil
	})
}

// Opened lists the files that have been read so far, by their paths.
func (t *Tree) Opened() []*File {
	t.lock.Lock()
	defer t.lock.Unlock()
	return slices.SortedFunc(slices.Values(t.read), func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
}
