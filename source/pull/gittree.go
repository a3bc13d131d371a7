package pull

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/kubevet/kubevet/source/archive"
)

// checkOut returns the files of a commit in a pack. It leaves out submodules, and links that lead outside.
func checkOut(pack []byte, commit string, limits archive.Limits) (*archive.FS, error) {
	objects, err := readPack(pack, limits.Bytes)
	if err != nil {
		return nil, err
	}
	root, err := objects.rootTree(commit)
	if err != nil {
		return nil, err
	}
	c := checkout{objects: objects, files: archive.New(limits), entriesLeft: 2 * limits.Files}
	return c.files, c.addTree("", root)
}

type checkout struct {
	objects objects
	files   *archive.FS
	// entriesLeft counts folders and submodules too. A few trees that name each other can stand for billions.
	entriesLeft int
}

func (c *checkout) addTree(folder string, id plumbing.Hash) error {
	const maxFolderBytes = 4096
	unread, err := c.objects.content(id, plumbing.TreeObject)
	if err != nil {
		return err
	}
	for len(unread) > 0 {
		c.entriesLeft--
		if c.entriesLeft < 0 || len(folder) > maxFolderBytes {
			return fmt.Errorf("%w: the commit has too many files or folders", archive.ErrTooLarge)
		}
		var next treeEntry
		if next, unread, err = cutTreeEntry(unread); err != nil {
			return corruptPack(err)
		}
		if err := c.add(folder+next.name, next); err != nil {
			return err
		}
	}
	return nil
}

func (c *checkout) add(path string, e treeEntry) error {
	switch e.mode {
	case filemode.Submodule:
		return nil
	case filemode.Dir:
		return c.addTree(path+"/", e.id)
	case filemode.Symlink:
		return c.addLink(path, e.id)
	}
	data, err := c.objects.content(e.id, plumbing.BlobObject)
	if err != nil {
		return err
	}
	return c.files.Add(path, data)
}

func (c *checkout) addLink(path string, id plumbing.Hash) error {
	target, err := c.objects.content(id, plumbing.BlobObject)
	if err != nil {
		return err
	}
	err = c.files.AddLink(path, string(target))
	// One stray link, far from the manifests, must not make a repository unusable.
	if errors.Is(err, archive.ErrOutside) {
		return nil
	}
	return err
}

type treeEntry struct {
	mode filemode.FileMode
	name string
	id   plumbing.Hash
}

// cutTreeEntry reads a mode, a space, a name, a zero byte and an ID.
// go-git's object package can do that too, but would bring OpenPGP into the binary.
func cutTreeEntry(data []byte) (e treeEntry, rest []byte, err error) {
	const maxTextBytes = 1024
	text, rest, _ := bytes.Cut(data, []byte{0})
	mode, name, hasName := bytes.Cut(text, []byte(" "))
	if !hasName || len(text) > maxTextBytes || len(rest) < len(e.id) {
		return treeEntry{}, nil, errors.New("a tree is malformed")
	}
	e.name = string(name)
	copy(e.id[:], rest)
	e.mode, err = filemode.New(string(mode))
	return e, rest[len(e.id):], err
}
