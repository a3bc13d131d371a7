package reference

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// process is a program that runs until its test ends.
type process struct {
	pid    int
	log    string
	exited chan struct{}
}

func launch(tb testing.TB, dir, binary string, args ...string) *process {
	tb.Helper()
	log, err := os.Create(filepath.Join(dir, filepath.Base(binary)+".log"))
	if err != nil {
		tb.Fatal(err)
	}
	defer log.Close()
	cmd := exec.Command(binary, args...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, endWithParent()
	if err := cmd.Start(); err != nil {
		tb.Fatalf("start %s: %v", binary, err)
	}
	p := &process{pid: cmd.Process.Pid, log: log.Name(), exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // the log says more than the exit status
		close(p.exited)
	}()
	tb.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have exited, and it holds nothing worth a clean stop
		<-p.exited
	})
	return p
}

func (p *process) lastWords() []byte {
	const most = 2000
	text, _ := os.ReadFile(p.log)
	return text[max(0, len(text)-most):]
}

// freeAddresses holds each port until it has them all, so that they differ.
func freeAddresses(tb testing.TB, count int) []string {
	tb.Helper()
	var addresses []string
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			tb.Fatal(err)
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}
