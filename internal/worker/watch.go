package worker

import (
	"encoding/binary"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// current is the task that this worker is doing.
var current struct {
	sync.Mutex
	busy   bool
	time   time.Duration
	memory int64
	// step is the task's own number. steps counts every step of every task.
	step, steps int
	overrun     memoryOverrun
}

// Step tells that a task has come to its next part, which gets the whole time limit anew. The
// number is reported if that part passes a limit. Outside a worker, it does nothing.
func Step(number int) {
	current.Lock()
	defer current.Unlock()
	current.step = number
	current.steps++
}

func begin(timeLimit time.Duration, memory int64) {
	current.Lock()
	defer current.Unlock()
	if memory != current.memory {
		// Garbage must never be what passes the limit.
		debug.SetMemoryLimit(memory * 3 / 4)
	}
	current.busy, current.time, current.memory, current.step = true, timeLimit, memory, 0
	current.steps++
}

// finish reports whether the worker keeps too much to take another task.
func finish() (isFull bool) {
	current.Lock()
	defer current.Unlock()
	current.busy = false
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	// The next task must not be blamed for an overrun of this one.
	return current.overrun.hasBegun || int64(live[0].Value.Uint64()) > current.memory/3
}

// watch ends the process when the current step passes a limit. Once it has started the work, it allocates
// nothing: the runtime would make it wait for the garbage collector, which waits for a task that is copying gigabytes.
func watch(replies *os.File, work func()) {
	const interval = 4 * time.Millisecond
	var seenSteps int
	var stepStarted time.Duration
	memory, lastWords := newMemoryGauge(), new(limitNotice)
	end := func(step int, isOfMemory bool) {
		lastWords.set(step, isOfMemory)
		_, _ = replies.Write(lastWords[:]) // it fails only if the parent has gone
		os.Exit(1)
	}
	// A goroutine's first sleep allocates its timer.
	time.Sleep(time.Nanosecond)
	go work()
	for {
		time.Sleep(interval)
		// The lock keeps the task from finishing, so that the blame cannot fall on the next one.
		current.Lock()
		if current.busy {
			used := processorTime()
			if current.steps != seenSteps {
				seenSteps, stepStarted = current.steps, used
			}
			if current.overrun.hasLasted(memory.held() > current.memory, current.step, used) {
				end(current.overrun.step, true)
			}
			if used-stepStarted > current.time {
				end(current.step, false)
			}
		}
		current.Unlock()
	}
}

type memoryGauge []metrics.Sample

func newMemoryGauge() memoryGauge {
	gauge := memoryGauge{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	// The first reading allocates.
	metrics.Read(gauge)
	return gauge
}

// held is the heap and the stacks that are in use, with the runtime's own.
func (g memoryGauge) held() int64 {
	metrics.Read(g)
	return int64(g[0].Value.Uint64() - g[1].Value.Uint64() - g[2].Value.Uint64())
}

// memoryOverrun is a run of readings past the memory limit. One proves nothing, since garbage can outrun the collector.
type memoryOverrun struct {
	hasBegun bool
	since    time.Duration
	// step is the one in which it began. A later step is not to blame.
	step int
}

// collectorsGrace is processor time, so that a busy machine does not shorten it.
const collectorsGrace = 20 * time.Millisecond

// hasLasted takes a reading, and reports whether the collector has had its time to no avail.
func (o *memoryOverrun) hasLasted(isPastLimit bool, step int, used time.Duration) bool {
	if isPastLimit && !o.hasBegun {
		o.since, o.step = used, step
	}
	o.hasBegun = isPastLimit
	return isPastLimit && used-o.since >= collectorsGrace
}

// limitNotice is sent in place of a reply, since gob allocates. It has noticeMark, 1 for memory or 0 for time, and the step.
type limitNotice [10]byte

// noticeMark starts no message of gob's, whose first byte is a length.
const noticeMark = 0

func (n *limitNotice) set(step int, isOfMemory bool) {
	n[0] = noticeMark
	if isOfMemory {
		n[1] = 1
	}
	binary.BigEndian.PutUint64(n[2:], uint64(step))
}

func (n *limitNotice) errorFor(r request) *LimitError {
	step := int(binary.BigEndian.Uint64(n[2:]))
	if n[1] == 1 {
		return &LimitError{Step: step, Memory: r.Memory}
	}
	return &LimitError{Step: step, Time: r.Time}
}
