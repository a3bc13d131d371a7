package archive

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
)

// Write packs the files, folders and links of a tree as tar.gz. Equal trees give equal bytes.
func Write(w io.Writer, files fs.FS) error {
	packed, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
	if err != nil {
		return err
	}
	entries := tar.NewWriter(packed)
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		return entryError(name, writeEntry(entries, files, name, entry.Type()))
	})
	if err != nil {
		return err
	}
	return errors.Join(entries.Close(), packed.Close())
}

func writeEntry(entries *tar.Writer, files fs.FS, name string, kind fs.FileMode) error {
	switch {
	case kind.IsDir():
		return entries.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: name + "/", Mode: 0o755})
	case kind == fs.ModeSymlink:
		target, err := fs.ReadLink(files, name)
		if err != nil {
			return err
		}
		return entries.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target, Mode: 0o777})
	case kind.IsRegular():
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		header := &tar.Header{Typeflag: tar.TypeReg, Name: name, Size: int64(len(data)), Mode: 0o644}
		if err := entries.WriteHeader(header); err != nil {
			return err
		}
		_, err = entries.Write(data)
		return err
	}
	return nil
}
