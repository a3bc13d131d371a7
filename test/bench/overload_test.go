package bench

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/sample"
)

const memoryCap = 512 << 20

// capped starts a server with the limit that it would take from a container of 512 MiB. It fails if it ever held more.
func capped(b *testing.B) *product.Server {
	b.Helper()
	b.Setenv("GOMEMLIMIT", "384MiB")
	server := product.Serve(b)
	b.Cleanup(func() {
		if peak := megabytes(b, server.Process.Pid, "VmHWM"); peak*1e6 > memoryCap {
			b.Errorf("the server held %.0f MB", peak)
		}
	})
	return server
}

func BenchmarkHostileBodies(b *testing.B) {
	server := capped(b)
	for _, hostile := range sample.Hostiles() {
		b.Run(hostile.Name, func(b *testing.B) {
			encoding := map[bool]string{true: "gzip", false: "identity"}[hostile.Zipped]
			ms := race(1, func() {
				if status, body := send(b, http.DefaultClient, server.URL+"/validate", "", hostile.Body(), "Content-Encoding", encoding); status != hostile.Status {
					b.Fatalf("got %d: %s", status, tail(body))
				}
			})
			report(b, "ms", ms[0], "peak-MB", megabytes(b, server.Process.Pid, "VmHWM"))
		})
	}
}

// BenchmarkOverload has 200 clients send for two minutes. A quarter of them send 10 MB bodies.
func BenchmarkOverload(b *testing.B) {
	const clients, largeCount = 200, 14_000
	server := capped(b)
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients, ExpectContinueTimeout: time.Minute}}
	bodies := map[int]string{1: stream(1, false, sample.Deployment), largeCount: stream(largeCount, false, sample.Mixed...)}
	var lock sync.Mutex
	var smallTimes []float64
	answers := map[[2]int]float64{}
	end := time.Now().Add(2 * time.Minute)
	var running sync.WaitGroup
	for i := range clients {
		count, headers := 1, []string(nil)
		if i%4 == 0 {
			// As curl does, so that a refused body is not sent.
			count, headers = largeCount, []string{"Expect", "100-continue"}
		}
		running.Go(func() {
			for time.Now().Before(end) {
				started := time.Now()
				status, body := send(b, client, server.URL+"/validate", "", strings.NewReader(bodies[count]), headers...)
				elapsed := time.Since(started)
				var got api.Report
				if status != http.StatusServiceUnavailable && (json.Unmarshal([]byte(body), &got) != nil || got.Summary.Valid != count) {
					b.Errorf("got %d: %s", status, tail(body))
					return
				}
				lock.Lock()
				if answers[[2]int{count, status}]++; count == 1 {
					smallTimes = append(smallTimes, elapsed.Seconds()*1000)
				}
				lock.Unlock()
			}
		})
	}
	var peaks [2]float64
	for minute := range peaks {
		for range 600 {
			time.Sleep(100 * time.Millisecond)
			peaks[minute] = max(peaks[minute], megabytes(b, server.Process.Pid, "VmRSS"))
		}
	}
	running.Wait()
	slices.Sort(smallTimes)
	report(b, "first-minute-MB", peaks[0], "second-minute-MB", peaks[1], "large-body-MB", float64(len(bodies[largeCount]))/1e6,
		"small-answered", answers[[2]int{1, 200}], "small-503", answers[[2]int{1, 503}], "small-p99-ms", smallTimes[len(smallTimes)*99/100],
		"large-answered", answers[[2]int{largeCount, 200}], "large-503", answers[[2]int{largeCount, 503}])
}
