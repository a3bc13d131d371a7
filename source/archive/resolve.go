package archive

import (
	"errors"
	"io/fs"
	"strings"
)

// maxSteps bounds the names that one lookup visits. It ends loops of links, and keeps long chains cheap.
const maxSteps = 4 * maxDepth

var errTooManyLinks = errors.New("too many links")

// resolve finds an entry as an operating system would: ".." is the parent of wherever the links before it led.
func (f *FS) resolve(name string, followLast bool) (*node, error) {
	var w walker
	return w.walk(f.root, name, followLast)
}

type walker struct {
	steps int
}

func (w *walker) walk(at *node, name string, followLast bool) (*node, error) {
	for {
		part, rest, hasMore := strings.Cut(name, "/")
		next, err := w.step(at, part)
		if err == nil && next.isLink() && (hasMore || followLast) {
			next, err = w.follow(at, next)
		}
		if err != nil || !hasMore {
			return next, err
		}
		at, name = next, rest
	}
}

func (w *walker) step(at *node, part string) (*node, error) {
	w.steps++
	switch {
	case w.steps > maxSteps:
		return nil, errTooManyLinks
	case !at.IsDir():
		return nil, fs.ErrNotExist
	case part == "" || part == ".":
		return at, nil
	case part == ".." && at.parent == nil:
		return nil, ErrOutside
	case part == "..":
		return at.parent, nil
	}
	child := at.children[part]
	if child == nil {
		return nil, fs.ErrNotExist
	}
	return child, nil
}

func (w *walker) follow(folder, link *node) (*node, error) {
	data, err := link.content()
	if err != nil {
		return nil, err
	}
	target := string(data)
	if isAbsolute(target) {
		return nil, ErrOutside
	}
	// A long target is charged for its length too, since it is copied and searched.
	w.steps += len(target) / 64
	return w.walk(folder, target, true)
}
