package pull

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/Masterminds/semver/v3"
	"go.yaml.in/yaml/v3"

	"github.com/kubevet/kubevet/source/remote"
)

// helmRepository is a chart repository whose index has been read.
type helmRepository struct {
	address *url.URL
	login   login
	charts  map[string][]release
}

// release is one version of a chart in an index.
type release struct {
	Version string   `json:"version" yaml:"version"`
	Digest  string   `json:"digest"  yaml:"digest"`
	URLs    []string `json:"urls"    yaml:"urls"`
}

func (c *Cache) fetchChart(ctx context.Context, ref remote.Chart, previous entry) (entry, error) {
	address, login, err := parseURL(ref.Repository, "https", "http", "oci")
	if err != nil {
		return entry{}, err
	}
	address.Path = strings.TrimRight(address.Path, "/") + "/"
	if address.RawPath != "" {
		address.RawPath = strings.TrimRight(address.RawPath, "/") + "/"
	}
	if address.Scheme == "oci" {
		address.Path += ref.Name
		return c.fetchRegistryChart(ctx, address, login, ref.Version, previous)
	}

	repository, err := c.indexes.do(ctx, address.String(), func() (*helmRepository, error) {
		return c.readIndex(ctx, address, login)
	})
	if err != nil {
		return entry{}, fmt.Errorf("read the index: %w", err)
	}
	chosen, err := repository.choose(ref.Name, ref.Version)
	if err != nil {
		return entry{}, err
	}
	fetched, err := c.fetchRelease(ctx, repository, chosen, previous)
	fetched.Resolved = chosen.Version
	fetched.Pinned = isExact(ref.Version)
	return fetched, err
}

func (c *Cache) readIndex(ctx context.Context, address *url.URL, login login) (*helmRepository, error) {
	login, err := c.network.withHelmSettings(address, login)
	if err != nil {
		return nil, err
	}
	repository := &helmRepository{address: address, login: login}
	client := c.network.client(login, c.limits.file)
	data, err := download(ctx, client, repository.resolve(&url.URL{Path: "index.yaml"}), nil)
	if err != nil {
		return nil, err
	}

	var index struct {
		APIVersion string               `json:"apiVersion" yaml:"apiVersion"`
		Entries    map[string][]release `json:"entries"    yaml:"entries"`
	}
	// An index can be JSON, which is read many times faster as such.
	if json.Unmarshal(data, &index) != nil {
		err = yaml.Unmarshal(data, &index)
	}
	// The parser's message would quote a page that the URL's author may have no right to read.
	if err != nil || index.APIVersion == "" {
		return nil, errors.New("it is not the index of a Helm repository")
	}
	repository.charts = index.Entries
	return repository, nil
}

func (r *helmRepository) choose(name, wanted string) (release, error) {
	releases := map[string]release{}
	var versions []string
	for _, candidate := range r.charts[name] {
		if _, isRepeat := releases[candidate.Version]; !isRepeat && len(candidate.URLs) > 0 {
			releases[candidate.Version] = candidate
			versions = append(versions, candidate.Version)
		}
	}
	if len(versions) == 0 {
		return release{}, fmt.Errorf("%w: the index has no chart %q", remote.ErrNotFound, name)
	}
	version, err := chartVersion(versions, wanted, semver.NewVersion)
	return releases[version], err
}

// resolve makes a URL of the index absolute. As in Helm's ResolveReferenceURL, it inherits the repository's query.
func (r *helmRepository) resolve(reference *url.URL) *url.URL {
	if reference.IsAbs() {
		return reference
	}
	resolved := r.address.ResolveReference(reference)
	if originOf(resolved) == originOf(r.address) {
		resolved.RawQuery = r.address.RawQuery
	}
	return resolved
}

func (c *Cache) fetchRelease(ctx context.Context, repository *helmRepository, chosen release, previous entry) (entry, error) {
	reference, err := url.Parse(chosen.URLs[0])
	if err != nil {
		return entry{}, fmt.Errorf("the chart's address in the index is %w", ErrBadURL)
	}
	address, login, err := parseURL(repository.resolve(reference).String(), "https", "http", "oci")
	if err != nil {
		return entry{}, fmt.Errorf("the chart's address in the index is %w", err)
	}
	if address.Scheme == "oci" {
		path, tag, hasTag := strings.Cut(address.Path, ":")
		if !hasTag {
			tag = chosen.Version
		}
		address.Path = path
		return c.fetchRegistryChart(ctx, address, login, tag, previous)
	}

	digest := strings.ToLower(strings.TrimPrefix(chosen.Digest, "sha256:"))
	if digest != "" && digest == previous.ID {
		return previous, nil
	}
	if login.user == nil {
		login = repository.login
	}
	// Some hosts call a .tgz gzip-encoded. Go would then unpack it, and the digest would not match.
	asItIs := http.Header{"Accept-Encoding": {"identity"}}
	data, err := download(ctx, c.network.client(login, c.limits.download), address, asItIs)
	if err != nil {
		return entry{}, err
	}
	actual := sha256Hex(data)
	isSHA256 := len(digest) == len(actual)
	if isSHA256 && digest != actual {
		return entry{}, fmt.Errorf("%w: the index has %s, and the chart %s", ErrDigest, digest, actual)
	}
	return entry{header: header{ID: actual}, payload: data}, nil
}
