// Package walk turns paths into the files to check, and knows which files of a repository to leave alone.
package walk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
)

// StdinName is what reports call standard input.
const StdinName = "stdin"

// Reader reads files, folders, and "-" for standard input.
type Reader struct {
	Stdin io.Reader
	// Exclude holds globs of what a walk leaves out.
	Exclude []string
	// MaxFileBytes is the largest file that is read.
	MaxFileBytes int64
	// AllowEmpty lets standard input or a folder hold nothing.
	AllowEmpty bool
	// Original, unless it is nil, gets the bytes of each file by its name.
	Original map[string][]byte

	usedStdin bool
}

// Read returns the files in order, each once. One that is named is always checked.
func (r *Reader) Read(paths []string) ([]manifest.Source, error) {
	w := walker{Reader: r, seen: map[string]bool{}, named: map[string]bool{}}
	w.workingFolder, _ = os.Getwd() // without it, globs match paths only as they are written
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			w.named[identity(path)] = true
		}
	}
	for _, path := range paths {
		if err := w.add(path); err != nil {
			return nil, err
		}
	}
	w.markKustomized()
	return w.files, nil
}

type walker struct {
	*Reader
	files []manifest.Source
	// seen and named hold identities. found gives the index of each file that a walk came upon.
	seen, named map[string]bool
	found       map[string]int
	// matches counts the files that walks came upon, also for a second time.
	matches       int
	workingFolder string
}

func (w *walker) add(path string) error {
	if path == "-" {
		return w.addStdin()
	}
	info, err := os.Stat(path)
	if err != nil {
		return describe(path, err)
	}
	if !info.IsDir() {
		return w.addFile(path, identity(path), "")
	}
	before := w.matches
	if err := w.addFolder(path, identity(path), inChartTemplates(path)); err != nil {
		return err
	}
	if w.matches == before && !w.AllowEmpty {
		return fmt.Errorf("%s holds no .yaml, .yml or .json file that is not excluded (--allow-empty lets that pass)", path)
	}
	return nil
}

func (w *walker) addStdin() error {
	if w.usedStdin {
		return errors.New("standard input can be read only once")
	}
	w.usedStdin = true
	file, err := w.read(StdinName, w.Stdin, 0)
	if err != nil {
		return err
	}
	// Other paths must not hide that the command before the pipe gave nothing.
	if !w.AllowEmpty && file.IsEmpty() {
		return fmt.Errorf("standard input: %w", policy.ErrEmpty)
	}
	w.files = append(w.files, file)
	return nil
}

// addFolder takes the folder's identity along, so that only links need resolving.
func (w *walker) addFolder(path, id string, isTemplates bool) error {
	if w.seen[id] {
		w.matches++
		return nil
	}
	w.seen[id] = true
	entries, err := os.ReadDir(path)
	if err != nil {
		return describe(path, err)
	}
	isChart := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == chartFile })
	for _, entry := range entries {
		name, mode := entry.Name(), entry.Type()
		inner, innerID := filepath.Join(path, name), filepath.Join(id, name)
		if name == ".git" || name == "node_modules" || name == ".kubevet.yaml" || w.excludes(inner) {
			continue
		}
		if mode&fs.ModeSymlink != 0 {
			info, err := os.Stat(inner)
			if err != nil && hasManifestExtension(name) {
				return describe(inner, err)
			} else if err != nil {
				continue
			}
			mode, innerID = info.Mode(), identity(inner)
		}
		switch {
		case mode.IsDir():
			err = w.addFolder(inner, innerID, isTemplates || isChart && name == "templates")
		case !mode.IsRegular() || !hasManifestExtension(name) && name != "Kustomization":
		case isTemplates || isChart && isChartSettings(name):
			err = w.addFound(inner, innerID, chartReason)
		default:
			err = w.addFound(inner, innerID, "")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// excludes matches a glob with a slash from the current folder, however the walk's own path is written.
func (w *walker) excludes(path string) bool {
	return slices.ContainsFunc(w.Exclude, func(glob string) bool {
		globs := []string{glob}
		if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
			return policy.MatchesPath(globs, filepath.Base(path))
		}
		relative, _ := filepath.Rel(w.workingFolder, path) // it is "" for a path that is relative already
		return policy.MatchesPath(globs, path) || policy.MatchesPath(globs, relative)
	})
}

func hasManifestExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

func (w *walker) addFound(path, id, skip string) error {
	if w.matches++; w.seen[id] || w.named[id] {
		return nil
	}
	if err := w.addFile(path, id, skip); err != nil {
		return err
	}
	if w.found == nil {
		w.found = map[string]int{}
	}
	w.found[id] = len(w.files) - 1
	if file := &w.files[w.found[id]]; skip == "" && !isKustomization(path) {
		file.Skip, file.Origin = whyNoManifest(*file), manifest.Found
	}
	return nil
}

func (w *walker) addFile(path, id, skip string) error {
	if w.seen[id] {
		return nil
	}
	w.seen[id] = true
	name := filepath.ToSlash(path)
	if skip != "" {
		w.files = append(w.files, manifest.Source{Name: name, Skip: skip})
		return nil
	}
	opened, err := os.Open(path)
	if err != nil {
		return describe(path, err)
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return describe(path, err)
	}
	file, err := w.read(name, opened, info.Size())
	w.files = append(w.files, file)
	return err
}

func (r *Reader) read(name string, from io.Reader, size int64) (manifest.Source, error) {
	var data []byte
	var err error
	if size <= r.MaxFileBytes {
		data, err = readAll(io.LimitReader(from, r.MaxFileBytes+1), size)
	}
	if err != nil {
		return manifest.Source{}, describe(name, err)
	}
	if max(size, int64(len(data))) > r.MaxFileBytes {
		return manifest.Source{}, fmt.Errorf("%s is larger than %d bytes (--max-file-bytes)", name, r.MaxFileBytes)
	}
	if r.Original != nil {
		r.Original[name] = data
	}
	return manifest.NewSource(name, data), nil
}

// readAll wastes less on a stream than a growing buffer does, and nothing on a file of known size.
func readAll(from io.Reader, size int64) ([]byte, error) {
	if size == 0 {
		return io.ReadAll(from)
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := buffer.ReadFrom(from)
	return buffer.Bytes(), err
}

// identity is the same for every path that leads to one file.
func identity(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func describe(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}
