package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

// parentVariable has the test binary act as a parent. It holds the address for its worker to call.
const parentVariable = "KUBEVET_TEST_PARENT"

// calling tells a test that it runs, and keeps busy until the test sends a byte. The connection ends with the worker.
var calling = NewTask("call", func(address string) (int, error) {
	connection, err := net.Dial("tcp", address)
	if err != nil {
		return 0, err
	}
	fmt.Fprintln(connection, os.Getpid())
	go spin(time.Minute)
	_, err = connection.Read(make([]byte, 1))
	return os.Getpid(), err
})

func actAsParent(address string) {
	_, err := calling.Run(context.Background(), NewPool(memory, 0), patient, address)
	fmt.Fprintln(os.Stderr, "the parent was not killed:", err)
	os.Exit(1)
}

// exchange is the test's end of the task calling.
type exchange struct {
	*testing.T
	*net.TCPListener
}

func listen(t *testing.T) exchange {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return exchange{t, listener}
}

// busyWorker is one whose task has begun.
type busyWorker struct {
	net.Conn
	process *os.Process
}

func (e exchange) next() busyWorker {
	e.Helper()
	must := func(err error) {
		e.Helper()
		if err != nil {
			e.Fatal(err)
		}
	}
	deadline := time.Now().Add(30 * time.Second)
	must(e.SetDeadline(deadline))
	connection, err := e.Accept()
	must(err)
	e.Cleanup(func() { connection.Close() })
	must(connection.SetDeadline(deadline))
	var pid int
	_, err = fmt.Fscanln(bufio.NewReader(connection), &pid)
	must(err)
	process, err := os.FindProcess(pid)
	must(err)
	return busyWorker{connection, process}
}

type outcome struct {
	pid int
	err error
}

func (e exchange) begin(ctx context.Context, pool *Pool) (busyWorker, <-chan outcome) {
	done := make(chan outcome, 1)
	go func() {
		pid, err := calling.Run(ctx, pool, patient, e.Addr().String())
		done <- outcome{pid, err}
	}()
	return e.next(), done
}

func (w busyWorker) finish() { fmt.Fprint(w, ".") }

// ends waits for the worker's process to end.
func (w busyWorker) ends() bool {
	_, err := io.Copy(io.Discard, w)
	return !errors.Is(err, os.ErrDeadlineExceeded)
}

func TestABusyWorkerEndsWithAParentThatIsKilled(t *testing.T) {
	e := listen(t)
	parent := exec.Command(os.Args[0])
	parent.Env, parent.Stderr = append(os.Environ(), parentVariable+"="+e.Addr().String()), os.Stderr
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	worker := e.next()
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait() // it says that it was killed
	if !worker.ends() {
		t.Error("the worker has outlived its parent;", worker.process.Kill())
	}
}

func TestCancellingATaskEndsItsWorker(t *testing.T) {
	pool := newPool(t, 1)
	ctx, cancel := context.WithCancel(t.Context())
	worker, done := listen(t).begin(ctx, pool)
	cancel()
	if got := <-done; !errors.Is(got.err, context.Canceled) || !worker.ends() || pool.Running() != 0 {
		t.Errorf("got %v; %d workers are left", got.err, pool.Running())
	}
	pidOf(t, pool, patient)
}

func TestAKilledWorkersTaskRunsAgainAndTheOthersGoOn(t *testing.T) {
	e, pool := listen(t), newPool(t, 2)
	bystander, bystanderDone := e.begin(t.Context(), pool)
	victim, victimDone := e.begin(t.Context(), pool)
	if err := victim.process.Kill(); err != nil {
		t.Fatal(err)
	}
	successor := e.next()
	successor.finish()
	bystander.finish()
	if got := <-victimDone; got.pid != successor.process.Pid {
		t.Errorf("the killed worker's task got %+v", got)
	}
	if got := <-bystanderDone; got.pid != bystander.process.Pid {
		t.Errorf("the other task got %+v", got)
	}
}

func TestAnInterruptLeavesATaskToItsParent(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt to one process")
	}
	worker, done := listen(t).begin(t.Context(), newPool(t, 1))
	if err := worker.process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	worker.finish()
	if got := <-done; got.pid != worker.process.Pid {
		t.Errorf("got %+v", got)
	}
}

func TestATrustedTaskDoesNotWaitForTheOthers(t *testing.T) {
	pool := newPool(t, 1)
	worker, done := listen(t).begin(t.Context(), pool)
	pidOf(t, pool, Call{Time: time.Minute, Trusted: true})
	if pool.memory.TryAcquire(1) {
		t.Error("there was room for another task")
	}
	worker.finish()
	<-done
}
