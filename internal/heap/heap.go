// Package heap paces the garbage collector for work that makes much garbage and keeps little.
// It imports only the runtime, so that it starts before Kubernetes' packages, which allocate a lot.
package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"syscall"
)

// headroom is the least that the heap may grow between collections. A large one may grow by half.
var headroom atomic.Uint64

// ForServer trades a little speed for memory, which a server holds for good.
func ForServer() {
	headroom.Store(32 << 20)
	runtime.GC()
}

func init() {
	headroom.Store(72 << 20)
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
	debug.SetGCPercent(int(max(50, 100*headroom.Load()/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new(*byte), pace, struct{}{})
}
