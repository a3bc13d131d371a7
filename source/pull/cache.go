// Package pull fetches charts, OCI artifacts, git commits and files into a folder, and reads them from there.
//
// A pull request chooses the URLs, so they are untrusted. They cannot name a local file or a program,
// and a credential goes only to the host that it is for.
package pull

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/kubevet/kubevet/source/remote"
)

const (
	parallelPulls = 8
	pullTimeout   = 15 * time.Minute
)

// Config says where a Cache is kept, and whether it may use the network.
type Config struct {
	// Dir is the cache's folder. Without Pull it may be absent, read-only, or "" for an empty cache.
	Dir string
	// Pull allows connections, and the user's credential helpers.
	Pull bool
	// Hosts lists the hosts that may be asked, each as name, name:port or *.suffix. If it is empty, all may.
	Hosts []string
	// Progress is called before and after each ref that needs the network, also if that fails. Calls never overlap.
	Progress func(ref remote.Ref, done bool)
}

// Cache is a remote.Getter. It is safe for concurrent use, and several processes can share its folder.
type Cache struct {
	store  store
	memory *memory
	limits limits

	// The rest serves only to pull. Without a network, the cache is offline.
	network        *network
	slots          chan struct{}
	refreshed      once[key, struct{}]
	indexes        once[string, *helmRepository]
	registryLogins *registryLogins

	progressMu sync.Mutex
	progress   func(ref remote.Ref, done bool)
}

// New checks the config. It touches neither the disk nor the network.
func New(config Config) (*Cache, error) {
	allowed, err := parseHosts(config.Hosts)
	if err != nil {
		return nil, err
	}
	c := &Cache{store: store{dir: config.Dir}, memory: newMemory(memoryBytes), limits: defaultLimits}
	if !config.Pull {
		return c, nil
	}
	if config.Dir == "" {
		return nil, ErrNoDir
	}
	c.network = newNetwork(allowed)
	c.slots = make(chan struct{}, parallelPulls)
	c.registryLogins = newRegistryLogins()
	c.progress = config.Progress
	return c, nil
}

// Get returns the content of a ref. Every error is an *Error.
//
// When pulling, it fetches a pinned ref only if the folder lacks it, and any other once in the life of the Cache.
// A failure is remembered as long, unless it came from ctx. Offline, it gives what was pulled last, or ErrNotPulled.
func (c *Cache) Get(ctx context.Context, ref remote.Ref) (remote.Content, error) {
	content, err := c.get(ctx, ref)
	if err != nil {
		return remote.Content{}, &Error{Ref: ref.String(), Err: sanitize(err)}
	}
	return content, nil
}

func (c *Cache) get(ctx context.Context, ref remote.Ref) (remote.Content, error) {
	key, err := keyOf(ref)
	if err != nil {
		return remote.Content{}, err
	}
	if c.network != nil {
		_, err := c.refreshed.do(ctx, key, func() (struct{}, error) { return struct{}{}, c.refresh(ctx, ref, key) })
		if err != nil {
			return remote.Content{}, err
		}
	}
	found, ok := c.load(key)
	switch {
	case !ok:
		return remote.Content{}, remote.ErrNotPulled
	case found.NotFound:
		return remote.Content{}, remote.ErrNotFound
	}
	return remote.Content{Files: found.files, Resolved: found.Resolved}, nil
}

// load returns the entry that the folder holds at this moment.
func (c *Cache) load(key key) (*unpacked, bool) {
	checksum, ok := c.store.checksum(key)
	if !ok {
		return nil, false
	}
	return c.memory.get(key, checksum, func() (*unpacked, bool) {
		stored, ok := c.store.read(key)
		if !ok {
			return nil, false
		}
		found, err := unpack(key.kind, stored, c.limits)
		return found, err == nil
	})
}

// refresh brings the folder's entry up to date.
func (c *Cache) refresh(ctx context.Context, ref remote.Ref, key key) error {
	held, isHeld := c.load(key)
	if isHeld && held.Pinned {
		return nil
	}
	// The default catalog is asked whatever hosts are allowed. That is no download, and what the folder has still counts.
	if err := c.checkOptionalFile(ref); err != nil {
		if isHeld {
			return nil
		}
		return err
	}
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	c.report(ref, false)
	defer c.report(ref, true)
	ctx, cancel := context.WithTimeout(ctx, pullTimeout)
	defer cancel()

	var previous entry
	if isHeld {
		previous, _ = c.store.read(key)
	}
	fetched, err := c.fetch(ctx, ref, previous)
	if err != nil {
		return err
	}
	fetched.Ref = ref.String()
	if fetched.Pinned {
		fetched.Resolved = ""
	}
	// What does not unpack must not replace an entry that does.
	found, err := unpack(key.kind, fetched, c.limits)
	if err != nil {
		return err
	}
	checksum, err := c.store.write(key, fetched)
	if err != nil {
		return fmt.Errorf("write to the cache: %w", err)
	}
	c.memory.add(key, checksum, found)
	return nil
}

// fetch asks the host. If the ref still comes to the previous entry's ID, that entry's payload is used again.
func (c *Cache) fetch(ctx context.Context, ref remote.Ref, previous entry) (entry, error) {
	switch ref := ref.(type) {
	case remote.Chart:
		return c.fetchChart(ctx, ref, previous)
	case remote.Artifact:
		return c.fetchArtifact(ctx, ref, previous)
	case remote.Git:
		return c.fetchGit(ctx, ref, previous)
	case remote.File:
		return c.fetchFile(ctx, ref)
	}
	return entry{}, errors.ErrUnsupported
}

func (c *Cache) report(ref remote.Ref, done bool) {
	if c.progress == nil {
		return
	}
	c.progressMu.Lock()
	defer c.progressMu.Unlock()
	c.progress(ref, done)
}
