package main

import (
	"bufio"
	"sync"
	"time"
)

// batchedLog holds lines for a moment, since a write for each request would take a tenth of its time.
type batchedLog struct {
	lock sync.Mutex
	out  *bufio.Writer
	due  bool
}

func (l *batchedLog) Write(line []byte) (int, error) {
	const delay = 20 * time.Millisecond
	l.lock.Lock()
	defer l.lock.Unlock()
	if !l.due {
		l.due = true
		time.AfterFunc(delay, l.flush)
	}
	return l.out.Write(line)
}

func (l *batchedLog) flush() {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.due = false
	_ = l.out.Flush() // a log that cannot be written has nowhere to say so
}
