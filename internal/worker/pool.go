package worker

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// leastShare is the memory that a task needs for real input.
const leastShare = 128 << 20

// Pool starts workers on first use, and ends them when they are idle. It is safe for concurrent use.
type Pool struct {
	// total is the memory of all the tasks that are not trusted, and share that of one.
	total, share int64
	memory       *semaphore.Weighted
	trusted      *semaphore.Weighted
	// most is the number of processes above which an idle one makes room for a new one.
	most    int
	idleFor time.Duration

	lock sync.Mutex
	// idle has the most recently used last.
	idle    []*process
	running int
}

// NewPool returns a pool whose untrusted tasks have so many bytes together. roles is how many different ones its calls may have.
func NewPool(memory int64, roles int) *Pool {
	cores := runtime.GOMAXPROCS(0)
	return &Pool{
		total: memory, share: min(memory, max(leastShare, memory/int64(cores))),
		memory: semaphore.NewWeighted(memory), trusted: semaphore.NewWeighted(int64(cores)),
		most: cores + roles, idleFor: 15 * time.Second,
	}
}

// Running counts the workers, busy or idle.
func (p *Pool) Running() int {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.running
}

type waitHook struct{}

// BeforeWaiting returns a context under which hook is called before a task waits behind untrusted ones.
func BeforeWaiting(ctx context.Context, hook func()) context.Context {
	return context.WithValue(ctx, waitHook{}, hook)
}

func (p *Pool) run(ctx context.Context, call Call, r request) (any, error) {
	r.Memory = p.share
	output, err := p.attempt(ctx, call, r, p.take)
	if errors.Is(err, ErrEnded) || errors.Is(err, errNotReady) {
		// Something else may have killed it, and the idle ones too.
		output, err = p.attempt(ctx, call, r, p.startNew)
	}
	if limit, ok := errors.AsType[*LimitError](err); ok && limit.Memory > 0 && call.MayNeedMore && p.share < p.total {
		r.Memory = p.total
		return p.attempt(ctx, call, r, p.startNew)
	}
	return output, err
}

func (p *Pool) attempt(ctx context.Context, call Call, r request, find func(role string) (*process, error)) (any, error) {
	turns, amount := p.memory, r.Memory
	if call.Trusted {
		turns, amount = p.trusted, 1
	} else if hook, ok := ctx.Value(waitHook{}).(func()); ok {
		hook()
	}
	if err := turns.Acquire(ctx, amount); err != nil {
		return nil, err
	}
	defer turns.Release(amount)
	worker, err := find(call.Role)
	if err != nil {
		return nil, err
	}
	answer, err := worker.exchange(ctx, r, call.Shared)
	// What a task has left of more than a share would count against the next one.
	if err != nil || answer.Retiring || r.Memory > p.share {
		p.end(worker)
	} else {
		p.rest(worker)
	}
	switch {
	case err != nil:
		return nil, err
	case answer.Error != "":
		return nil, errors.New(answer.Error)
	}
	return answer.Output, nil
}

// take returns an idle worker that can have the role, or starts one.
func (p *Pool) take(role string) (*process, error) {
	p.lock.Lock()
	worker := p.takeIdle(func(w *process) bool { return w.role == role })
	if worker == nil {
		worker = p.takeIdle(func(w *process) bool { return w.role == "" || role == "" })
	}
	p.lock.Unlock()
	if worker == nil {
		return p.startNew(role)
	}
	if role != "" {
		worker.role = role
	}
	return worker, nil
}

// startNew starts a worker. In a full pool, the one that has been idle longest makes room.
func (p *Pool) startNew(role string) (*process, error) {
	p.lock.Lock()
	var spare *process
	if p.running >= p.most && len(p.idle) > 0 {
		spare, p.idle = p.idle[0], p.idle[1:]
	}
	p.running++
	p.lock.Unlock()

	if spare != nil {
		p.end(spare)
	}
	worker, err := start()
	if err != nil {
		p.end(nil)
		return nil, err
	}
	worker.role = role
	return worker, nil
}

func (p *Pool) takeIdle(fits func(*process) bool) *process {
	for i, worker := range slices.Backward(p.idle) {
		if fits(worker) {
			p.idle = slices.Delete(p.idle, i, i+1)
			return worker
		}
	}
	return nil
}

func (p *Pool) rest(worker *process) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.idle = append(p.idle, worker)
	if worker.expiry != nil {
		worker.expiry.Reset(p.idleFor)
		return
	}
	worker.expiry = time.AfterFunc(p.idleFor, func() {
		p.lock.Lock()
		expired := p.takeIdle(func(w *process) bool { return w == worker })
		p.lock.Unlock()
		if expired != nil {
			p.end(expired)
		}
	})
}

// end waits until the worker's memory is free. The worker is nil if it did not start.
func (p *Pool) end(worker *process) {
	if worker != nil {
		worker.end()
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	p.running--
}
