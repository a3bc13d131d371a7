package worker

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/kubevet/kubevet/internal/worker/child"
)

// received holds a worker's shared values.
var received = map[Key]any{}

// ServeIfChild does not return in a process that a pool has started. Call it once every task is registered.
func ServeIfChild() {
	if !child.IsThisProcess() {
		return
	}
	requests, replies, lifeline := os.Stdin, os.Stdout, os.Stderr
	os.Stdout = os.Stderr
	// A signal to the whole group must not end a task that the parent is still waiting for.
	// On Windows, signal.Ignore would not prevent that.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM)
	// Libraries that follow a URL in their input use this. With no PATH, they find no program either.
	http.DefaultTransport = offline{}
	// Where the kernel must end a process for want of memory, it should be this one.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) // only Linux has it
	// One thread works, one collects garbage, and one watches. The collector keeps its thread while it waits for the task.
	runtime.GOMAXPROCS(3)
	debug.SetGCPercent(400)

	if _, err := io.WriteString(replies, "\n"+greeting); err != nil {
		os.Exit(1)
	}
	out := bufio.NewWriterSize(replies, pipeBuffer)
	s := &server{decoder: gob.NewDecoder(bufio.NewReaderSize(requests, pipeBuffer)), out: out, encoder: gob.NewEncoder(out)}
	// During initialization, this goroutine is locked to its thread, which makes it slow to wake.
	go watch(replies, s.serve)
	_, _ = io.Copy(io.Discard, lifeline) // it ends with the parent
	os.Exit(0)
}

type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("rendering opens no connection")
}

type server struct {
	decoder *gob.Decoder
	out     *bufio.Writer
	encoder *gob.Encoder
}

func (s *server) serve() {
	for {
		var r request
		if s.decoder.Decode(&r) != nil {
			os.Exit(0)
		}
		for _, shared := range r.Shared {
			received[shared.Key] = shared.Value
		}
		begin(r.Time, r.Memory)
		answer := perform(r)
		answer.Retiring = finish() || answer.Retiring
		s.send(answer)
	}
}

func perform(r request) (answer reply) {
	defer func() {
		if problem := recover(); problem != nil {
			// The value may quote a Secret.
			answer = reply{Error: fmt.Sprintf("internal error: a panic with a %T in the task %s", problem, r.Task), Retiring: true}
		}
	}()
	output, err := tasks[r.Task](r.Input)
	if err != nil {
		return reply{Error: err.Error()}
	}
	return reply{Output: output}
}

func (s *server) send(answer reply) {
	if s.encoder.Encode(answer) != nil || s.out.Flush() != nil {
		os.Exit(1)
	}
}
