package archive

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

var (
	errIsFolder  = errors.New("is a folder")
	errNotFolder = errors.New("is not a folder")
)

// FS is a tree of files, folders and symbolic links. Once it is filled, it is safe for concurrent use.
// It implements fs.ReadDirFS, fs.ReadFileFS, fs.StatFS and fs.ReadLinkFS.
type FS struct {
	root  *node
	links []string

	limits  Limits
	files   int
	folders int
	bytes   int64
}

// Open opens a file or a folder, and follows links within the tree.
func (f *FS) Open(name string) (fs.File, error) {
	entry, err := f.find("open", name, true)
	if err != nil {
		return nil, err
	}
	info := renamed{entry, path.Base(name)}
	if entry.IsDir() {
		return &openFolder{info: info, unread: entry.list()}, nil
	}
	data, err := entry.content()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return &openFile{info: info, Reader: bytes.NewReader(data)}, nil
}

// ReadFile returns a copy of a file's content.
func (f *FS) ReadFile(name string) ([]byte, error) {
	entry, err := f.find("open", name, true)
	if err != nil {
		return nil, err
	}
	data, err := entry.content()
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return bytes.Clone(data), nil
}

// ReadDir lists a folder, sorted by name.
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	entry, err := f.find("open", name, true)
	if err != nil {
		return nil, err
	}
	if !entry.IsDir() {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: errNotFolder}
	}
	return entry.list(), nil
}

// Stat describes an entry, or what it leads to if it is a link.
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	entry, err := f.find("stat", name, true)
	if err != nil {
		return nil, err
	}
	return renamed{entry, path.Base(name)}, nil
}

// Lstat describes an entry, even if it is a link.
func (f *FS) Lstat(name string) (fs.FileInfo, error) {
	entry, err := f.find("lstat", name, false)
	if err != nil {
		return nil, err
	}
	return entry, nil
}

// ReadLink returns a link's target.
func (f *FS) ReadLink(name string) (string, error) {
	entry, err := f.find("readlink", name, false)
	if err != nil {
		return "", err
	}
	if !entry.isLink() {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, err := entry.content()
	if err != nil {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: err}
	}
	return string(target), nil
}

func (f *FS) find(op, name string, followLast bool) (*node, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	entry, err := f.resolve(name, followLast)
	if err != nil {
		return nil, &fs.PathError{Op: op, Path: name, Err: err}
	}
	return entry, nil
}

// node is a file, a folder or a link. It is its own fs.FileInfo.
type node struct {
	name string
	mode fs.FileMode
	size int64

	data []byte                 // a file's content or a link's target
	read func() ([]byte, error) // if set, it stands in for data

	parent   *node // of a folder other than the root
	children map[string]*node
}

func newFolder(name string, parent *node) *node {
	return &node{name: name, mode: fs.ModeDir | 0o755, parent: parent, children: map[string]*node{}}
}

func (n *node) Name() string       { return n.name }
func (n *node) Size() int64        { return n.size }
func (n *node) Mode() fs.FileMode  { return n.mode }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) IsDir() bool        { return n.mode.IsDir() }
func (n *node) Sys() any           { return nil }
func (n *node) isLink() bool       { return n.mode&fs.ModeSymlink != 0 }

func (n *node) content() ([]byte, error) {
	switch {
	case n.IsDir():
		return nil, errIsFolder
	case n.read != nil:
		return n.read()
	}
	return n.data, nil
}

func (n *node) list() []fs.DirEntry {
	entries := make([]fs.DirEntry, 0, len(n.children))
	for _, child := range n.children {
		entries = append(entries, fs.FileInfoToDirEntry(child))
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

// renamed describes an entry under the name that it was asked for, which may be a link's.
type renamed struct {
	fs.FileInfo
	name string
}

func (r renamed) Name() string { return r.name }

type openFile struct {
	*bytes.Reader
	info fs.FileInfo
}

func (o *openFile) Stat() (fs.FileInfo, error) { return o.info, nil }
func (o *openFile) Close() error               { return nil }

type openFolder struct {
	info   fs.FileInfo
	unread []fs.DirEntry
}

func (o *openFolder) Stat() (fs.FileInfo, error) { return o.info, nil }
func (o *openFolder) Close() error               { return nil }

func (o *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: o.info.Name(), Err: errIsFolder}
}

func (o *openFolder) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(o.unread) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(o.unread) {
		count = len(o.unread)
	}
	entries := o.unread[:count:count]
	o.unread = o.unread[count:]
	return entries, nil
}
