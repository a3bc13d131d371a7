package pull

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	gitmemory "github.com/go-git/go-git/v5/storage/memory"

	"github.com/kubevet/kubevet/source/archive"
	"github.com/kubevet/kubevet/source/remote"
)

// objects has the objects of a pack. Each is found by the hash of its own content, so none can be forged.
type objects map[plumbing.Hash]plumbing.EncodedObject

func readPack(pack []byte, limit int64) (objects, error) {
	if err := measurePack(pack, limit); err != nil {
		return nil, err
	}
	storage := gitmemory.NewStorage()
	if err := packfile.UpdateObjectStorage(storage, bytes.NewReader(pack)); err != nil {
		return nil, corruptPack(err)
	}
	return storage.Objects, nil
}

// measurePack refuses a pack whose objects would pass the limit. go-git's parser takes packs of any size,
// but it does hold each object to the size that it declares.
func measurePack(pack []byte, limit int64) error {
	const bytesPerObject = 256
	tooLarge := fmt.Errorf("%w: the git objects have more than %d bytes", archive.ErrTooLarge, limit)
	scanner := packfile.NewScanner(bytes.NewReader(pack))
	_, count, err := scanner.Header()
	if err != nil {
		return corruptPack(err)
	}
	left := limit
	for range count {
		header, err := scanner.NextObjectHeader()
		if err != nil {
			return corruptPack(err)
		}
		left -= bytesPerObject
		if header.Length < 0 || header.Length > left {
			return tooLarge
		}
		left -= header.Length

		var start firstBytes
		if _, _, err := scanner.NextObject(&start); err != nil {
			return corruptPack(err)
		}
		if !header.Type.IsDelta() {
			continue
		}
		size, err := deltaResultSize(start)
		if err != nil {
			return corruptPack(err)
		}
		if size > uint64(left) {
			return tooLarge
		}
		left -= int64(size)
	}
	return nil
}

// deltaResultSize reads the second of the two sizes that a delta starts with. The first is that of its base.
func deltaResultSize(delta []byte) (uint64, error) {
	sizes := bytes.NewReader(delta)
	if _, err := binary.ReadUvarint(sizes); err != nil {
		return 0, err
	}
	return binary.ReadUvarint(sizes)
}

func corruptPack(err error) error {
	return fmt.Errorf("the git pack is %w: %w", archive.ErrCorrupt, err)
}

// rootTree returns the tree of the commit whose ID starts with prefix.
func (o objects) rootTree(prefix string) (plumbing.Hash, error) {
	var matches []plumbing.Hash
	for id, object := range o {
		if object.Type() == plumbing.CommitObject && strings.HasPrefix(id.String(), prefix) {
			matches = append(matches, id)
		}
	}
	if len(matches) == 0 {
		return plumbing.ZeroHash, fmt.Errorf("%w: the repository has no commit %s", remote.ErrNotFound, prefix)
	}
	if len(matches) > 1 {
		return plumbing.ZeroHash, fmt.Errorf("the IDs of %d commits start with %s", len(matches), prefix)
	}
	commit, err := o.content(matches[0], plumbing.CommitObject)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	firstLine, _, _ := strings.Cut(string(commit), "\n")
	tree, ok := strings.CutPrefix(firstLine, "tree ")
	if !ok {
		return plumbing.ZeroHash, corruptPack(errors.New("the commit names no tree"))
	}
	return plumbing.NewHash(tree), nil
}

func (o objects) content(id plumbing.Hash, kind plumbing.ObjectType) ([]byte, error) {
	object, ok := o[id]
	if !ok || object.Type() != kind {
		return nil, corruptPack(fmt.Errorf("it lacks the %s %s", kind, id))
	}
	reader, err := object.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(reader)
}
