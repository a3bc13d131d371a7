package pull

import (
	"sync"

	"golang.org/x/sync/singleflight"
	"k8s.io/utils/lru"
)

const memoryBytes = 64 << 20

// memory keeps the entries that were used last, so that the units which share a source share one copy of it.
// An entry is known by its checksum too, so one that was replaced on disk is read again.
type memory struct {
	loads singleflight.Group

	mu      sync.Mutex
	entries *lru.Cache
	size    int64
	budget  int64
}

func newMemory(budget int64) *memory {
	m := &memory{budget: budget}
	m.entries = lru.NewWithEvictionFunc(0, func(_ lru.Key, evicted any) { m.size -= evicted.(*unpacked).size })
	return m
}

// get returns an entry, and loads it if it is not held.
func (m *memory) get(key key, checksum string, load func() (*unpacked, bool)) (*unpacked, bool) {
	name := key.hash + checksum
	result, _, _ := m.loads.Do(name, func() (any, error) {
		if held, ok := m.entries.Get(name); ok {
			return held, nil
		}
		loaded, ok := load()
		if !ok {
			return nil, nil
		}
		m.add(key, checksum, loaded)
		return loaded, nil
	})
	found, ok := result.(*unpacked)
	return found, ok
}

// add keeps an entry, and drops the oldest to make room. The newest stays even if it passes the budget alone.
func (m *memory) add(key key, checksum string, found *unpacked) {
	m.mu.Lock()
	defer m.mu.Unlock()
	name := key.hash + checksum
	m.entries.Remove(name)
	m.entries.Add(name, found)
	m.size += found.size
	for m.size > m.budget && m.entries.Len() > 1 {
		m.entries.RemoveOldest()
	}
}
