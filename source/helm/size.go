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

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/kubevet/kubevet/policy/finding"
)

// Helm keeps a release as JSON, compressed and in base64, in a Secret. It has the chart's own files
// and the rendered manifests, and of its subcharts only the default values.
const secretLimit = 1 << 20

type counter int

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}

func storedSizeOf(value any, level int) int {
	var compressed counter
	zipper, _ := gzip.NewWriterLevel(&compressed, level)         // the level is a valid one
	_, _ = json.NewEncoder(zipper).Encode(value), zipper.Close() // counting cannot fail
	return base64.StdEncoding.EncodedLen(int(compressed))
}

// measure is the chart's share of the Secret.
func (c *Chart) measure(level int) int {
	size, _ := c.storedSizes.Get(level, func() (int, error) {
		var stored []any
		for _, file := range c.files {
			if file.part == c.top && file.name != ValuesFile && file.name != ChartFile {
				stored = append(stored, common.File{Name: file.name, Data: file.Data})
			}
		}
		for p := range c.top.all {
			for _, values := range p.defaults {
				stored = append(stored, json.RawMessage(values.Field.Node.JSON()))
			}
		}
		return storedSizeOf(stored, level), nil
	})
	return size
}

func (r *rendering) checkStoredSize(ctx context.Context, documents []renderedDocument) []finding.Finding {
	var own []any
	ownBytes, chartBytes := 0, 0
	for _, document := range documents {
		own, ownBytes = append(own, string(document.Text)), ownBytes+len(document.Text)
	}
	manifests := slices.Clip(own)
	for _, values := range r.request.Values {
		own, ownBytes = append(own, string(values.JSON)+values.Assignment), ownBytes+len(values.JSON)+len(values.Assignment)
	}
	for _, file := range r.files {
		chartBytes += len(file.Data)
	}
	// Each test takes longer than the one before, and is nearer to what Helm does. Bytes that do not compress at all grow by half.
	if 3*(chartBytes+ownBytes)/2 < secretLimit || r.measure(gzip.BestSpeed)+3*ownBytes/2 < secretLimit ||
		r.measure(gzip.BestSpeed)+storedSizeOf(own, gzip.BestSpeed) < secretLimit {
		return nil
	}
	size := r.measure(gzip.BestCompression) + storedSizeOf(own, gzip.BestCompression)
	if size <= secretLimit {
		return nil
	}
	f := finding.StorageSize.New("", "Helm would store this release in a Secret of about %d bytes, and the limit is %d", size, secretLimit).
		WithHint("Its largest parts are %s. List what the chart does not need in .helmignore.", r.largestParts(manifests))
	return []finding.Finding{r.inMetadata(ctx, r.top, "name").Give(f)}
}

func (r *rendering) largestParts(manifests []any) string {
	type part struct {
		name string
		size int
	}
	const named, smallest = 3, 16 << 10
	parts := []part{{"the rendered manifests", storedSizeOf(manifests, gzip.DefaultCompression)}}
	for _, file := range r.files {
		if file.part == r.top && len(file.Data) > smallest {
			parts = append(parts, part{file.name, storedSizeOf(file.Data, gzip.DefaultCompression)})
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.size, a.size) })
	var names []string
	for _, p := range parts[:min(len(parts), named)] {
		names = append(names, fmt.Sprintf("%s (%d KiB)", p.name, p.size>>10))
	}
	return strings.Join(names, ", ")
}
