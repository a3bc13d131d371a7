package archive

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
)

func (f *FS) readTarGzip(data []byte) error {
	packed := bytes.NewBuffer(data)
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return damaged(err)
	}
	unpacked.Multistream(false)
	return f.readTar(&gzipMembers{packed: packed, unpacked: unpacked})
}

func (f *FS) readTar(r io.Reader) error {
	stream := &tarStream{reader: r, files: f}
	entries := tar.NewReader(stream)
	last := ""
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		// With GODEBUG=tarinsecurepath=0, a header comes with this error. cleanName judges it.
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return afterEntry(last, damaged(err))
		}
		if err := f.addTarEntry(header, entries); err != nil {
			return entryError(header.Name, err)
		}
		last = header.Name
	}
	if stream.ranDry {
		return afterEntry(last, fmt.Errorf("%w: the end of the archive is missing", ErrCorrupt))
	}
	// gzip checks its sum only at its very end.
	if _, err := io.Copy(io.Discard, stream); err != nil {
		return afterEntry(last, damaged(err))
	}
	return nil
}

func (f *FS) addTarEntry(header *tar.Header, content io.Reader) error {
	if header.Typeflag == tar.TypeXGlobalHeader {
		return nil
	}
	name, err := cleanName(header.Name)
	if err != nil || isMacMetadata(name) {
		return err
	}
	switch header.Typeflag {
	case tar.TypeDir:
		_, err := f.addFolder(name)
		return err
	case tar.TypeSymlink:
		return f.addLink(name, header.Linkname)
	case tar.TypeLink:
		return f.addHardLink(name, header.Linkname)
	case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
		data, err := f.readContent(content, header.Size)
		if err != nil {
			return err
		}
		return f.addFile(name, data)
	}
	return nil
}

// addHardLink adds a copy of an earlier entry. Its target is relative to the top of the tree.
func (f *FS) addHardLink(name, target string) error {
	clean, err := cleanName(target)
	if err != nil {
		return fmt.Errorf("the hard link to %.200q: %w", target, err)
	}
	original, err := f.resolve(clean, false)
	if err != nil || original.IsDir() {
		return fmt.Errorf("%w: the hard link's target %.200q is no earlier file", ErrCorrupt, target)
	}
	if original.isLink() {
		return f.addLink(name, string(original.data))
	}
	return f.addFile(name, original.data)
}

func afterEntry(name string, err error) error {
	if name == "" {
		return err
	}
	return fmt.Errorf("after entry %.200q: %w", name, err)
}

// tarStream watches the bytes that the tar reader takes.
type tarStream struct {
	reader io.Reader
	files  *FS
	taken  int64
	// ranDry tells a tar that was cut between two entries from a whole one. The tar reader gives io.EOF for both.
	ranDry bool
}

func (s *tarStream) Read(p []byte) (int, error) {
	n, err := s.reader.Read(p)
	s.taken += int64(n)
	if s.taken > s.allowance() {
		return 0, s.files.tooManyBytes()
	}
	if n == 0 && errors.Is(err, io.EOF) {
		s.ranDry = true
	}
	return n, err
}

// allowance also bounds what never reaches the tree: headers, padding and entries that are left out.
func (s *tarStream) allowance() int64 {
	const perEntry, once = 16 << 10, 1 << 20
	limit := s.files.limits.Bytes
	if limit <= 0 || limit > math.MaxInt64/2 {
		return math.MaxInt64
	}
	return limit + int64(s.files.files+s.files.folders)*perEntry + once
}

// gzipMembers reads each member of a gzip file. Unlike gzip.Reader, it accepts the zeros that bsdtar pads a pipe with.
type gzipMembers struct {
	packed   *bytes.Buffer
	unpacked *gzip.Reader
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	n, err := g.unpacked.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	if len(bytes.TrimLeft(g.packed.Bytes(), "\x00")) == 0 {
		return n, io.EOF
	}
	err = g.unpacked.Reset(g.packed)
	g.unpacked.Multistream(false)
	return n, err
}
