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

// watched is a server with the limit that it would take from a container of 512 MiB.
type watched struct {
	*product.Server
	lock sync.Mutex
	peak int64
}

// capped fails the benchmark if the server and its workers ever hold more than the cap together.
func capped(b *testing.B) *watched {
	b.Helper()
	b.Setenv("GOMEMLIMIT", "192MiB")
	w := &watched{Server: product.Serve(b)}
	if w.Memory() == 0 {
		b.Skip("memory is measured only on Linux")
	}
	go func() {
		for b.Context().Err() == nil {
			now := w.Memory()
			w.lock.Lock()
			w.peak = max(w.peak, now)
			w.lock.Unlock()
			time.Sleep(50 * time.Millisecond)
		}
	}()
	return w
}

// takePeak returns the most megabytes since it was last called.
func (w *watched) takePeak(b *testing.B) float64 {
	b.Helper()
	w.lock.Lock()
	defer w.lock.Unlock()
	peak := max(w.peak, w.Memory())
	if w.peak = 0; peak > memoryCap {
		b.Errorf("the server and its workers held %d MiB", peak>>20)
	}
	return float64(peak) / 1e6
}

func BenchmarkHostileBodies(b *testing.B) {
	server := capped(b)
	for _, hostile := range sample.Hostiles() {
		b.Run(hostile.Name, func(b *testing.B) {
			encoding := map[bool]string{true: "gzip", false: "identity"}[hostile.Zipped]
			ms := race(1, func() {
				if status, body := send(b, httpClient, server.URL+"/validate", "", hostile.Body(), "Content-Encoding", encoding); status != hostile.Status {
					b.Fatalf("got %d: %s", status, tail(body))
				}
			})
			report(b, "ms", ms[0], "peak-MB", server.takePeak(b))
		})
	}
}

// crowd is some clients that send one body without pause. Any answer but a 503 must be the right report.
type crowd struct {
	name, query, body string
	clients           int
	valid, errors     int

	lock     sync.Mutex
	refused  int
	answered []float64
}

func (c *crowd) sendUntil(b *testing.B, url string, end time.Time) {
	b.Helper()
	var headers []string
	if len(c.body) > 1<<20 {
		// As curl does, so that a refused body is not sent.
		headers = []string{"Expect", "100-continue"}
	}
	for time.Now().Before(end) {
		started := time.Now()
		status, body := send(b, httpClient, url+"/validate"+c.query, "", strings.NewReader(c.body), headers...)
		elapsed := time.Since(started)
		var got api.Report
		if status != http.StatusServiceUnavailable && (json.Unmarshal([]byte(body), &got) != nil || got.Summary.Valid != c.valid || got.Summary.Errors != c.errors) {
			b.Errorf("%s got %d: %s", c.name, status, tail(body))
			return
		}
		c.lock.Lock()
		if status == http.StatusServiceUnavailable {
			c.refused++
		} else {
			c.answered = append(c.answered, elapsed.Seconds()*1000)
		}
		c.lock.Unlock()
	}
}

// overload runs the crowds, and returns the peak of memory in each half of the time with each crowd's figures.
func overload(b *testing.B, server *watched, duration time.Duration, crowds ...*crowd) (figures []any) {
	b.Helper()
	end := time.Now().Add(duration)
	var running sync.WaitGroup
	for _, c := range crowds {
		for range c.clients {
			running.Go(func() { c.sendUntil(b, server.URL, end) })
		}
	}
	time.Sleep(duration / 2)
	figures = append(figures, "first-half-MB", server.takePeak(b))
	running.Wait()
	figures = append(figures, "second-half-MB", server.takePeak(b))
	for _, c := range crowds {
		if len(c.answered) == 0 {
			b.Fatalf("no %s request was answered", c.name)
		}
		slices.Sort(c.answered)
		figures = append(figures, c.name+"-answered", float64(len(c.answered)), c.name+"-503", float64(c.refused), c.name+"-p99-ms", c.answered[len(c.answered)*99/100])
	}
	return figures
}

func small(name, query string, clients int) *crowd {
	return &crowd{name: name, query: query, clients: clients, body: stream(1, false, sample.Deployment), valid: 1}
}

func BenchmarkOverload(b *testing.B) {
	b.Run("large-bodies", func(b *testing.B) {
		const count = 14_000
		large := &crowd{name: "large", clients: 50, body: stream(count, false, sample.Mixed...), valid: count}
		report(b, overload(b, capped(b), 2*time.Minute, small("small", "", 150), large)...)
	})
	b.Run("versions-and-archives", func(b *testing.B) {
		archive := string(sample.Archive(slices.Concat(sample.Charts(*seed, 2), sample.Overlays(*seed, 2))...))
		const objects = 100
		crowds := []*crowd{
			small("default", "", 50),
			{name: "archive", clients: 25, body: archive, valid: objects},
			{name: "archive-1.35", query: "?kubernetesVersion=1.35", clients: 25, body: archive, valid: objects},
		}
		for _, version := range []string{"1.32", "1.33", "1.34", "1.35", "1.36"} {
			crowds = append(crowds, small(version, "?kubernetesVersion="+version, 20))
		}
		report(b, overload(b, capped(b), 2*time.Minute, crowds...)...)
	})
	b.Run("costly-CEL", func(b *testing.B) {
		server, plain := capped(b), small("plain", "", 4)
		overload(b, server, 4*time.Second, small("warm-up", "", 4))
		before := server.Memory()
		figures := overload(b, server, time.Minute, plain, &crowd{name: "costly", clients: 8, body: sample.CostlyPolicy, errors: 1})
		if plain.refused > 0 {
			b.Errorf("%d plain requests were refused", plain.refused)
		}
		time.Sleep(20 * time.Second)
		report(b, append(figures, "before-MB", float64(before)/1e6, "after-MB", float64(server.Memory())/1e6)...)
	})
}
