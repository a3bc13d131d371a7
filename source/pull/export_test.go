package pull

import (
	"time"

	"github.com/kubevet/kubevet/source/archive"
)

// Hurry takes the pauses out of retries.
func (c *Cache) Hurry() {
	if c.network != nil {
		c.network.firstPause = time.Millisecond
	}
}

// SetPatience sets how long a connection may stall.
func (c *Cache) SetPatience(patience time.Duration) {
	c.network.patience = patience
}

// SetLimits sets the bytes of an answer, and the size of what it unpacks to.
func (c *Cache) SetLimits(download int64, unpacked archive.Limits) {
	c.limits = limits{file: download, download: download, chart: unpacked, tree: unpacked}
}
