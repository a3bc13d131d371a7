package disk

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/kubevet/kubevet/policy/edit"
	"github.com/kubevet/kubevet/source/tree"
)

// ErrInterrupted is the error of a write that a signal has met. The file is whole, and no copy of it is left.
var ErrInterrupted = errors.New("interrupted")

// Replace gives a file new text in one step, and keeps its encoding, owner and mode. A link stays a link.
func Replace(file *tree.File, text []byte) error {
	if file.Tree.IsReachedOnlyByLink(file) {
		return fmt.Errorf("%s was not changed: it is a link that leads out of the repository", file.Name)
	}
	// An end at the wrong moment would leave a copy of what may be a Secret.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	err := replace(Native(file.Path), file.Data, text)
	signal.Stop(signals)
	switch {
	case len(signals) > 0:
		return ErrInterrupted
	case err != nil:
		return fmt.Errorf("%s was not changed: %w", file.Name, err)
	}
	return nil
}

func replace(path string, before, after []byte) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Mode().Perm()&0o200 == 0:
		return errors.New("it is read-only")
	case hasOtherNames(path, info):
		return errors.New("it has hard links, which would keep the old text")
	}
	original, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !bytes.Equal(original, before) {
		return errors.New("something else has written to it since it was read")
	}
	data, err := edit.Encode(original, after)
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
