package gitref

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Renames maps the old path of each file that has moved since the commit to its path in the work tree.
// Paths are relative to the root, with slashes. A file counts if at least half of it is unchanged.
// Files that git does not track yet count too, where a temporary folder can be made.
func (c *Commit) Renames(ctx context.Context) (map[string]string, error) {
	repo := c.repo
	if scratch, err := os.MkdirTemp("", "kubevet-index-"); err == nil {
		defer os.RemoveAll(scratch)
		if repo, err = c.withUntracked(ctx, scratch); err != nil {
			return nil, err
		}
	}

	// Unlike "git diff", diff-index never refreshes the index.
	out, err := repo.run(ctx, "diff-index", "-z", "--name-status", "--find-renames", "-l5000",
		"--diff-filter=R", "--ignore-submodules", c.ID, "--")
	if err != nil {
		return nil, c.repo.blamePartialClone(ctx, "HEAD", err)
	}
	renames := map[string]string{}
	for record := range slices.Chunk(records(out), 3) {
		if len(record) != 3 {
			return nil, fmt.Errorf("git diff-index printed %q", record)
		}
		renames[record[1]] = record[2]
	}
	return renames, nil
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
