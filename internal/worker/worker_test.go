package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kubevet/kubevet/internal/worker/child"
)

func TestMain(m *testing.M) {
	if child.IsThisProcess() {
		fmt.Print("A program may print while its packages are initialized,\nand need not end its line.")
	}
	ServeIfChild()
	if address := os.Getenv(parentVariable); address != "" {
		actAsParent(address)
	}
	m.Run()
}

const memory = 128 << 20

var patient = Call{Time: time.Minute}

var (
	processID   = NewTask("pid", func(bool) (int, error) { return os.Getpid(), nil })
	programName = NewTask("name", func(bool) (string, error) { return os.Args[0], nil })
	failing     = NewTask("fail", func(message string) (bool, error) { return false, errors.New(message) })
	panicking   = NewTask("panic", func(value string) (bool, error) { panic(value) })
	exiting     = NewTask("exit", func(bool) (bool, error) { os.Exit(3); return false, nil })
	printing    = NewTask("print", func(text string) (string, error) { fmt.Println(text); return text, nil })
	environ     = NewTask("environ", func(name string) (string, error) { return os.Getenv(name), nil })
	recursing   = NewTask("recurse", func(bool) (int, error) { return recurse(0), nil })
	fetching    = NewTask("fetch", func(url string) (bool, error) {
		response, err := http.Get(url)
		if err != nil {
			return false, err
		}
		return true, response.Body.Close()
	})
	// spinning takes each of some steps for so much processor time.
	spinning = NewTask("spin", func(steps []time.Duration) (bool, error) {
		for i, duration := range steps {
			Step(i)
			spin(duration)
		}
		return true, nil
	})
	sleeping = NewTask("sleep", func(duration time.Duration) (bool, error) { time.Sleep(duration); return true, nil })
	// holding keeps so many bytes until the watcher has had time to see them.
	holding = NewTask("hold", func(size int) (int, error) {
		held := make([]byte, size)
		spin(200 * time.Millisecond)
		runtime.KeepAlive(held)
		return os.Getpid(), nil
	})
	// Go can hardly interrupt a goroutine that only copies memory.
	repeating = NewTask("repeat", func(size int) (int, error) { return len(strings.Repeat("x", size)), nil })
	littering = NewTask("litter", func(mebibytes int) (bool, error) {
		for range mebibytes {
			litter = make([]byte, 1<<20)
		}
		return len(litter) > 0, nil
	})
	counting = NewTask("count", func(shared Shared[tally]) (int, error) {
		shared.Get().uses++
		return shared.Get().Start + shared.Get().uses, nil
	})
)

var litter []byte

type tally struct{ Start, uses int }

func init() { RegisterShared[tally]() }

func spin(duration time.Duration) {
	for start := processorTime(); processorTime()-start < duration; {
		runtime.Gosched()
	}
}

func recurse(depth int) int {
	if depth < 0 {
		return 0
	}
	return recurse(depth+1) + 1
}

// newPool has room for so many tasks at once, whatever the machine. Its workers end with the test.
func newPool(t *testing.T, tasks int) *Pool {
	pool := NewPool(int64(tasks)*memory, 2)
	pool.share, pool.most = memory, tasks+2
	t.Cleanup(func() {
		for worker := pool.anyIdle(); worker != nil; worker = pool.anyIdle() {
			pool.end(worker)
		}
	})
	return pool
}

func (p *Pool) anyIdle() *process {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.takeIdle(func(*process) bool { return true })
}

func pidOf(t *testing.T, pool *Pool, call Call) int {
	t.Helper()
	pid, err := processID.Run(t.Context(), pool, call, true)
	if err != nil {
		t.Fatal(err)
	}
	return pid
}

// eventually waits for what another process or a timer is to do. A test that fails here ends by its deadline.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

func limitOf(t *testing.T, err error) LimitError {
	t.Helper()
	limit, ok := errors.AsType[*LimitError](err)
	if !ok {
		t.Fatalf("got %v, want a limit", err)
	}
	return *limit
}

