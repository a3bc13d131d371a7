// Package heap paces the garbage collector for work that makes much garbage and keeps little.
// It imports only the runtime, so that it starts before Kubernetes' packages, which allocate a lot.
package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
)

// headroom is the least that the heap may grow between collections. A large one may grow by half.
const headroom = 32 << 20

func init() {
	if _, chosen := syscall.Getenv("GOGC"); !chosen {
		pace(struct{}{})
	}
}

// pace runs again after each collection, which frees the object that it watches.
func pace(struct{}) {
	// The runtime also scales its own smallest heap of 4 MiB by the percentage.
	const smallestHeap = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(50, 100*headroom/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new(*byte), pace, struct{}{})
}
