package blackbox

import (
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/sample"
)

func waitFor(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

func TestPlainRequestsAreAnsweredWhileCostlyOnesRun(t *testing.T) {
	server := product.Serve(t, "--max-check-time", "1s")
	var costly sync.WaitGroup
	for range 16 {
		costly.Go(func() {
			if status, body := post(t, server.URL+"/validate", sample.CostlyPolicy); status != http.StatusServiceUnavailable && !strings.Contains(body, `"rule": "limit"`) {
				t.Errorf("costly CEL got %d: %s", status, body)
			}
		})
	}
	waitFor(t, "a worker started", func() bool { return len(server.Workers()) > 0 })
	for _, query := range []string{"", "?kubernetesVersion=1.35"} {
		if status, body := post(t, server.URL+"/validate"+query, goodPod); status != http.StatusOK {
			t.Errorf("a plain request got %d: %s", status, body)
		}
	}
	costly.Wait()
}

func TestAKilledWorkerLosesNoLaterRequest(t *testing.T) {
	server := product.Serve(t)
	for range 2 {
		if status, body := post(t, server.URL+"/validate?kubernetesVersion=1.35", goodPod); status != http.StatusOK {
			t.Fatalf("got %d: %s", status, body)
		}
		for _, worker := range server.Workers() {
			_ = syscall.Kill(worker, syscall.SIGKILL) // it may have ended
		}
	}
}

func TestWorkersEndWithTheirParent(t *testing.T) {
	server := product.Serve(t)
	post(t, server.URL+"/validate?kubernetesVersion=1.35", goodPod)
	workers := server.Workers()
	if err := server.Process.Kill(); err != nil || len(workers) == 0 {
		t.Fatalf("%d workers, and %v", len(workers), err)
	}
	waitFor(t, "the worker ended", func() bool { return product.Memory(workers[0]) == 0 })
}