func TestTasksRunInOneOtherProcess(t *testing.T) {
	pool := newPool(t, 1)
	first := pidOf(t, pool, patient)
	if _, err := failing.Run(t.Context(), pool, patient, "no such chart"); err == nil || err.Error() != "no such chart" {
		t.Errorf("got %v, want the task's own error", err)
	}
	if got, err := printing.Run(t.Context(), pool, patient, "noise"); got != "noise" {
		t.Errorf("a task that prints got %q, %v", got, err)
	}
	if second := pidOf(t, pool, patient); first == os.Getpid() || second != first || pool.Running() != 1 {
		t.Errorf("this is %d, and the tasks ran in %d and %d, of %d workers", os.Getpid(), first, second, pool.Running())
	}
}

func TestAStepPastTheTimeLimitIsNamed(t *testing.T) {
	pool, call := newPool(t, 1), Call{Time: 300 * time.Millisecond}
	_, err := spinning.Run(t.Context(), pool, call, []time.Duration{0, 0, time.Hour})
	if got, want := limitOf(t, err), (LimitError{Step: 2, Time: call.Time}); got != want || pool.Running() != 0 {
		t.Errorf("got %+v, want %+v; %d workers are left", got, want, pool.Running())
	}
	pidOf(t, pool, call)
}

func TestEachStepHasTheWholeTime(t *testing.T) {
	const step = 100 * time.Millisecond
	if _, err := spinning.Run(t.Context(), newPool(t, 1), Call{Time: 4 * step}, []time.Duration{step, step, step, step, step, step}); err != nil {
		t.Error(err)
	}
}

func TestWaitingUsesNoTime(t *testing.T) {
	if _, err := sleeping.Run(t.Context(), newPool(t, 1), Call{Time: 200 * time.Millisecond}, 400*time.Millisecond); err != nil {
		t.Error(err)
	}
}

func TestATaskPastTheMemoryLimitIsEnded(t *testing.T) {
	pool := newPool(t, 3)
	_, err := holding.Run(t.Context(), pool, patient, memory*3/2)
	if got := limitOf(t, err); got.Memory != memory || pool.Running() != 0 {
		t.Errorf("got %+v; %d workers are left", got, pool.Running())
	}
	pidOf(t, pool, patient)
}

func TestATaskThatOnlyCopiesMemoryIsEndedToo(t *testing.T) {
	pool := newPool(t, 1)
	for range 5 {
		_, err := repeating.Run(t.Context(), pool, patient, 1<<30)
		if got := limitOf(t, err); got.Memory != memory {
			t.Errorf("got %+v", got)
		}
	}
}

func TestATaskThatMayNeedMoreGetsAllTheMemory(t *testing.T) {
	pool, call := newPool(t, 3), Call{Time: time.Minute, MayNeedMore: true}
	large, err := holding.Run(t.Context(), pool, call, memory*3/2)
	if err != nil {
		t.Fatal(err)
	}
	if pidOf(t, pool, patient) == large {
		t.Error("the next task has the worker that holds more than a share")
	}
	_, err = holding.Run(t.Context(), pool, call, 4*memory)
	if got := limitOf(t, err); got.Memory != 3*memory {
		t.Errorf("got %+v", got)
	}
}

func TestGarbageIsNotHeldAgainstATask(t *testing.T) {
	if _, err := littering.Run(t.Context(), newPool(t, 1), patient, 4*memory>>20); err != nil {
		t.Error(err)
	}
}

func TestEndlessRecursionIsPastTheMemoryLimit(t *testing.T) {
	pool := newPool(t, 1)
	_, err := recursing.Run(t.Context(), pool, patient, true)
	// On a busy machine, Go's own limit on the stack may come first.
	if !errors.Is(err, ErrEnded) && limitOf(t, err).Memory != memory {
		t.Errorf("got %v", err)
	}
	pidOf(t, pool, patient)
}

func TestAPanicKeepsItsValueToItself(t *testing.T) {
	pool := newPool(t, 1)
	_, err := panicking.Run(t.Context(), pool, patient, "hunter2")
	if err == nil || !strings.Contains(err.Error(), "panic") || strings.Contains(err.Error(), "hunter2") || pool.Running() != 0 {
		t.Errorf("got %v; %d workers are left", err, pool.Running())
	}
}

