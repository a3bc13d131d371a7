package pull

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/source/remote"
)

const (
	latest = "latest"

	chartLayer       = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	legacyChartLayer = "application/tar+gzip"
)

// fetchArtifact follows getArtifactRef and selectLayer of Flux's source-controller.
func (c *Cache) fetchArtifact(ctx context.Context, ref remote.Artifact, previous entry) (entry, error) {
	address, login, err := parseURL(ref.URL, "oci")
	if err != nil {
		return entry{}, err
	}
	// A digest without its algorithm would pass for a tag.
	if ref.Digest != "" && !strings.Contains(ref.Digest, ":") {
		return entry{}, fmt.Errorf("%q is not a digest", ref.Digest)
	}
	repository, err := c.openRepository(ctx, address, login)
	if err != nil {
		return entry{}, err
	}

	reference := cmp.Or(ref.Digest, ref.Tag, latest)
	isRange := ref.Digest == "" && ref.SemVer != ""
	if isRange {
		if reference, err = newestTag(ctx, repository, ref); err != nil {
			return entry{}, err
		}
	}
	var layerTypes []string
	if ref.LayerMediaType != "" {
		layerTypes = []string{ref.LayerMediaType}
	}
	fetched, err := repository.fetchLayer(ctx, reference, layerTypes, previous)
	fetched.Pinned = !isRange && reference != latest
	fetched.Resolved = fetched.ID
	if isRange {
		fetched.Resolved = reference
	}
	return fetched, err
}

func newestTag(ctx context.Context, repository *ociRepository, ref remote.Artifact) (string, error) {
	filter, err := regexp.Compile(ref.SemVerFilter)
	if err != nil {
		return "", fmt.Errorf("the filter for tags: %w", err)
	}
	tags, err := repository.tags(ctx)
	if err != nil {
		return "", err
	}
	tags = slices.DeleteFunc(tags, func(tag string) bool { return !filter.MatchString(tag) })
	if ref.LayerMediaType != chartLayer {
		return newest(tags, ref.SemVer, exactVersion)
	}
	version, err := newest(chartVersions(tags), ref.SemVer, exactVersion)
	return chartTag(version), err
}

// fetchRegistryChart fetches a chart whose address ends in its name.
func (c *Cache) fetchRegistryChart(ctx context.Context, address *url.URL, login login, wanted string, previous entry) (entry, error) {
	repository, err := c.openRepository(ctx, address, login)
	if err != nil {
		return entry{}, err
	}
	version := wanted
	if !isExact(wanted) {
		tags, err := repository.tags(ctx)
		if err != nil {
			return entry{}, err
		}
		if version, err = chartVersion(chartVersions(tags), wanted, exactVersion); err != nil {
			return entry{}, err
		}
	}
	fetched, err := repository.fetchLayer(ctx, chartTag(version), []string{chartLayer, legacyChartLayer}, previous)
	fetched.Resolved = version
	fetched.Pinned = isExact(wanted)
	return fetched, err
}

// chartTag returns the tag of a chart's version. A tag cannot hold a "+", so Helm writes a "_".
func chartTag(version string) string {
	return strings.ReplaceAll(version, "+", "_")
}

func chartVersions(tags []string) []string {
	var versions []string
	for _, tag := range tags {
		versions = append(versions, strings.ReplaceAll(tag, "_", "+"))
	}
	return versions
}
