package walk

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/kubevet/kubevet/policy/manifest"
)

// Replace gives a file new text in one step, and keeps its encoding and mode. A link stays a link.
func Replace(file manifest.Source, text []byte) error {
	if err := replace(identity(filepath.FromSlash(file.Name)), file.Text, text); err != nil {
		return fmt.Errorf("%s was not changed: %w", file.Name, err)
	}
	return nil
}

func replace(path string, before, after []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	original, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !bytes.Equal(manifest.NewSource("", original).Text, before) {
		return errors.New("something else has written to it since it was read")
	}
	data, err := manifest.Encode(original, after)
	if err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), ".kubevet-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(data)
	if err := errors.Join(err, keepOwner(temporary, info), temporary.Chmod(info.Mode().Perm()), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
