package upload

import (
	"archive/tar"
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/tree"
)

// recording stands between a tree and its files, and keeps what it hands over.
type recording struct {
	fs.FS
	part string
	tree *tree.Tree

	lock    sync.Mutex
	entries map[string]entry
}

// entry is a folder, a link with its target, or a file. One that was only looked for has no data.
type entry struct {
	mode fs.FileMode
	data []byte
}

func record(part string, t *tree.Tree) *recording {
	r := &recording{FS: t.FS, part: part, tree: t, entries: map[string]entry{}}
	t.FS = r
	return r
}

func (r *recording) keep(name string, e entry, err error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if err == nil && r.entries[name].data == nil {
		r.entries[name] = e
	}
}

func (r *recording) ReadFile(name string) ([]byte, error) {
	data, err := fs.ReadFile(r.FS, name)
	r.keep(name, entry{data: data}, err)
	return data, err
}

func (r *recording) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(r.FS, name)
	r.keep(name, entry{mode: fs.ModeDir}, err)
	return entries, err
}

func (r *recording) ReadLink(name string) (string, error) {
	target, err := fs.ReadLink(r.FS, name)
	r.keep(name, entry{fs.ModeSymlink, []byte(target)}, err)
	return target, err
}

func (r *recording) Lstat(name string) (fs.FileInfo, error) {
	info, err := fs.Lstat(r.FS, name)
	if err == nil && (info.IsDir() || info.Mode().IsRegular()) {
		r.keep(name, entry{mode: info.Mode().Type()}, nil)
	}
	return info, err
}

type recordings []*recording

// top is the innermost folder that holds all that was read. The server learns nothing of those above it.
func (all recordings) top() (top string) {
	include := func(folder string) {
		for top != "" && !tree.Within(folder, top) {
			top = path.Dir(top)
		}
		if top == "" {
			top = folder
		}
	}
	for _, r := range all {
		if len(r.tree.Roots) == 0 {
			return "."
		}
		include(r.tree.Working)
		for _, root := range r.tree.Roots {
			if !r.entries[root].mode.IsDir() {
				root = path.Dir(root)
			}
			include(root)
		}
		for name, e := range r.entries {
			if !e.mode.IsDir() {
				include(path.Dir(name))
			}
		}
	}
	return top
}

func (r *recording) layoutBelow(top string) tree.Layout {
	own := r.tree.Layout
	layout := tree.Layout{Names: own.Names}
	for _, name := range own.Paths {
		layout.Paths = append(layout.Paths, tree.Below(name, top))
	}
	for _, name := range own.Roots {
		layout.Roots = append(layout.Roots, tree.Below(name, top))
	}
	for _, url := range own.Remotes {
		layout.Remotes = append(layout.Remotes, remote.Redact(url))
	}
	if own.Working != "" {
		layout.Working = tree.Below(own.Working, top)
	}
	return layout
}

// pack writes a tar archive. A file that is unused goes in empty, so that a walk finds the same.
func (r *recording) pack(top string, unused map[*tree.File]bool) ([]byte, error) {
	for _, file := range r.tree.Opened() {
		if unused[file] {
			r.entries[file.Path] = entry{}
		}
	}
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	// An archive with no entries has nothing by which to know it.
	err := archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: "./"})
	for _, name := range slices.Sorted(maps.Keys(r.entries)) {
		e, header := r.entries[name], tar.Header{Name: tree.Below(name, top), Mode: 0o644}
		switch {
		case name == top || !tree.Within(name, top):
			continue
		case e.mode.IsDir():
			header.Typeflag = tar.TypeDir
		case e.mode&fs.ModeSymlink == 0:
			header.Size = int64(len(e.data))
		case fs.ValidPath(path.Join(path.Dir(header.Name), string(e.data))):
			header.Typeflag, header.Linkname, e.data = tar.TypeSymlink, string(e.data), nil
		default:
			continue
		}
		err = errors.Join(err, archive.WriteHeader(&header))
		_, failure := archive.Write(e.data)
		err = errors.Join(err, failure)
	}
	err = errors.Join(err, archive.Close())
	return packed.Bytes(), err
}
