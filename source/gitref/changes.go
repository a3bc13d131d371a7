package gitref

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Changes are how the work tree differs from a commit. Paths are relative to the root, with slashes.
type Changes struct {
	// Renames maps the old path of each file that has moved to its new one. A file counts if at least half of it is unchanged.
	Renames map[string]string
	// Touched has the commit's files that may differ. Git takes the others to be the same.
	Touched map[string]bool
}

// Changes counts the files that git does not track yet too, where a temporary folder can be made.
func (c *Commit) Changes(ctx context.Context) (changes Changes, _ error) {
	repo := c.repo
	if scratch, err := os.MkdirTemp("", "kubevet-index-"); err == nil {
		defer os.RemoveAll(scratch)
		if repo, err = c.withUntracked(ctx, scratch); err != nil {
			return changes, err
		}
	}

	// Unlike "git diff", diff-index never refreshes the index.
	out, err := repo.run(ctx, "diff-index", "-z", "--name-status", "--find-renames", "-l5000", "--ignore-submodules", c.ID, "--")
	if err != nil {
		return changes, c.repo.blamePartialClone(ctx, "HEAD", err)
	}
	changes = Changes{map[string]string{}, map[string]bool{}}
	for fields := records(out); len(fields) > 0; {
		length := 2
		if strings.HasPrefix(fields[0], "R") {
			length = 3
		}
		if len(fields) < length {
			return changes, fmt.Errorf("git diff-index printed %q", fields)
		}
		if changes.Touched[fields[1]] = true; length == 3 {
			changes.Renames[fields[1]] = fields[2]
		}
		fields = fields[length:]
	}
	return changes, nil
}

// withUntracked returns the repository with a copy of its index in scratch, which lists the untracked files too.
func (c *Commit) withUntracked(ctx context.Context, scratch string) (repository, error) {
	out, err := c.repo.run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil || out == "" {
		return c.repo, err
	}
	var entries strings.Builder
	for _, name := range records(out) {
		isNestedRepository := strings.HasSuffix(name, "/")
		if !isNestedRepository {
			// Any ID will do, and no object is written: an entry without a time stamp is read from the work tree.
			fmt.Fprintf(&entries, "100644 %s\t%s\x00", c.ID, name)
		}
	}

	copied := repository{root: c.repo.root, index: filepath.Join(scratch, "index")}
	index, err := os.ReadFile(filepath.Join(gitDir(c.repo.root), "index"))
	if err == nil {
		err = os.WriteFile(copied.index, index, 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return repository{}, fmt.Errorf("copy git's index: %w", err)
	}
	_, err = copied.runWithInput(ctx, entries.String(), "update-index", "-z", "--index-info")
	return copied, err
}
