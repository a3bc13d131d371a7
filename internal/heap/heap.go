// Package heap paces the garbage collector for work that makes much garbage and keeps little.
// It imports only the runtime, so that it starts before Kubernetes' packages, which allocate a lot.
package heap

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"syscall"
)

var (
	// paced is false when the user has set GOGC.
	paced bool
	// ballast is never touched, so it takes no memory. It counts as live, and so puts off the next collection.
	ballast atomic.Pointer[[]byte]
)

func init() {
	// Nothing here serves a heap profile, but a linked package turns its sampling on.
	runtime.MemProfileRate = 0
	if _, chosen := syscall.Getenv("GOGC"); !chosen {
		// The first collection comes at 48 MiB, which a small run never reaches.
		paced = true
		debug.SetGCPercent(1200)
	}
}

var bytesRead atomic.Int64

// AfterReading is for a process that has read so many more bytes to check, and will soon end.
func AfterReading(size int) {
	const some, many = 256 << 10, 16 << 20
	after := bytesRead.Add(int64(size))
	switch before := after - int64(size); {
	case !paced:
	case before <= many && after > many:
		// The input is ballast enough.
		ballast.Store(nil)
		debug.SetGCPercent(40)
	case before <= some && after > some:
		ballast.Store(new(make([]byte, 112<<20)))
		debug.SetGCPercent(50)
	}
}

// ForServer trades a little speed for memory, which a server holds for good.
func ForServer() {
	if paced {
		ballast.Store(new(make([]byte, 28<<20)))
		debug.SetGCPercent(50)
		debug.FreeOSMemory()
	}
}
