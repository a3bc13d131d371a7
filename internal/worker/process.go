package worker

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// childArgument and childVariable tell a process that it is a worker.
const (
	childArgument = "kubevet-worker"
	childVariable = "KUBEVET_IS_WORKER"
)

// greeting is the line that starts a worker's replies. What comes before it was printed while the program's packages were initialized.
const greeting = "kubevet worker ready\n"

var errNotReady = errors.New("start a worker process: it ended while the program's packages were initialized")

// process is a worker, as its parent sees it.
type process struct {
	command *exec.Cmd
	// lifeline is never written to. The worker ends when it closes, which it also does when the parent dies.
	lifeline *os.File
	in       *bufio.Reader
	out      *bufio.Writer
	encoder  *gob.Encoder
	decoder  *gob.Decoder

	hasGreeted bool
	role       string
	has        map[Key]bool
	expiry     *time.Timer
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

func start() (_ *process, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("start a worker process: %w", err)
		}
	}()
	command := exec.Command(executable(), childArgument)
	command.Args[0], command.Env = os.Args[0], []string{childVariable + "=1"}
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
	in, out := bufio.NewReaderSize(stdout, pipeBuffer), bufio.NewWriterSize(stdin, pipeBuffer)
	return &process{
		command: command, lifeline: lifeline, has: map[Key]bool{},
		in: in, out: out, encoder: gob.NewEncoder(out), decoder: gob.NewDecoder(in),
	}, nil
}

const pipeBuffer = 64 << 10

// exchange sends one request, and waits for its reply. After an error, the worker is of no more use.
func (p *process) exchange(ctx context.Context, r request, shared []SharedValue) (answer reply, err error) {
	for _, value := range shared {
		if !p.has[value.Key] {
			p.has[value.Key], r.Shared = true, append(r.Shared, value)
		}
	}
	// The worker watches its own limits. This is for one that has been stopped, or is stuck in the runtime.
	const patience = 200
	kill := func() { _ = p.command.Process.Kill() } // it may have ended
	backstop, spare := time.AfterFunc(patience*r.Time, kill), context.AfterFunc(ctx, kill)
	answer, err = p.ask(r)
	backstop.Stop()
	if !spare() {
		return answer, ctx.Err()
	}
	return answer, err
}

func (p *process) ask(r request) (answer reply, _ error) {
	for !p.hasGreeted {
		line, err := p.in.ReadString('\n')
		if err != nil {
			return answer, errNotReady
		}
		p.hasGreeted = line == greeting
	}
	err := p.encoder.Encode(r)
	if err == nil {
		err = p.out.Flush()
	}
	if _, isPipe := errors.AsType[*fs.PathError](err); err != nil && !isPipe {
		return answer, fmt.Errorf("send a task to a worker: %w", err)
	}
	if err != nil || p.decoder.Decode(&answer) != nil {
		return answer, ErrEnded
	}
	return answer, nil
}

func (p *process) kill() {
	if p.expiry != nil {
		p.expiry.Stop()
	}
	// Each of these fails only if the worker has ended, or to say how it did.
	_, _, _ = p.command.Process.Kill(), p.command.Wait(), p.lifeline.Close()
}
