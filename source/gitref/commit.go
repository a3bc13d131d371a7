package gitref

import (
	"context"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/source/archive"
)

// Commit is a commit of a local repository. It is safe for concurrent use, and must be closed.
type Commit struct {
	// FS has the files as they are stored: line ends are not converted, and submodules are left out.
	// Links keep their targets, even those outside the tree.
	// It implements fs.ReadDirFS, fs.ReadFileFS, fs.StatFS and fs.ReadLinkFS.
	FS fs.FS
	ID string

	repo  repository
	blobs *blobReader
}

// Close ends the git process that reads the files.
func (c *Commit) Close() error {
	return c.blobs.close()
}

// MergeBase returns the commit at which HEAD left ref. A branch that exists only as origin's is found there.
// What a shallow or partial clone lacks gives a *MissingError.
func MergeBase(ctx context.Context, root, ref string) (*Commit, error) {
	if ref == "" || strings.HasPrefix(ref, "-") {
		return nil, fmt.Errorf("%q is not the name of a git ref", ref)
	}
	repo := repository{root: root}
	tip, err := repo.resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	id, err := repo.run(ctx, "merge-base", "HEAD", tip)
	if foundNothing(err) {
		return nil, repo.missingHistory(ctx, ref)
	}
	if err != nil {
		return nil, err
	}

	blobs := &blobReader{repo: repo}
	files, err := repo.list(ctx, id, blobs)
	if err != nil {
		return nil, repo.blamePartialClone(ctx, id, err)
	}
	return &Commit{FS: files, ID: id, repo: repo, blobs: blobs}, nil
}

func (r repository) resolve(ctx context.Context, ref string) (string, error) {
	for _, name := range []string{ref, r.trackingName(ref)} {
		id, err := r.run(ctx, "rev-parse", "--verify", "--quiet", name+"^{commit}")
		if !foundNothing(err) {
			return id, err
		}
	}
	return "", r.missingRef(ctx, ref)
}

// list builds the tree of a commit, and leaves the contents to be read when they are needed.
func (r repository) list(ctx context.Context, id string, blobs *blobReader) (fs.FS, error) {
	out, err := r.run(ctx, "ls-tree", "-r", "-z", "--long", "--full-tree", id)
	if err != nil {
		return nil, err
	}
	files := archive.New(archive.Limits{})
	for _, record := range records(out) {
		details, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(details)
		if len(fields) != 4 {
			return nil, fmt.Errorf("git ls-tree printed %q", record)
		}
		gitMode, kind, object, sizeText := fields[0], fields[1], fields[2], fields[3]
		// An fs.FS cannot hold a name that is not UTF-8.
		if kind != "blob" || !fs.ValidPath(name) {
			continue
		}
		size, err := strconv.ParseInt(sizeText, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("git cannot read %q in commit %s", name, id)
		}
		read := func() ([]byte, error) { return blobs.read(object) }
		if err := files.AddLazy(name, fileMode(gitMode), size, read); err != nil {
			return nil, fmt.Errorf("commit %s: %w", id, err)
		}
	}
	return files, nil
}

func fileMode(gitMode string) fs.FileMode {
	switch gitMode {
	case "120000":
		return fs.ModeSymlink | 0o777
	case "100755":
		return 0o755
	}
	return 0o644
}
