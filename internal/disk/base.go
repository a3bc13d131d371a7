package disk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/source/gitref"
	"github.com/kubevet/kubevet/source/tree"
)

// Base is the machine's files with one repository as an older commit has it. What git does not
// keep there, such as submodules and ignored chart archives, is as the work tree has it.
type Base struct {
	// Renames gives the path that each moved file has now.
	Renames map[string]string

	disk    FS
	root    string
	commit  *gitref.Commit
	ignored *tree.Ignore
	touched map[string]bool
}

// OpenBase finds the commit at which the repository of some paths left a ref.
func OpenBase(ctx context.Context, ref string, layout tree.Layout) (*Base, error) {
	if len(layout.Paths) == 0 {
		return nil, errors.New("--base needs files or folders of a git repository, and not a stream")
	}
	root, inRepository := gitref.Root(Native(layout.Paths[0]))
	for i, name := range layout.Paths {
		if !inRepository || !tree.Within(name, pathOf(root)) {
			return nil, fmt.Errorf("--base needs all paths in one git repository, and %s is not", layout.Names[i])
		}
	}
	commit, err := gitref.MergeBase(ctx, root, ref)
	if err != nil {
		return nil, err
	}
	b := &Base{Renames: map[string]string{}, root: pathOf(root), commit: commit}
	b.ignored = tree.NewIgnore((&tree.Tree{FS: &b.disk}).Sub(b.root, nil), ".gitignore", "", "")
	changes, err := commit.Changes(ctx)
	b.touched = changes.Touched
	for old, now := range changes.Renames {
		b.Renames[path.Join(b.root, old)] = path.Join(b.root, now)
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Close ends the git process that reads the files.
func (b *Base) Close() error { return b.commit.Close() }

// Layout leaves out the paths that the commit lacks, and adds those from which their files have moved.
func (b *Base) Layout(now tree.Layout) tree.Layout {
	before := now
	before.Paths, before.Names = nil, nil
	names := &tree.Tree{Layout: now}
	add := func(name string) {
		_, err := b.Lstat(name)
		if err == nil && !slices.ContainsFunc(before.Paths, func(known string) bool { return tree.Within(name, known) }) {
			before.Paths, before.Names = append(before.Paths, name), append(before.Names, names.NameOf(name))
		}
	}
	for _, name := range now.Paths {
		add(name)
	}
	for _, old := range slices.Sorted(maps.Keys(b.Renames)) {
		moved := b.Renames[old]
		for _, name := range now.Paths {
			// Only a path that has moved as a whole, or one that is new, takes its old place along.
			if !tree.Within(moved, name) || slices.Contains(before.Paths, name) {
				continue
			}
			if folder, isWhole := strings.CutSuffix(old, strings.TrimPrefix(moved, name)); isWhole {
				add(folder)
			} else {
				add(old)
			}
		}
	}
	return before
}

// at returns the files that have a path, and its name there.
func (b *Base) at(name string) (fs.FS, string) {
	if !tree.Within(name, b.root) {
		return &b.disk, name
	}
	inner := tree.Below(name, b.root)
	if _, err := fs.Lstat(b.commit.FS, inner); err != nil && b.isUntracked(inner) {
		return &b.disk, name
	}
	return b.commit.FS, inner
}

func (b *Base) isUntracked(inner string) bool {
	for ; inner != "."; inner = path.Dir(inner) {
		info, err := b.disk.Lstat(path.Join(b.root, inner))
		if err != nil || path.Base(inner) == ".git" {
			return false
		}
		if _, err := b.disk.Lstat(path.Join(b.root, inner, ".git")); err == nil || b.ignored.Matches(inner, info.IsDir()) {
			return true
		}
	}
	return false
}

// Open implements fs.FS.
func (b *Base) Open(name string) (fs.File, error) {
	files, inner := b.at(name)
	return files.Open(inner)
}

// ReadFile implements fs.ReadFileFS.
func (b *Base) ReadFile(name string) ([]byte, error) {
	files, inner := b.at(name)
	// The work tree is many times quicker to read than git. The size shows a file that git was told not to look at.
	if stored, err := fs.Lstat(files, inner); err == nil && files == b.commit.FS && !b.touched[inner] {
		if data, err := b.disk.ReadFile(name); err == nil && int64(len(data)) == stored.Size() {
			return data, nil
		}
	}
	return fs.ReadFile(files, inner)
}

// ReadLink implements fs.ReadLinkFS.
func (b *Base) ReadLink(name string) (string, error) { return fs.ReadLink(b.at(name)) }

// Lstat implements fs.ReadLinkFS.
func (b *Base) Lstat(name string) (fs.FileInfo, error) {
	info, err := fs.Lstat(b.at(name))
	if err == nil || !tree.Within(name, b.root) {
		return info, err
	}
	// A folder that holds only what git ignores, as a chart's charts does, is in no commit.
	if entries, _ := b.untrackedIn(name, nil); len(entries) > 0 {
		return b.disk.Lstat(name)
	}
	return nil, err
}

// ReadDir implements fs.ReadDirFS.
func (b *Base) ReadDir(name string) ([]fs.DirEntry, error) {
	files, inner := b.at(name)
	entries, err := fs.ReadDir(files, inner)
	if files != b.commit.FS {
		return entries, err
	}
	untracked, _ := b.untrackedIn(name, entries) // the work tree may lack the folder
	if len(untracked) == 0 {
		return entries, err
	}
	entries = slices.Concat(entries, untracked)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

func (b *Base) untrackedIn(folder string, tracked []fs.DirEntry) ([]fs.DirEntry, error) {
	entries, err := b.disk.ReadDir(folder)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		_, isTracked := slices.BinarySearchFunc(tracked, entry.Name(), func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		if isTracked {
			return true
		}
		_, err := b.Lstat(path.Join(folder, entry.Name()))
		return err != nil
	}), err
}
