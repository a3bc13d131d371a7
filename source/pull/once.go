package pull

import (
	"context"
	"sync"
)

// once does one piece of work for each key, and gives its result to all who ask. Its zero value is ready.
type once[K comparable, V any] struct {
	calls sync.Map // from K to *call[V]
}

type call[V any] struct {
	done      chan struct{}
	value     V
	err       error
	abandoned bool
}

// do runs work, which must use ctx, unless another caller has run it.
// If that caller gave up before the end, the next one starts again.
func (o *once[K, V]) do(ctx context.Context, key K, work func() (V, error)) (V, error) {
	for {
		stored, started := o.calls.LoadOrStore(key, &call[V]{done: make(chan struct{})})
		c := stored.(*call[V])
		if !started {
			c.value, c.err = work()
			if c.err != nil && ctx.Err() != nil {
				c.err = ctx.Err()
				c.abandoned = true
				o.calls.Delete(key)
			}
			close(c.done)
			return c.value, c.err
		}

		select {
		case <-c.done:
			if !c.abandoned {
				return c.value, c.err
			}
		case <-ctx.Done():
			var none V
			return none, ctx.Err()
		}
	}
}
