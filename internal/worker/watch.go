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
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	var seenSteps int
	var stepStarted time.Duration
	for range time.Tick(interval) {
		current.Lock()
		busy, limit, step, steps := current.busy, LimitError{Time: current.time, Memory: current.memory}, current.step, current.steps
		current.Unlock()
		if !busy {
			continue
		}
		used := processorTime()
		if steps != seenSteps {
			seenSteps, stepStarted = steps, used
		}
		metrics.Read(memory)
		switch held := int64(memory[0].Value.Uint64() - memory[1].Value.Uint64() - memory[2].Value.Uint64()); {
		case held > limit.Memory:
			s.send(reply{Exceeded: &LimitError{Step: step, Memory: limit.Memory}})
		case used-stepStarted > limit.Time:
			s.send(reply{Exceeded: &LimitError{Step: step, Time: limit.Time}})
		}
	}
}