func TestATaskThatEndsItsWorkerFailsAlone(t *testing.T) {
	pool := newPool(t, 2)
	var others sync.WaitGroup
	for range 4 {
		others.Go(func() {
			if _, err := sleeping.Run(t.Context(), pool, patient, 50*time.Millisecond); err != nil {
				t.Errorf("another task got %v", err)
			}
		})
	}
	if _, err := exiting.Run(t.Context(), pool, patient, true); !errors.Is(err, ErrEnded) {
		t.Errorf("got %v", err)
	}
	others.Wait()
}

func TestIdleWorkersThatWereKilledCostNoTask(t *testing.T) {
	pool := newPool(t, 3)
	for range 3 {
		worker, err := pool.startNew("")
		if err != nil {
			t.Fatal(err)
		}
		worker.Kill()
		// The pipe closes when the worker has died.
		if _, err := io.Copy(io.Discard, worker.Replies); err != nil {
			t.Fatal(err)
		}
		pool.rest(worker)
	}
	pidOf(t, pool, patient)
}

func TestRolesDoNotShareAWorker(t *testing.T) {
	pool := newPool(t, 1)
	as := func(role string) int { return pidOf(t, pool, Call{Time: time.Minute, Role: role}) }
	plain := as("")
	older, newer := as("1.34"), as("1.35")
	if older != plain || newer == older || as("1.34") != older || as("1.35") != newer {
		t.Errorf("no role ran in %d, 1.34 in %d and 1.35 in %d, or one did not get its worker again", plain, older, newer)
	}
	as("")
	if pool.Running() != 2 {
		t.Errorf("a task with no role made it %d workers", pool.Running())
	}
}

func TestAFullPoolEndsAnIdleWorkerToMakeRoom(t *testing.T) {
	pool := newPool(t, 1)
	for role := range pool.most + 2 {
		pidOf(t, pool, Call{Time: time.Minute, Role: fmt.Sprint(role)})
	}
	if pool.Running() != pool.most {
		t.Errorf("got %d workers, want %d", pool.Running(), pool.most)
	}
}

func TestIdleWorkersEnd(t *testing.T) {
	pool := newPool(t, 1)
	pool.idleFor = 20 * time.Millisecond
	first := pidOf(t, pool, patient)
	eventually(t, "the worker ended", func() bool { return pool.Running() == 0 })
	if pidOf(t, pool, patient) == first {
		t.Error("the worker is still there")
	}
}

func TestATaskThatIsCancelledBeforeItsTurnStartsNothing(t *testing.T) {
	pool := newPool(t, 1)
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := processID.Run(BeforeWaiting(ctx, cancel), pool, patient, true); !errors.Is(err, context.Canceled) || pool.Running() != 0 {
		t.Errorf("got %v, with %d workers", err, pool.Running())
	}
}

func TestASharedValueIsSentOnceAndKeepsItsState(t *testing.T) {
	pool, call := newPool(t, 1), patient
	shared := Share(KeyOf([]byte("tally")), &tally{Start: 10})
	shared.Attach(&call)
	for want := 11; want <= 13; want++ {
		if got, err := counting.Run(t.Context(), pool, call, shared); got != want {
			t.Fatalf("got %d, %v; want %d", got, err, want)
		}
	}
}

func TestKeysKeepTheirPartsApart(t *testing.T) {
	if KeyOf([]byte("ab"), []byte("c")) == KeyOf([]byte("a"), []byte("bc")) {
		t.Error("the keys are equal")
	}
}

func TestAWorkerHasNoEnvironmentAndMakesNoRequest(t *testing.T) {
	t.Setenv("KUBEVET_TOKEN", "hunter2")
	pool := newPool(t, 1)
	if got, err := environ.Run(t.Context(), pool, patient, "KUBEVET_TOKEN"); got != "" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the worker made a request") }))
	defer server.Close()
	if _, err := fetching.Run(t.Context(), pool, patient, server.URL); err == nil {
		t.Error("the request gave no error")
	}
}

func TestAWorkerThatWasStartedAheadServesTheFirstTask(t *testing.T) {
	child.StartAhead()
	// A worker gets its name from the parent, which tells when it was started.
	name := os.Args[0]
	os.Args[0] = "started-later"
	defer func() { os.Args[0] = name }()
	for _, want := range []string{name, "started-later"} {
		if got, err := programName.Run(t.Context(), NewPool(memory, 0), patient, true); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
