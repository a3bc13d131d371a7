package helm

import (
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
)

// Helm keeps a release as JSON, compressed and in base64, in a Secret. It has the chart's own files
// and the rendered manifests, and no subchart's files.
const secretLimit = 1 << 20

type counter int

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}

func storedSizeOf(value any) int {
	var compressed counter
	zipper, _ := gzip.NewWriterLevel(&compressed, gzip.BestCompression) // the level is a valid one
	_, _ = json.NewEncoder(zipper).Encode(value), zipper.Close()        // counting cannot fail
	return base64.StdEncoding.EncodedLen(int(compressed))
}

// worstCase is the size of bytes that do not compress at all, after base64 twice.
func worstCase(size int) int { return size * 16 / 9 }

func (c *Chart) ownData() (all [][]byte, size int) {
	for _, file := range c.files {
		if file.part == c.top && file.name != ValuesFile {
			all, size = append(all, file.Data), size+len(file.Data)
		}
	}
	return all, size
}

func (c *Chart) measure() int {
	data, _ := c.ownData()
	var defaults []json.RawMessage
	for _, values := range c.top.defaults {
		defaults = append(defaults, values.Field.Node.JSON())
	}
	return storedSizeOf([]any{data, defaults})
}

func (r *rendering) checkStoredSize(ctx context.Context, documents []renderedDocument) []finding.Finding {
	var manifests strings.Builder
	for _, document := range documents {
		manifests.Write(document.Text)
	}
	if _, own := r.ownData(); worstCase(own+manifests.Len()) < secretLimit || r.storedSize()+worstCase(manifests.Len()) < secretLimit {
		return nil
	}
	size := r.storedSize() + storedSizeOf(manifests.String())
	if size <= secretLimit {
		return nil
	}
	f := finding.StorageSize.New("", "Helm would store this release in a Secret of about %d bytes, and the limit is %d", size, secretLimit).
		WithHint("Its largest parts are %s. List what the chart does not need in .helmignore.", r.largestParts(manifests.String()))
	return []finding.Finding{r.blameLimit(ctx).Give(f)}
}

func (r *rendering) largestParts(manifests string) string {
	type part struct {
		name string
		size int
	}
	const named, smallest = 3, 16 << 10
	parts := []part{{"the rendered manifests", storedSizeOf(manifests)}}
	for _, file := range r.files {
		if file.part == r.top && len(file.Data) > smallest {
			parts = append(parts, part{file.name, storedSizeOf(file.Data)})
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.size, a.size) })
	var names []string
	for _, p := range parts[:min(len(parts), named)] {
		names = append(names, fmt.Sprintf("%s (%d KiB)", p.name, p.size>>10))
	}
	return strings.Join(names, ", ")
}
