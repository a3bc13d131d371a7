// Package worker runs work that cannot be cancelled in child processes of the same binary. A worker
// that passes its time or memory limit is ended, and the next task gets a new one.
//
// A worker does one task at a time, opens no file and no connection, and never outlives its parent.
package worker

import (
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"time"
)

// Task is a function that workers can run. Its input and output cross the pipe as gob.
type Task[In, Out any] struct{ name string }

var tasks = map[string]func(input any) (any, error){}

// NewTask registers a function. Call it while packages are initialized, so that parent and worker know the same tasks.
func NewTask[In, Out any](name string, run func(In) (Out, error)) Task[In, Out] {
	if tasks[name] != nil {
		panic("worker: duplicate task " + name)
	}
	gob.Register(box[In]{})
	gob.Register(box[Out]{})
	tasks[name] = func(input any) (any, error) {
		output, err := run(input.(box[In]).Value)
		return box[Out]{output}, err
	}
	return Task[In, Out]{name}
}

// box gives any value, even a nil one, a type that gob can send as an interface.
type box[T any] struct{ Value T }

// Call is how one task is to run.
type Call struct {
	// Time is the processor time that each step of the task may take. A busy machine does not use it up.
	Time time.Duration
	// Role, if set, keeps the task to workers that have had no other. It is for state that a process can set only once.
	Role string
	// Trusted is set on a task that runs no program from the input. It never waits behind those that do.
	Trusted bool
	// MayNeedMore lets a task that passes its share of the memory run again with all of it.
	MayNeedMore bool
	// Shared are the values that the input refers to.
	Shared []SharedValue
}

// Run does the task in a worker. The error is a *LimitError if the task passed a limit, ErrEnded if the
// worker ended for another reason, and else the task's own or the context's.
func (t Task[In, Out]) Run(ctx context.Context, pool *Pool, call Call, input In) (output Out, err error) {
	value, err := pool.run(ctx, call, request{Task: t.name, Time: call.Time, Input: box[In]{input}})
	if err != nil {
		return output, err
	}
	return value.(box[Out]).Value, nil
}

// LimitError says that a task passed a limit.
type LimitError struct {
	// Step is what the task last gave to Step.
	Step int
	// One of these is set.
	Time   time.Duration
	Memory int64
}

func (e *LimitError) Error() string {
	if e.Memory > 0 {
		return fmt.Sprintf("it needs more than %d MiB of memory", e.Memory>>20)
	}
	return fmt.Sprintf("it takes more than %s", e.Time)
}

// ErrEnded is the error of a task whose worker crashed or was killed, twice.
var ErrEnded = errors.New("its worker process ended")

// Key names a shared value by its content.
type Key [sha256.Size]byte

// KeyOf hashes some parts, each kept apart from the next.
func KeyOf(parts ...[]byte) Key {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:", len(part))
		hash.Write(part)
	}
	return Key(hash.Sum(nil))
}

// Shared refers to a large value that each worker is sent only once, and keeps. What the value
// caches in its unexported fields then serves later tasks too. The zero value refers to nothing.
type Shared[T any] struct {
	Key   Key
	value *T
}

// RegisterShared makes a type known to workers. Call it while packages are initialized.
func RegisterShared[T any]() { gob.Register(new(T)) }

// Share gives a value the key by which workers know it.
func Share[T any](key Key, value *T) Shared[T] { return Shared[T]{key, value} }

// Get returns the value, in the parent and in a worker alike, or nil.
func (s Shared[T]) Get() *T {
	if s.value != nil || s.Key == (Key{}) {
		return s.value
	}
	return received[s.Key].(*T)
}

// Attach adds the value to those that a call takes along.
func (s Shared[T]) Attach(call *Call) {
	if s.value != nil {
		call.Shared = append(call.Shared, SharedValue{s.Key, s.value})
	}
}

// SharedValue is a shared value of any type.
type SharedValue struct {
	Key   Key
	Value any
}

// request and reply are what crosses the pipes.
type request struct {
	Task   string
	Time   time.Duration
	Memory int64
	Shared []SharedValue
	Input  any
}

type reply struct {
	Output any
	Error  string
	// Retiring is set when the worker has kept so much that the next task would not have its share.
	Retiring bool
}
