// Package product builds kubevet and runs it as its users do.
package product

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// Root is the checkout's folder.
var Root = sync.OnceValue(func() string {
	modFile, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		panic(err)
	}
	return filepath.Dir(string(modFile))
})

// build lets go decide whether the binary is current, which is quick when it is.
var build = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("make", "-C", Root(), "build").CombinedOutput()
})

// Binary returns the path of a current build.
func Binary(tb testing.TB) string {
	tb.Helper()
	if output, err := build(); err != nil {
		tb.Fatalf("build kubevet: %v\n%s", err, output)
	}
	return filepath.Join(Root(), "bin", "kubevet")
}

// Outcome is how a command ended.
type Outcome struct {
	Stdout, Stderr string
	Exit           int
}

// Run waits for a command.
func Run(tb testing.TB, command *exec.Cmd) Outcome {
	tb.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		tb.Fatal(err)
	}
	return Outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Folder returns a new folder with the files, which are given as names and texts by turns.
func Folder(tb testing.TB, files ...string) string {
	tb.Helper()
	dir := tb.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

// Server is a running kubevet serve.
type Server struct {
	URL     string
	Process *os.Process

	command *exec.Cmd
	logged  chan string
	ended   sync.Once
	log     string
}

// Serve starts a server on a free loopback port, and ends it with the test.
func Serve(tb testing.TB, flags ...string) *Server {
	tb.Helper()
	return Start(tb, exec.Command(Binary(tb), append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...))
}

// Start runs a command that becomes a server, and waits for it to say where it listens.
func Start(tb testing.TB, command *exec.Cmd) *Server {
	tb.Helper()
	stderr, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		tb.Fatal(err)
	}
	s := &Server{Process: command.Process, command: command, logged: make(chan string, 1)}
	lines := bufio.NewReader(stderr)
	first, _ := lines.ReadString('\n') // what is no URL is reported below
	go func() {
		const kept = 1 << 20
		var log strings.Builder
		_, _ = io.CopyN(&log, lines, kept)
		_, _ = io.Copy(io.Discard, lines)
		s.logged <- log.String()
	}()
	tb.Cleanup(func() {
		// A kill would not reach a server that make has started.
		_ = s.Process.Signal(syscall.SIGTERM) // it may have ended
		s.Wait()
	})
	var listening struct{ URL string }
	if json.Unmarshal([]byte(first), &listening) != nil || listening.URL == "" {
		tb.Fatalf("the server did not start: %s", first)
	}
	s.URL = listening.URL
	return s
}

// Wait returns the start of the log, and the exit code, once the server has ended.
func (s *Server) Wait() (log string, exit int) {
	s.ended.Do(func() {
		s.log = <-s.logged
		_ = s.command.Wait() // the exit code tells
	})
	return s.log, s.command.ProcessState.ExitCode()
}
