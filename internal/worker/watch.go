package worker

import (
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
	return int64(live[0].Value.Uint64()) > current.memory/3
}

// watch ends the process when the current step passes a limit. Go's scheduler lets it run whatever the task does.
func (s *server) watch() {
	const interval = 4 * time.Millisecond
	var seenSteps int
	var stepStarted time.Duration
	for range time.Tick(interval) {
		// The lock keeps the task from finishing, so that the blame cannot fall on the next one.
		current.Lock()
		if current.busy {
			used := processorTime()
			if current.steps != seenSteps {
				seenSteps, stepStarted = current.steps, used
			}
			switch {
			case heldMemory() > current.memory:
				s.send(reply{Exceeded: &LimitError{Step: current.step, Memory: current.memory}})
			case used-stepStarted > current.time:
				s.send(reply{Exceeded: &LimitError{Step: current.step, Time: current.time}})
			}
		}
		current.Unlock()
	}
}

// heldMemory is the heap and the stacks that are in use, with the runtime's own.
func heldMemory() int64 {
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	metrics.Read(memory)
	return int64(memory[0].Value.Uint64() - memory[1].Value.Uint64() - memory[2].Value.Uint64())
}
