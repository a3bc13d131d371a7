package kustomize

import (
	"encoding/hex"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// memory is Kustomize's file system in memory, which takes only names of letters, digits and a few
// marks. It spells each name in hex, so that a folder may be called "my app" or "job@2".
type memory struct{ filesys.FileSystem }

func newMemory() memory { return memory{filesys.MakeFsInMemory()} }

func eachName(path string, change func(string) string) string {
	names := strings.Split(filepath.ToSlash(filepath.Clean(path)), "/")
	for i, name := range names {
		if name != "." && name != ".." {
			names[i] = change(name)
		}
	}
	return filepath.FromSlash(strings.Join(names, "/"))
}

func inHex(path string) string {
	return eachName(path, func(name string) string { return hex.EncodeToString([]byte(name)) })
}

func (m memory) Exists(path string) bool { return m.FileSystem.Exists(inHex(path)) }
func (m memory) IsDir(path string) bool  { return m.FileSystem.IsDir(inHex(path)) }

func (m memory) WriteFile(path string, data []byte) error {
	return m.FileSystem.WriteFile(inHex(path), data)
}

func (m memory) ReadFile(path string) ([]byte, error) {
	data, err := m.FileSystem.ReadFile(inHex(path))
	return data, withPath(err, path)
}

func (m memory) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	if _, _, err := m.FileSystem.CleanedAbs(inHex(path)); err != nil {
		return "", "", withPath(err, path)
	}
	if path = filepath.Clean(path); m.IsDir(path) {
		return filesys.ConfirmedDir(path), "", nil
	}
	return filesys.ConfirmedDir(filepath.Dir(path)), filepath.Base(path), nil
}

// readableError has a path as it is written in place of its hex.
type readableError struct {
	error
	path string
}

func (e readableError) Error() string {
	return strings.ReplaceAll(e.error.Error(), inHex(e.path), e.path)
}
func (e readableError) Unwrap() error { return e.error }

func withPath(err error, path string) error {
	if err == nil {
		return nil
	}
	return readableError{err, path}
}
