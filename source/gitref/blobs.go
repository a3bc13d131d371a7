package gitref

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"sync"
)

// blobReader reads blobs through one "git cat-file --batch", which it starts on first use.
type blobReader struct {
	repo repository

	mu       sync.Mutex
	closed   bool
	process  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func (b *blobReader) read(id string) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, fs.ErrClosed
	}
	data, err := b.ask(id)
	if err != nil {
		// The answers may be out of step, so the next read gets a new process.
		b.kill()
		return nil, fmt.Errorf("git cat-file %s: %w", id, err)
	}
	return data, nil
}

func (b *blobReader) ask(id string) ([]byte, error) {
	if b.process == nil {
		if err := b.start(); err != nil {
			return nil, err
		}
	}
	if _, err := fmt.Fprintln(b.requests, id); err != nil {
		return nil, err
	}
	header, err := b.answers.ReadString('\n')
	if err != nil {
		return nil, err
	}
	var size int
	if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil {
		return nil, fmt.Errorf("the answer is %q", header)
	}
	withLineEnd := make([]byte, size+1)
	if _, err := io.ReadFull(b.answers, withLineEnd); err != nil {
		return nil, err
	}
	return withLineEnd[:size], nil
}

func (b *blobReader) start() error {
	// The process lasts until Close, and not only for the call that made the Commit.
	process := b.repo.command(context.Background(), "cat-file", "--batch")
	requests, err := process.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	b.process, b.requests, b.answers = process, requests, bufio.NewReader(answers)
	return nil
}

func (b *blobReader) kill() {
	if b.process == nil {
		return
	}
	_ = b.process.Process.Kill()
	_ = b.process.Wait()
	b.process = nil
}

func (b *blobReader) close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	if b.process == nil {
		return nil
	}
	// Git exits at the end of its input.
	b.requests.Close()
	err := b.process.Wait()
	b.process = nil
	return err
}
