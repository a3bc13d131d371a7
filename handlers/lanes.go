package handlers

import (
	"context"
	"net/http"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/kubevet/kubevet/internal/worker"
)

// lane admits the bodies up to one size, so that large requests wait only for each other.
type lane struct {
	largest int64
	// bytes are held from before a body is read, and a slot from when it has arrived: a slow client holds no slot.
	bytes, slots *semaphore.Weighted
}

func newLanes(maxBody int64) []*lane {
	const small, medium = 64 << 10, 2 << 20
	cores := int64(runtime.GOMAXPROCS(0))
	newLane := func(largest, bytes, slots int64) *lane {
		return &lane{min(largest, maxBody), semaphore.NewWeighted(bytes), semaphore.NewWeighted(slots)}
	}
	return []*lane{newLane(small, 256*small, 4*cores), newLane(medium, 8*medium, min(cores, 4)), newLane(maxBody, maxBody, 2)}
}

// ticket is the room that one request holds.
type ticket struct {
	server *Server
	lane   *lane
	bytes  int64
	// slots is where it holds its turn to compute, or nil.
	slots  *semaphore.Weighted
	trade  sync.Once
	cancel context.CancelCauseFunc
}

// reserve trades what the ticket holds for room for a body of this size.
func (t *ticket) reserve(ctx context.Context, size int64) error {
	const overhead = 4 << 10
	for _, l := range t.server.lanes {
		if size > l.largest {
			continue
		}
		bytes := min(size+overhead, l.largest)
		// To wait in one lane while holding a part of it could leave two requests waiting for each other.
		if l == t.lane {
			t.release()
		}
		if err := t.wait(ctx, l.bytes, bytes); err != nil {
			return err
		}
		t.release()
		t.lane, t.bytes = l, bytes
		t.server.metrics.admitted.Add(float64(bytes))
		return nil
	}
	return t.server.tooLarge()
}

// start waits for the request's turn to compute.
func (t *ticket) start(ctx context.Context) error {
	return t.takeSlot(ctx, t.lane.slots)
}

func (t *ticket) takeSlot(ctx context.Context, slots *semaphore.Weighted) error {
	err := t.wait(ctx, slots, 1)
	if err == nil {
		t.slots = slots
	}
	return err
}

func (t *ticket) freeSlot() {
	if t.slots != nil {
		t.slots.Release(1)
		t.slots = nil
	}
}

// untilWorkers returns a context under which a request that needs the workers for its own CEL or templates
// trades its slot for one among those that do. They can then never keep a plain request waiting.
func (t *ticket) untilWorkers(ctx context.Context) context.Context {
	ctx, t.cancel = context.WithCancelCause(ctx)
	return worker.BeforeWaiting(ctx, func() {
		t.trade.Do(func() {
			t.freeSlot()
			if err := t.takeSlot(ctx, t.server.workerSlots); err != nil {
				t.cancel(err)
			}
		})
	})
}

func (t *ticket) wait(ctx context.Context, room *semaphore.Weighted, amount int64) error {
	if room.TryAcquire(amount) {
		return nil
	}
	queued, cancel := context.WithTimeout(ctx, t.server.config.QueueTimeout)
	defer cancel()
	if room.Acquire(queued, amount) == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return refuse(http.StatusServiceUnavailable, "the server is busy; try again")
}

func (t *ticket) release() {
	t.freeSlot()
	if t.cancel != nil {
		t.cancel(nil)
	}
	if t.lane != nil {
		t.lane.bytes.Release(t.bytes)
		t.server.metrics.admitted.Sub(float64(t.bytes))
		t.lane = nil
	}
}
