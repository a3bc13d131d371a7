//go:build unix

package disk

import (
	"bytes"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/kubevet/kubevet/test/product"
)

func TestASignalDuringAWriteLeavesNoCopy(t *testing.T) {
	// The signals that miss the write must not end the test.
	missed := make(chan os.Signal, 1)
	signal.Notify(missed, syscall.SIGHUP)
	done := make(chan struct{})
	defer close(done)
	go func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(time.Millisecond):
				_ = syscall.Kill(os.Getpid(), syscall.SIGHUP) // a process may signal itself
			}
		}
	}()
	dir := product.Folder(t, "a.yaml", "old")
	text := bytes.Repeat([]byte("new\n"), 1<<20)
	var err error
	for attempt := 0; err == nil && attempt < 100; attempt++ {
		files := treeOf(t, filepath.Join(dir, "a.yaml"))
		file, _ := files.Open(files.Paths[0])
		err = Replace(file, text)
	}
	left, _ := os.ReadDir(dir)
	if written, _ := os.ReadFile(filepath.Join(dir, "a.yaml")); !errors.Is(err, ErrInterrupted) || len(left) != 1 || !bytes.Equal(written, text) {
		t.Errorf("got %v, %d files and %d bytes", err, len(left), len(written))
	}
}
