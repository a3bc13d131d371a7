package pull

import (
	"context"
	_ "crypto/sha512" // The digest package knows only the hashes that are linked.
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry"
	oras "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/kubevet/kubevet/source/archive"
	"github.com/kubevet/kubevet/source/remote"
)

const (
	maxManifestBytes = 4 << 20
	maxIndexDepth    = 4
	maxTags          = 500_000
	maxTagPages      = 5000
)

// ociRepository is one repository of an OCI registry.
type ociRepository struct {
	client *oras.Repository
	limit  int64
}

func (c *Cache) openRepository(ctx context.Context, address *url.URL, inURL login) (*ociRepository, error) {
	name, err := repositoryName(address)
	if err != nil {
		return nil, err
	}
	// A registry says how it wants a login, so the transport gets none.
	client := &auth.Client{
		Client:     c.network.client(login{}, c.limits.download),
		Credential: c.registryLogins.credential,
		Cache:      c.registryLogins.tokens,
	}
	if inURL.user != nil {
		password, _ := inURL.user.Password()
		client.Credential = auth.StaticCredential(name.Registry, auth.Credential{Username: inURL.user.Username(), Password: password})
		client.Cache = auth.NewCache()
	}
	repository := &oras.Repository{
		Client:          client,
		Reference:       name,
		PlainHTTP:       isLoopback(address.Hostname()) && lacksTLS(ctx, client.Client, address.Host),
		TagListMaxPages: maxTagPages,
	}
	return &ociRepository{client: repository, limit: c.limits.download}, nil
}

func repositoryName(address *url.URL) (registry.Reference, error) {
	name := registry.Reference{Registry: strings.ToLower(address.Host), Repository: strings.Trim(address.Path, "/")}
	if name.Registry == "docker.io" || name.Registry == "index.docker.io" {
		name.Registry = "docker.io"
		if !strings.Contains(name.Repository, "/") {
			name.Repository = "library/" + name.Repository
		}
	}
	if name.Validate() != nil {
		return name, fmt.Errorf("%w: it must name a repository, in lower case and without a tag", ErrBadURL)
	}
	return name, nil
}

// lacksTLS reports whether a host answers HTTPS in plain HTTP. Any other failure shows at the next request.
func lacksTLS(ctx context.Context, client *http.Client, host string) bool {
	_, err := download(ctx, client, &url.URL{Scheme: "https", Host: host, Path: "/v2/"}, nil)
	return errors.Is(err, http.ErrSchemeMismatch)
}

func (r *ociRepository) tags(ctx context.Context) ([]string, error) {
	var tags []string
	err := r.client.Tags(ctx, "", func(page []string) error {
		tags = append(tags, page...)
		if len(tags) > maxTags {
			return fmt.Errorf("%w: more than %d tags", archive.ErrTooLarge, maxTags)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("list the tags: %w", registryError(err))
	}
	return tags, nil
}

// fetchLayer fetches the first layer that has one of the media types, or the first of all if none are given.
// The entry's ID is the digest that the reference, a tag or a digest, came to.
func (r *ociRepository) fetchLayer(ctx context.Context, reference string, mediaTypes []string, previous entry) (entry, error) {
	top, id, err := r.manifest(ctx, reference)
	if err != nil {
		return entry{}, err
	}
	if id == previous.ID {
		return previous, nil
	}
	layers, err := r.layers(ctx, top)
	if err != nil {
		return entry{}, err
	}
	if len(layers) == 0 {
		return entry{}, errors.New("the artifact has no layers")
	}
	isWanted := func(layer oci.Descriptor) bool {
		return len(mediaTypes) == 0 || slices.Contains(mediaTypes, layer.MediaType)
	}
	chosen := slices.IndexFunc(layers, isWanted)
	if chosen < 0 {
		return entry{}, fmt.Errorf("the artifact has no layer of type %s", mediaTypes[0])
	}
	data, err := r.blob(ctx, layers[chosen])
	return entry{header: header{ID: id}, payload: data}, err
}

// manifest has the fields of an image manifest, and those of an index.
type manifest struct {
	Layers    []oci.Descriptor `json:"layers"`
	Manifests []oci.Descriptor `json:"manifests"`
}

func (r *ociRepository) manifest(ctx context.Context, reference string) (parsed manifest, digest string, err error) {
	// Without this check, ORAS would take a reference such as host/other:v1 for a whole name.
	name := r.client.Reference
	name.Reference = reference
	if name.ValidateReference() != nil {
		return manifest{}, "", fmt.Errorf("%q is not a tag or a digest", reference)
	}
	descriptor, body, err := r.client.FetchReference(ctx, reference)
	if err != nil {
		return manifest{}, "", registryError(err)
	}
	defer body.Close()
	if descriptor.Size > maxManifestBytes {
		return manifest{}, "", answerTooLarge(maxManifestBytes)
	}
	data, err := content.ReadAll(body, descriptor)
	if err != nil {
		return manifest{}, "", fmt.Errorf("%w: manifest %s", ErrDigest, descriptor.Digest)
	}
	if err := json.Unmarshal(data, &parsed); err != nil {
		return manifest{}, "", fmt.Errorf("read the manifest: %w", err)
	}
	return parsed, descriptor.Digest.String(), nil
}

// layers returns a manifest's layers. Of an index it takes the manifest for linux/amd64, as Flux does.
func (r *ociRepository) layers(ctx context.Context, current manifest) ([]oci.Descriptor, error) {
	for range maxIndexDepth {
		if len(current.Manifests) == 0 {
			return current.Layers, nil
		}
		chosen := slices.IndexFunc(current.Manifests, isDefaultPlatform)
		if chosen < 0 {
			break
		}
		var err error
		if current, _, err = r.manifest(ctx, current.Manifests[chosen].Digest.String()); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("the index has no manifest for linux/amd64")
}

func isDefaultPlatform(manifest oci.Descriptor) bool {
	platform := manifest.Platform
	return platform == nil || (platform.OS == "linux" && platform.Architecture == "amd64")
}

func (r *ociRepository) blob(ctx context.Context, layer oci.Descriptor) ([]byte, error) {
	if err := layer.Digest.Validate(); err != nil {
		return nil, fmt.Errorf("the layer's digest: %w", err)
	}
	if layer.Size > r.limit {
		return nil, answerTooLarge(r.limit)
	}
	body, err := r.client.Blobs().Fetch(ctx, layer)
	if err != nil {
		return nil, registryError(err)
	}
	defer body.Close()
	data, err := content.ReadAll(body, layer)
	if err != nil {
		return nil, fmt.Errorf("%w: layer %s", ErrDigest, layer.Digest)
	}
	return data, nil
}

// registryError gives an error of ORAS the cause that it would have in any other protocol.
func registryError(err error) error {
	if response, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
		return statusError(response.URL.Host, response.StatusCode)
	}
	switch {
	case errors.Is(err, errdef.ErrNotFound):
		return fmt.Errorf("%w in the registry", remote.ErrNotFound)
	case errors.Is(err, auth.ErrBasicCredentialNotFound):
		return fmt.Errorf("%w: the registry wants a login, and none is saved", ErrDenied)
	}
	return withoutURL(err)
}
