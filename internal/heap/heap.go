// Package heap paces the garbage collector for work that makes much garbage and keeps little.
// It imports only the runtime, so that it starts before Kubernetes' packages, which allocate a lot.
package heap

import (
	"runtime"
	"runtime/debug"
	"syscall"
)

// ballast is never touched, so it takes no memory. Between collections, the heap may grow by half of it and of what is live.
var ballast [][]byte

func init() {
	// Nothing here serves a heap profile, but a linked package turns its sampling on.
	runtime.MemProfileRate = 0
	if _, chosen := syscall.Getenv("GOGC"); !chosen {
		debug.SetGCPercent(50)
		// This starts one collection, while there is next to nothing to collect.
		ballast = [][]byte{make([]byte, 28<<20), make([]byte, 20<<20)}
	}
}

// ForInput is for a process that has read its whole input, and will soon end.
func ForInput(size int) {
	switch {
	case ballast == nil:
	case size > 16<<20:
		// The input is ballast enough, once the bytes that it was decoded from are gone.
		ballast = [][]byte{}
		debug.SetGCPercent(40)
		debug.FreeOSMemory()
	case size > 256<<10:
		ballast = append(ballast, make([]byte, 64<<20))
	}
}

// ForServer trades a little speed for memory, which a server holds for good.
func ForServer() {
	if ballast != nil {
		ballast = [][]byte{ballast[0]}
		debug.FreeOSMemory()
	}
}
