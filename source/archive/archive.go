// Package archive holds a tree of files in memory, and moves it from and to tar, tar.gz and zip.
// An archive is untrusted: it is refused if it leaves its tree, passes a limit or is damaged.
package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// The causes for which an archive or an entry is refused.
var (
	ErrTooLarge = errors.New("too large")
	ErrOutside  = errors.New("leaves the tree")
	ErrCorrupt  = errors.New("cut off or corrupt")
)

// Limits bound a tree. A limit of zero is no limit.
type Limits struct {
	// Files counts files and links, also those that a later entry replaces.
	// Folders have a count of their own, which may pass this one by the depth of one path.
	Files int
	// Bytes is the sum of all contents and link targets.
	Bytes int64
}

// Is reports whether data starts like a tar, a gzip or a zip file.
func Is(data []byte) bool {
	return isGzip(data) || isZip(data) || isTar(data)
}

func isGzip(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\x1f\x8b"))
}

func isZip(data []byte) bool {
	const firstEntry, emptyArchive = "PK\x03\x04", "PK\x05\x06"
	return bytes.HasPrefix(data, []byte(firstEntry)) || bytes.HasPrefix(data, []byte(emptyArchive))
}

func isTar(data []byte) bool {
	const offset, posix, gnu = 257, "ustar\x00", "ustar  \x00"
	magic := data[min(offset, len(data)):]
	return bytes.HasPrefix(magic, []byte(posix)) || bytes.HasPrefix(magic, []byte(gnu))
}

// Read unpacks a tar, tar.gz or zip archive. Of two entries with one name, the last wins.
// Devices, pipes and the metadata files of macOS are left out.
// Every error is one of ErrTooLarge, ErrOutside and ErrCorrupt, and names the entry if there is one to blame.
func Read(data []byte, limits Limits) (*FS, error) {
	files := New(limits)
	var err error
	switch {
	case isGzip(data):
		err = files.readTarGzip(data)
	case isZip(data):
		err = files.readZip(data)
	case isTar(data):
		err = files.readTar(bytes.NewReader(data))
	default:
		err = fmt.Errorf("%w: not a tar, tar.gz or zip archive", ErrCorrupt)
	}
	if err != nil {
		return nil, err
	}

	// A later link can change where an earlier one leads.
	for _, name := range files.links {
		if err := files.checkLink(name); err != nil {
			return nil, entryError(name, err)
		}
	}
	return files, nil
}

// readContent reads an entry, and stops as soon as it passes the limit.
// The declared size serves only to refuse early.
func (f *FS) readContent(r io.Reader, declared int64) ([]byte, error) {
	if f.limits.Bytes > 0 {
		left := f.limits.Bytes - f.bytes
		if declared > left {
			return nil, f.tooManyBytes()
		}
		r = io.LimitReader(r, left+1)
	}
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, damaged(err)
	}
	return data, nil
}

// isMacMetadata reports whether macOS made the entry, to hold another file's attributes.
func isMacMetadata(name string) bool {
	parts := strings.Split(name, "/")
	return strings.HasPrefix(parts[len(parts)-1], "._") || slices.Contains(parts, "__MACOSX")
}

// damaged classifies an error of a tar, gzip or zip reader.
func damaged(err error) error {
	if errors.Is(err, ErrTooLarge) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrCorrupt, err)
}

func entryError(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("entry %.200q: %w", name, err)
}
