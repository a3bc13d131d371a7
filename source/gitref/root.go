// Package gitref reads a commit of a local git repository as an fs.FS, through the user's git program.
// It changes neither the work tree nor the index, and opens no connection.
package gitref

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// Root returns the absolute path of the top folder of the work tree that holds dir. It runs no program.
func Root(dir string) (string, bool) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", false
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// Remotes returns the URLs of a repository's remotes as they are written, so with any credentials.
// It runs no program, and reads only the repository's own config file.
func Remotes(root string) []string {
	var urls []string
	for _, remote := range remoteSections(root) {
		urls = append(urls, remote.Options.GetAll("url")...)
	}
	return urls
}

func remoteSections(root string) config.Subsections {
	text, err := os.ReadFile(filepath.Join(commonDir(root), "config"))
	if err != nil {
		return nil
	}
	settings := config.New()
	// If a line does not parse, the remotes above it are still good.
	_ = config.NewDecoder(bytes.NewReader(text)).Decode(settings)
	return settings.Section("remote").Subsections
}

// gitDir returns the folder with a work tree's index. In a linked work tree or a submodule, .git is a file that names it.
func gitDir(root string) string {
	dotGit := filepath.Join(root, ".git")
	text, err := os.ReadFile(dotGit)
	if err != nil {
		return dotGit
	}
	return pathFrom(root, strings.TrimPrefix(string(text), "gitdir:"))
}

// commonDir returns the folder that all work trees of a repository share.
func commonDir(root string) string {
	dir := gitDir(root)
	text, err := os.ReadFile(filepath.Join(dir, "commondir"))
	if err != nil {
		return dir
	}
	return pathFrom(dir, string(text))
}

func pathFrom(dir, line string) string {
	path := strings.TrimSpace(line)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
