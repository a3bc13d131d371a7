// Package heap paces the garbage collector for work that makes much garbage and keeps little.
// It imports only the runtime, so that it starts before Kubernetes' packages, which allocate a lot.
package heap

import (
	"runtime"
	"runtime/debug"
	"syscall"
)

var (
	// paced is false when the user has set GOGC.
	paced bool
	// ballast is never touched, so it takes no memory. It counts as live, and so puts off the next collection.
	ballast []byte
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

// ForInput is for a process that has read this many bytes to check, and will soon end.
func ForInput(size int) {
	switch {
	case !paced:
	case size > 16<<20:
		// The input is ballast enough, once the bytes that it was decoded from are gone.
		ballast = nil
		debug.SetGCPercent(40)
		debug.FreeOSMemory()
	case size > 256<<10 && ballast == nil:
		ballast = make([]byte, 112<<20)
		debug.SetGCPercent(50)
	}
}

// ForServer trades a little speed for memory, which a server holds for good.
func ForServer() {
	if paced {
		ballast = make([]byte, 28<<20)
		debug.SetGCPercent(50)
		debug.FreeOSMemory()
	}
}
