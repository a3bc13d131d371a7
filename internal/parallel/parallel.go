// Package parallel spreads work over all cores.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls work for each index below count, until one call fails or the context ends.
func Each(ctx context.Context, count int, work func(i int) error) error {
	return Wide(ctx, runtime.GOMAXPROCS(0), count, work)
}

// Wide is Each for work that mostly waits, on so many goroutines.
func Wide(ctx context.Context, goroutines, count int, work func(i int) error) error {
	var next atomic.Int64
	var failure atomic.Pointer[error]
	run := func() {
		// A panic on one of these goroutines would end the whole server.
		defer func() {
			if problem := recover(); problem != nil {
				failure.CompareAndSwap(nil, new(fmt.Errorf("internal error: a panic with a %T at %s", problem, debug.Stack())))
			}
		}()
		for ctx.Err() == nil && failure.Load() == nil {
			i := int(next.Add(1)) - 1
			if i >= count {
				return
			}
			if err := work(i); err != nil {
				failure.CompareAndSwap(nil, &err)
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(count, goroutines) - 1 {
		helpers.Go(run)
	}
	run()
	helpers.Wait()
	if err := failure.Load(); err != nil {
		return *err
	}
	return ctx.Err()
}

// Memo computes the value of each key once, also for callers that ask at the same time. The zero value is empty.
type Memo[K comparable, V any] struct {
	lock   sync.Mutex
	values map[K]func() (V, error)
}

// Get returns what compute gave for the key, the first time that it was asked for.
func (m *Memo[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	m.lock.Lock()
	get, known := m.values[key]
	if !known {
		if m.values == nil {
			m.values = map[K]func() (V, error){}
		}
		get = sync.OnceValues(compute)
		m.values[key] = get
	}
	m.lock.Unlock()
	return get()
}
