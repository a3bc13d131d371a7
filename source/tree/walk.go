package tree

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Found is a file that is to be looked at.
type Found struct {
	Path string
	// Argument is the one of the tree's Paths that it came from. It equals Path for a file that was named.
	Argument string
}

// IsNamed reports whether the file was named, and not found in a folder.
func (f Found) IsNamed() bool { return f.Path == f.Argument }

// EmptyError is the error for a folder in which a walk finds nothing.
type EmptyError struct{ Folder string }

func (e *EmptyError) Error() string {
	return e.Folder + " holds no .yaml, .yml or .json file that is not excluded or ignored by git"
}

// Walk lists the YAML and JSON files of the tree's paths, in order, each once. It follows each link once.
// It leaves out what git ignores, what package managers have fetched, and what excludes says. Unless
// allowEmpty is set, a folder with no such file is an *EmptyError.
func (t *Tree) Walk(excludes func(name string) (bool, error), allowEmpty bool) ([]Found, error) {
	w := walker{tree: t, excludes: excludes, seen: map[string]bool{}, gitignore: NewIgnore(t.View(), ".gitignore", "", "")}
	arguments := t.Paths
	if len(arguments) == 0 {
		arguments = []string{"."}
	}
	entries := make([]entry, len(arguments))
	named := map[string]bool{}
	for i, argument := range arguments {
		var err error
		if entries[i], err = t.resolve(argument); err != nil {
			return nil, t.CannotRead(argument, err)
		}
		// A file that is named is checked as named, wherever a walk meets it too.
		w.seen[entries[i].path] = !entries[i].mode.IsDir()
	}
	for i, argument := range arguments {
		if !entries[i].mode.IsDir() {
			if !named[entries[i].path] {
				named[entries[i].path], w.found = true, append(w.found, Found{argument, argument})
			}
			continue
		}
		// To name a folder that git ignores, such as one of rendered files, is to ask for all of it.
		w.argument, w.matches, w.wholly = argument, 0, argument != "." && w.gitignore.Matches(argument, true)
		if err := w.folder(argument, entries[i].path); err != nil {
			return nil, err
		}
		if w.matches == 0 && !allowEmpty {
			return nil, &EmptyError{t.NameOf(argument)}
		}
	}
	return w.found, nil
}

// ReadError is the failure to read a path.
type ReadError struct {
	Name string
	Err  error
}

func (e *ReadError) Error() string { return fmt.Sprintf("cannot read %s: %v", e.Name, e.Err) }
func (e *ReadError) Unwrap() error { return e.Err }

// CannotRead returns a *ReadError.
func (t *Tree) CannotRead(name string, err error) error {
	return &ReadError{t.NameOf(name), withoutPath(err)}
}

type walker struct {
	tree      *Tree
	excludes  func(string) (bool, error)
	gitignore *Ignore
	// seen holds paths with no links in them.
	seen  map[string]bool
	found []Found

	argument string
	wholly   bool
	// matches counts the files of this argument, also those that are met for a second time.
	matches int
}

func (w *walker) folder(name, resolved string) error {
	if w.seen[resolved] {
		w.matches++
		return nil
	}
	w.seen[resolved] = true
	entries, err := fs.ReadDir(w.tree.FS, resolved)
	if err != nil {
		return w.tree.CannotRead(name, err)
	}
	for _, inner := range entries {
		if err := w.visit(path.Join(name, inner.Name()), entry{path: path.Join(resolved, inner.Name()), mode: inner.Type()}); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(name string, found entry) (err error) {
	isLink := found.mode&fs.ModeSymlink != 0
	if !isLink && !found.mode.IsDir() && !MayBeManifest(name) || w.isFetched(name) || !w.wholly && w.gitignore.Matches(name, found.mode.IsDir()) {
		return nil
	}
	if excluded, err := w.excludes(name); excluded || err != nil {
		return err
	}
	if isLink {
		found, err = w.tree.resolve(name)
	}
	switch {
	case err == nil && found.mode.IsDir():
		return w.folder(name, found.path)
	case !MayBeManifest(name), err == nil && !found.mode.IsRegular():
		return nil
	}
	// A broken link is listed too. Whoever reads it reports it.
	w.matches++
	if err != nil || !w.seen[found.path] {
		w.seen[found.path], w.found = true, append(w.found, Found{name, w.argument})
	}
	return nil
}

func (w *walker) isFetched(name string) bool {
	switch path.Base(name) {
	case ".git", "node_modules", SettingsFile:
		return true
	case "vendor":
		_, err := w.tree.resolve(path.Join(name, "modules.txt"))
		return err == nil
	}
	return false
}

// SettingsFile is kubevet's own, and no manifest.
const SettingsFile = ".kubevet.yaml"

// MayBeManifest goes by a file's name.
func MayBeManifest(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))) || path.Base(name) == "Kustomization"
}
