package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const (
	maxPathBytes = 4096
	maxNameBytes = 1024 // 255 characters, the most that file systems take, fit in any script
	maxDepth     = 128
)

var errFileAndFolder = fmt.Errorf("%w: one name is both a folder and a file or link", ErrCorrupt)

// New returns an empty tree. Fill it before it is read: adding is not safe for concurrent use.
func New(limits Limits) *FS {
	return &FS{limits: limits, root: newFolder(".", nil)}
}

// Add puts a file in the tree, with the folders above it. It replaces a file or link of that name.
// A backslash counts as a slash. The tree keeps data, so the caller must not change it.
func (f *FS) Add(name string, data []byte) error {
	clean, err := cleanName(name)
	if err != nil {
		return entryError(name, err)
	}
	return entryError(name, f.addFile(clean, data))
}

// AddLink puts a symbolic link in the tree. It refuses one that leaves the tree as it stands, and adds nothing then.
// Links that are added later can still lead it outside, and it then fails to open.
func (f *FS) AddLink(name, target string) error {
	clean, err := cleanName(name)
	if err != nil {
		return entryError(name, err)
	}
	return entryError(name, f.addLink(clean, target))
}

// AddLazy mirrors a file or link of a local tree, whose content or target is read each time that it is needed.
// The name is taken as it is. A link may lead anywhere, and fails to open if it leaves the tree.
func (f *FS) AddLazy(name string, mode fs.FileMode, size int64, read func() ([]byte, error)) error {
	if !fs.ValidPath(name) {
		return entryError(name, fs.ErrInvalid)
	}
	return entryError(name, f.put(name, &node{mode: mode, size: size, read: read}))
}

// Size estimates the bytes of memory that the tree holds.
func (f *FS) Size() int64 {
	const bytesPerEntry = 256
	return f.bytes + int64(f.files+f.folders+1)*bytesPerEntry
}

func (f *FS) addFile(name string, data []byte) error {
	return f.put(name, &node{mode: 0o644, size: int64(len(data)), data: data})
}

func (f *FS) addLink(name, target string) error {
	target = strings.ReplaceAll(target, `\`, "/")
	if target == "" || len(target) > maxPathBytes {
		return fmt.Errorf("%w: the link's target has %d bytes", ErrCorrupt, len(target))
	}
	destination := path.Join(path.Dir(name), target)
	if isAbsolute(target) || destination == ".." || strings.HasPrefix(destination, "../") {
		return linkOutside(target)
	}
	// Joining would drop each "..", which must be taken after the links before it.
	if _, err := f.resolve(path.Dir(name)+"/"+target, true); errors.Is(err, ErrOutside) {
		return linkOutside(target)
	}
	link := &node{mode: fs.ModeSymlink | 0o777, size: int64(len(target)), data: []byte(target)}
	if err := f.put(name, link); err != nil {
		return err
	}
	f.links = append(f.links, name)
	return nil
}

// checkLink refuses a link that leaves the tree by way of others. One that dangles or loops does no harm.
func (f *FS) checkLink(name string) error {
	if _, err := f.resolve(name, true); !errors.Is(err, ErrOutside) {
		return nil
	}
	target, _ := f.ReadLink(name)
	return linkOutside(target)
}

func linkOutside(target string) error {
	return fmt.Errorf("the link to %.200q %w", target, ErrOutside)
}

// put places a file or a link under a clean name.
func (f *FS) put(name string, entry *node) error {
	if name == "." {
		return errFileAndFolder
	}
	if err := f.count(entry.size); err != nil {
		return err
	}
	folder, err := f.addFolder(path.Dir(name))
	if err != nil {
		return err
	}
	entry.name = strings.Clone(path.Base(name))
	if old := folder.children[entry.name]; old != nil && old.IsDir() {
		return errFileAndFolder
	}
	folder.children[entry.name] = entry
	return nil
}

// count charges an entry to the limits.
func (f *FS) count(size int64) error {
	if f.limits.Files > 0 && f.files >= f.limits.Files {
		return fmt.Errorf("%w: more than %d files", ErrTooLarge, f.limits.Files)
	}
	if f.limits.Bytes > 0 && size > f.limits.Bytes-f.bytes {
		return f.tooManyBytes()
	}
	f.files++
	f.bytes += size
	return nil
}

func (f *FS) tooManyBytes() error {
	return fmt.Errorf("%w: unpacks to more than %d bytes", ErrTooLarge, f.limits.Bytes)
}

// addFolder makes a folder and those above it. It follows no link, so nothing is ever written through one.
func (f *FS) addFolder(name string) (*node, error) {
	folder := f.root
	if name == "." {
		return folder, nil
	}
	for part := range strings.SplitSeq(name, "/") {
		child := folder.children[part]
		if child == nil {
			if f.limits.Files > 0 && f.folders-maxDepth >= f.limits.Files {
				return nil, fmt.Errorf("%w: more than %d folders", ErrTooLarge, f.limits.Files)
			}
			f.folders++
			child = newFolder(strings.Clone(part), folder)
			folder.children[child.name] = child
		}
		if !child.IsDir() {
			return nil, errFileAndFolder
		}
		folder = child
	}
	return folder, nil
}

// cleanName turns an entry's name into a valid path of an fs.FS.
func cleanName(name string) (string, error) {
	// Old zip tools write names in the system's code page.
	name = strings.ToValidUTF8(name, "\uFFFD")
	name = strings.ReplaceAll(name, `\`, "/")
	if len(name) > maxPathBytes {
		return "", fmt.Errorf("%w: the path has more than %d bytes", ErrTooLarge, maxPathBytes)
	}
	clean := path.Clean(name)
	parts := strings.Split(name, "/")
	isTooLong := func(part string) bool { return len(part) > maxNameBytes }
	switch {
	case isAbsolute(clean) || slices.Contains(parts, ".."):
		return "", fmt.Errorf("the path %w", ErrOutside)
	case strings.Contains(name, "\x00"):
		return "", fmt.Errorf("%w: the path holds a zero byte", ErrCorrupt)
	case len(parts) > maxDepth:
		return "", fmt.Errorf("%w: the path is more than %d folders deep", ErrTooLarge, maxDepth)
	case slices.ContainsFunc(parts, isTooLong):
		return "", fmt.Errorf("%w: a name has more than %d bytes", ErrTooLarge, maxNameBytes)
	}
	return clean, nil
}

// isAbsolute reports whether a path starts at the root, or at a Windows drive.
func isAbsolute(name string) bool {
	hasDrive := len(name) >= 3 && name[1:3] == ":/"
	return hasDrive || strings.HasPrefix(name, "/")
}
