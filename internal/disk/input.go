package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/gitref"
	"github.com/kubevet/kubevet/source/tree"
)

// StdinName is what reports call standard input.
const StdinName = "stdin"

// Reader takes files, folders, and "-" for standard input.
type Reader struct {
	FS    FS
	Stdin io.Reader
	// MaxFileBytes is the largest file that is read.
	MaxFileBytes int64
	// AllowEmpty lets standard input hold nothing.
	AllowEmpty bool

	usedStdin bool
}

// Input is what some paths stand for.
type Input struct {
	// Streams are standard input and pipes, which have been read. Bytes has what each held.
	Streams []manifest.Source
	Bytes   [][]byte
	// Layout is that of the files and folders. It has no paths if there are none.
	Layout tree.Layout
}

// IsPath reports whether something that the user has typed is a file or a folder, and not a stream.
func (in Input) IsPath(typed string) bool {
	return slices.Contains(in.Layout.Names, filepath.ToSlash(typed))
}

// Tree returns a tree of the input's paths in some files, for one run. It is nil if there are no paths.
func (r *Reader) Tree(files fs.FS, layout tree.Layout) *tree.Tree {
	if len(layout.Paths) == 0 {
		return nil
	}
	return &tree.Tree{FS: files, Layout: layout, MaxFileBytes: r.MaxFileBytes}
}

// Read reads the streams among some paths, and finds the others.
func (r *Reader) Read(paths []string) (in Input, err error) {
	if len(paths) == 0 {
		return in, nil
	}
	working, err := resolve(".")
	if err != nil {
		return in, describe("the current folder", err)
	}
	in.Layout.Working = pathOf(working)
	roots := map[string]string{}
	for _, typed := range paths {
		if typed == "-" {
			err = r.readStdin(&in)
		} else {
			err = r.add(&in, typed, roots)
		}
		if err != nil {
			return in, err
		}
	}
	return in, nil
}

func (r *Reader) add(in *Input, typed string, roots map[string]string) error {
	info, err := os.Stat(typed)
	if err != nil {
		return describe(typed, err)
	}
	// The name of an open descriptor leads to no folder.
	isDescriptor := typed == "/dev/stdin" || filepath.Dir(typed) == "/dev/fd"
	if !info.IsDir() && (!info.Mode().IsRegular() || isDescriptor) {
		return r.readPipe(in, typed)
	}
	folder, base := typed, ""
	if !info.IsDir() {
		folder, base = filepath.Dir(typed), filepath.Base(typed)
	}
	if folder, err = resolve(folder); err != nil {
		return describe(typed, err)
	}
	layout, name := &in.Layout, pathOf(filepath.Join(folder, base))
	layout.Paths, layout.Names = append(layout.Paths, name), append(layout.Names, filepath.ToSlash(typed))

	if _, known := roots[folder]; !known {
		roots[folder], _ = gitref.Root(folder)
	}
	switch root := roots[folder]; {
	case root == "" && tree.Within(name, layout.Working):
		layout.Roots = appendNew(layout.Roots, layout.Working)
	case root == "":
		layout.Roots = appendNew(appendNew(layout.Roots, layout.Working), name)
	case !slices.Contains(layout.Roots, pathOf(root)):
		layout.Roots = append(layout.Roots, pathOf(root))
		layout.Remotes = appendNew(layout.Remotes, gitref.Remotes(root)...)
	}
	return nil
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// resolve gives the one absolute name of a path.
func resolve(name string) (string, error) {
	// Links go first, since .. after one leads to its target's parent.
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil || filepath.IsAbs(resolved) {
		return resolved, err
	}
	working, err := os.Getwd()
	if err == nil {
		working, err = filepath.EvalSymlinks(working)
	}
	return filepath.Join(working, resolved), err
}

func (r *Reader) readStdin(in *Input) error {
	if r.usedStdin {
		return errors.New("standard input can be read only once")
	}
	r.usedStdin = true
	if err := r.readStream(in, StdinName, r.Stdin); err != nil {
		return err
	}
	// Other paths must not hide that the command before the pipe gave nothing.
	if !r.AllowEmpty && in.Streams[len(in.Streams)-1].IsEmpty() {
		return fmt.Errorf("standard input: %w", policy.ErrEmpty)
	}
	return nil
}

func (r *Reader) readPipe(in *Input, name string) error {
	pipe, err := os.Open(name)
	if err != nil {
		return describe(name, err)
	}
	defer pipe.Close()
	return r.readStream(in, filepath.ToSlash(name), pipe)
}

func (r *Reader) readStream(in *Input, name string, from io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(from, r.MaxFileBytes+1))
	if err != nil {
		return describe(name, err)
	}
	if int64(len(data)) > r.MaxFileBytes {
		return &policy.InputError{
			Message: describe(name, &tree.TooLargeError{Limit: r.MaxFileBytes}).Error(), Option: finding.Option{Name: finding.RaiseLimit, Value: "max-file-bytes"},
		}
	}
	if r.FS.OnRead != nil {
		r.FS.OnRead(len(data))
	}
	in.Streams, in.Bytes = append(in.Streams, manifest.NewSource(name, data)), append(in.Bytes, data)
	return nil
}

func describe(name string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return &tree.ReadError{Name: name, Err: err}
}

// RepositoryPaths returns a function that gives a report's path relative to its git repository, as CI systems need it.
// Outside one, that is relative to the current folder.
func RepositoryPaths() func(source string) string {
	top, _ := resolve(".") // without it, paths stay as they are
	if root, inRepository := gitref.Root(top); inRepository {
		top = root
	}
	known := map[string]string{}
	return func(source string) string {
		if _, done := known[source]; !done {
			known[source] = source
			folder, err := resolve(filepath.Dir(filepath.FromSlash(source)))
			relative, _ := filepath.Rel(top, filepath.Join(folder, filepath.Base(source))) // it is "" on another volume
			if err == nil && source != StdinName && filepath.IsLocal(relative) {
				known[source] = filepath.ToSlash(relative)
			}
		}
		return known[source]
	}
}
