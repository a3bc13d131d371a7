package worker

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/kubevet/kubevet/internal/worker/child"
)

// greeting is the line that starts a worker's replies. What comes before it was printed while the program's packages were initialized.
const greeting = "kubevet worker ready\n"

var errNotReady = errors.New("start a worker process: it ended while the program's packages were initialized")

// process is a worker, as its parent sees it.
type process struct {
	*child.Process
	in      *bufio.Reader
	out     *bufio.Writer
	encoder *gob.Encoder
	decoder *gob.Decoder

	hasGreeted bool
	role       string
	has        map[Key]bool
	expiry     *time.Timer
}

func start() (*process, error) {
	started, err := child.Start()
	if err != nil {
		return nil, err
	}
	in, out := bufio.NewReaderSize(started.Replies, pipeBuffer), bufio.NewWriterSize(started.Requests, pipeBuffer)
	return &process{Process: started, has: map[Key]bool{}, in: in, out: out, encoder: gob.NewEncoder(out), decoder: gob.NewDecoder(in)}, nil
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
	backstop, spare := time.AfterFunc(patience*r.Time, p.Kill), context.AfterFunc(ctx, p.Kill)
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
	if err != nil {
		return answer, ErrEnded
	}
	return p.readReply(r)
}

func (p *process) readReply(r request) (answer reply, _ error) {
	if first, err := p.in.Peek(1); err == nil && first[0] == noticeMark {
		var notice limitNotice
		if _, err := io.ReadFull(p.in, notice[:]); err != nil {
			return answer, ErrEnded
		}
		return answer, notice.errorFor(r)
	}
	if p.decoder.Decode(&answer) != nil {
		return answer, ErrEnded
	}
	return answer, nil
}

func (p *process) end() {
	if p.expiry != nil {
		p.expiry.Stop()
	}
	p.End()
}
