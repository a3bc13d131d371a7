package pull

import (
	"errors"
	"io/fs"

	"github.com/kubevet/kubevet/source/archive"
	"github.com/kubevet/kubevet/source/remote"
)

// unpacked is an entry that is ready to be read.
type unpacked struct {
	header
	files fs.FS
	size  int64
}

func unpack(kind kind, e entry, limits limits) (*unpacked, error) {
	tree, err := payloadTree(kind, e.payload, limits)
	if err != nil {
		return nil, err
	}
	found := &unpacked{header: e.header, files: tree, size: tree.Size()}
	if kind == kindChart {
		found.files, err = chartFolder(tree)
	}
	return found, err
}

func payloadTree(kind kind, payload []byte, limits limits) (*archive.FS, error) {
	switch kind {
	case kindFile:
		tree := archive.New(archive.Limits{})
		return tree, tree.Add(remote.FileName, payload)
	case kindChart:
		return archive.Read(payload, limits.chart)
	}
	return archive.Read(payload, limits.tree)
}

// chartFolder finds the top folder of a packaged chart. Like Helm, it does not mind the folder's name.
func chartFolder(tree *archive.FS) (fs.FS, error) {
	tops, err := tree.ReadDir(".")
	if err != nil {
		return nil, err
	}
	for _, top := range tops {
		if _, err := tree.Stat(top.Name() + "/Chart.yaml"); err == nil {
			return fs.Sub(tree, top.Name())
		}
	}
	return nil, errors.New("the archive has no folder with a Chart.yaml")
}
