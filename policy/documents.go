package policy

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/kubevet/kubevet/policy/manifest"
)

// split cuts files into documents. A file that has none, or is to be skipped, gives one with no text.
func (c *Checker) split(ctx context.Context, files []manifest.Source) ([]document, error) {
	var documents []document
	for i := range files {
		file, before := &files[i], len(documents)
		if file.Skip == "" {
			for part := range manifest.Split(file.Name, file.Text, c.limits.Limits) {
				if documents = append(documents, document{file, part}); len(documents) > c.limits.Objects {
					break
				}
			}
		}
		if len(documents) == before {
			documents = append(documents, document{file: file})
		}
		if len(documents) > c.limits.Objects {
			return nil, c.tooManyObjects()
		}
	}
	return documents, ctx.Err()
}

type document struct {
	file *manifest.Source
	*manifest.Document
}

func (c *Checker) tooManyObjects() error {
	return &InputError{fmt.Sprintf("the input has more than %d objects (--max-objects)", c.limits.Objects), true}
}

// open parses a document and lends it to use. Large ones take turns: a tree is many times its text.
func (c *Checker) open(ctx context.Context, d *manifest.Document, use func(*manifest.Tree)) {
	const light, bytesPerValue = 2000, 8
	weight := int64(0)
	wait := func(values int) bool {
		if weight > 0 || values <= light {
			return true
		}
		if wanted := int64(min(values, c.limits.Values)); c.parsing.Acquire(ctx, wanted) == nil {
			weight = wanted
		}
		return weight > 0
	}
	if len(d.Text) > light && !wait(d.Separators()) {
		return
	}
	defer func() {
		if weight > 0 {
			c.parsing.Release(weight)
		}
	}()
	tree := d.Parse(c.limits.Limits)
	if wait(tree.Expansion() / bytesPerValue) {
		use(tree)
		tree.Release()
	}
}

// inParallel calls work for each index below count, on all cores, until the context ends.
func inParallel(ctx context.Context, count int, work func(i int)) error {
	var next atomic.Int64
	var failure atomic.Pointer[error]
	run := func() {
		// A panic on one of these goroutines would end the whole server.
		defer func() {
			if problem := recover(); problem != nil {
				failure.Store(new(fmt.Errorf("internal error: %T in a worker", problem)))
			}
		}()
		for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var helpers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		helpers.Go(run)
	}
	run()
	if helpers.Wait(); failure.Load() != nil {
		return *failure.Load()
	}
	return ctx.Err()
}

// collect opens the documents that wanted picks, and gathers what read makes of their objects, in order.
func collect[T any](ctx context.Context, c *Checker, documents []document, wanted func(*manifest.Document) bool, read func(*manifest.Object) (T, bool)) ([]T, error) {
	parts := make([][]T, len(documents))
	err := inParallel(ctx, len(documents), func(i int) {
		if d := documents[i].Document; d != nil && (wanted == nil || wanted(d)) {
			c.open(ctx, d, func(tree *manifest.Tree) {
				for _, object := range tree.Objects {
					if value, ok := read(object); ok && ctx.Err() == nil {
						parts[i] = append(parts[i], value)
					}
				}
			})
		}
	})
	var all []T
	for _, part := range parts {
		all = append(all, part...)
	}
	return all, err
}
