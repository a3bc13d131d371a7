// Package disk turns the paths that a user types into an input, and writes files back.
package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// FS is all of the machine's files, by their absolute paths with no leading slash.
// A tree's roots keep rendering to a part of it.
type FS struct {
	// Edited, if it has a file, stands in for its bytes.
	Edited map[string][]byte
	// OnRead, if set, is told the size of each file that is read.
	OnRead func(size int)
}

// pathOf gives an absolute path as FS names it.
func pathOf(absolute string) string {
	if name := strings.Trim(filepath.ToSlash(absolute), "/"); name != "" {
		return name
	}
	return "."
}

// Native gives a path of FS as the system names it.
func Native(name string) string {
	native := filepath.FromSlash(name)
	if volume := filepath.VolumeName(native); volume != "" {
		return filepath.Join(volume+string(filepath.Separator), native[len(volume):])
	}
	return filepath.Join(string(filepath.Separator), native)
}

// Open implements fs.FS.
func (*FS) Open(name string) (fs.File, error) { return os.Open(Native(name)) }

// ReadDir implements fs.ReadDirFS.
func (*FS) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(Native(name)) }

// Lstat implements fs.ReadLinkFS.
func (*FS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(Native(name)) }

// ReadFile implements fs.ReadFileFS.
func (f *FS) ReadFile(name string) ([]byte, error) {
	if data, isEdited := f.Edited[name]; isEdited {
		return data, nil
	}
	data, err := os.ReadFile(Native(name))
	if f.OnRead != nil {
		f.OnRead(len(data))
	}
	return data, err
}

// ReadLink implements fs.ReadLinkFS. It makes an absolute target relative, as that interface expects.
func (*FS) ReadLink(name string) (string, error) {
	target, err := os.Readlink(Native(name))
	if err == nil && filepath.IsAbs(target) {
		target, err = filepath.Rel(filepath.Dir(Native(name)), target)
	}
	return filepath.ToSlash(target), err
}
