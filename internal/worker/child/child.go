// Package child starts this binary again as a worker. It imports little, so that a program can do that early in its own start.
package child

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
)

// argument and variable tell a process that it is a worker.
const (
	argument = "kubevet-worker"
	variable = "KUBEVET_IS_WORKER"
)

// IsThisProcess reports whether Start has started the process that asks.
func IsThisProcess() bool {
	return len(os.Args) == 2 && os.Args[1] == argument && os.Getenv(variable) != ""
}

// Process is a worker that has been started.
type Process struct {
	Requests io.Writer
	Replies  io.Reader

	command *exec.Cmd
	// lifeline is never written to. The worker ends when it closes, which it also does when the parent dies.
	lifeline *os.File
}

// ahead holds the worker that StartAhead has started, until Start hands it out.
var ahead = make(chan *Process, 1)

// StartAhead starts the worker that Start will return first. Call it at most once.
func StartAhead() {
	// Start would meet the same error, and report it.
	if p, err := spawn(); err == nil {
		ahead <- p
	}
}

// Start returns a new worker, which may still be initializing its packages.
func Start() (*Process, error) {
	select {
	case p := <-ahead:
		return p, nil
	default:
	}
	p, err := spawn()
	if err != nil {
		return nil, fmt.Errorf("start a worker process: %w", err)
	}
	return p, nil
}

func spawn() (*Process, error) {
	command := exec.Command(executable(), argument)
	command.Args[0], command.Env = os.Args[0], []string{variable + "=1"}
	workersEnd, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer workersEnd.Close()
	// Standard error is the one further handle that every system passes on. What libraries would print there is lost, as it should be.
	command.Stderr = workersEnd
	stdin, stdinErr := command.StdinPipe()
	stdout, stdoutErr := command.StdoutPipe()
	if err = errors.Join(stdinErr, stdoutErr); err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, errors.Join(err, lifeline.Close())
	}
	return &Process{Requests: stdin, Replies: stdout, command: command, lifeline: lifeline}, nil
}

func executable() string {
	// This still names the running binary once an upgrade has replaced its file.
	if _, err := os.Stat("/proc/self/exe"); err == nil && runtime.GOOS == "linux" {
		return "/proc/self/exe"
	}
	if path, err := os.Executable(); err == nil {
		return path
	}
	return os.Args[0]
}

// Kill stops the worker, and does not wait for it.
func (p *Process) Kill() {
	_ = p.command.Process.Kill() // it may have ended
}

// End stops the worker, and waits until its memory is free.
func (p *Process) End() {
	p.Kill()
	// These fail only to say how the worker has ended.
	_, _ = p.command.Wait(), p.lifeline.Close()
}
