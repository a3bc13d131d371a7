package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"strings"
)

func (f *FS) readZip(data []byte) error {
	entries, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	// With GODEBUG=zipinsecurepath=0, a reader comes with this error. cleanName judges each name.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return damaged(err)
	}
	for _, entry := range entries.File {
		if err := f.addZipEntry(entry); err != nil {
			return entryError(entry.Name, err)
		}
	}
	return nil
}

func (f *FS) addZipEntry(entry *zip.File) error {
	name, err := cleanName(entry.Name)
	if err != nil || isMacMetadata(name) {
		return err
	}
	if entry.Mode().IsDir() || strings.HasSuffix(entry.Name, `\`) {
		_, err := f.addFolder(name)
		return err
	}
	isLink := entry.Mode().Type() == fs.ModeSymlink
	if !isLink && !entry.Mode().IsRegular() {
		return nil
	}

	content, err := entry.Open()
	if err != nil {
		return damaged(err)
	}
	defer content.Close()
	data, err := f.readContent(content, entry.FileInfo().Size())
	if err != nil {
		return err
	}
	if isLink {
		return f.addLink(name, string(data))
	}
	return f.addFile(name, data)
}
