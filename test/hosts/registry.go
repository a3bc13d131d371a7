package hosts

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/opencontainers/go-digest"
	"github.com/opencontainers/image-spec/specs-go"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
)

// The media types of the layers that "helm push" and "flux push artifact" make.
const (
	ChartLayer = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	FluxLayer  = "application/vnd.cncf.flux.content.v1.tar+gzip"
)

// OCIRegistry is a registry at "oci://" + Host. What a test pushes is not counted among the server's requests.
type OCIRegistry struct {
	*Server

	t        testing.TB
	registry http.Handler
}

// Layer is one layer of an artifact.
type Layer struct {
	MediaType string
	Data      []byte
}

// Registry starts an empty OCI registry.
func Registry(t testing.TB) *OCIRegistry {
	handler := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	return &OCIRegistry{Server: Serve(t, handler), t: t, registry: handler}
}

// PushChart publishes a chart as "helm push" does, in the repository FOLDER/NAME.
func (r *OCIRegistry) PushChart(folder, name, version string, files map[string]string) {
	r.t.Helper()
	config := Layer{"application/vnd.cncf.helm.config.v1+json", fmt.Appendf(nil, `{"name":%q,"version":%q}`, name, version)}
	chart := Layer{ChartLayer, PackChart(r.t, name, version, files)}
	r.push(folder+"/"+name, strings.ReplaceAll(version, "+", "_"), config, []Layer{chart})
}

// Push publishes an artifact, and returns its digest.
func (r *OCIRegistry) Push(repository, tag string, layers ...Layer) string {
	r.t.Helper()
	return r.push(repository, tag, Layer{"application/vnd.cncf.flux.config.v1+json", []byte("{}")}, layers)
}

// PushIndex publishes an index of manifests. It takes pairs of a digest and a Linux architecture.
func (r *OCIRegistry) PushIndex(repository, tag string, manifests ...[2]string) {
	r.t.Helper()
	index := oci.Index{Versioned: specs.Versioned{SchemaVersion: 2}, MediaType: oci.MediaTypeImageIndex}
	for _, manifest := range manifests {
		stored := r.send(http.MethodGet, "/v2/"+repository+"/manifests/"+manifest[0], Layer{})
		index.Manifests = append(index.Manifests, oci.Descriptor{
			MediaType: oci.MediaTypeImageManifest,
			Digest:    digest.Digest(manifest[0]),
			Size:      int64(len(stored)),
			Platform:  &oci.Platform{OS: "linux", Architecture: manifest[1]},
		})
	}
	r.putManifest(repository, tag, index.MediaType, index)
}

// RequireToken refuses requests without a bearer token, and returns the token service, which is a server of its own.
// That gives tokens to anyone, until it is told to RequireLogin.
func (r *OCIRegistry) RequireToken() *Server {
	token := rand.Text()
	service := Files(r.t, map[string]string{"token": fmt.Sprintf(`{"token":%q}`, token)})
	r.Intercept("", func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		if request.Header.Get("Authorization") != "Bearer "+token {
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="%s/token",service="test"`, service.URL))
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, request)
	})
	return service
}

// Mirror starts a second server with the same content, and with none of this one's logins or faults.
func (r *OCIRegistry) Mirror() *Server {
	return Serve(r.t, r.registry)
}

func (r *OCIRegistry) push(repository, tag string, config Layer, layers []Layer) string {
	r.t.Helper()
	manifest := oci.Manifest{
		Versioned: specs.Versioned{SchemaVersion: 2},
		MediaType: oci.MediaTypeImageManifest,
		Config:    r.putBlob(repository, config),
	}
	for _, layer := range layers {
		manifest.Layers = append(manifest.Layers, r.putBlob(repository, layer))
	}
	return r.putManifest(repository, tag, manifest.MediaType, manifest)
}

func (r *OCIRegistry) putBlob(repository string, layer Layer) oci.Descriptor {
	r.t.Helper()
	sum := digest.FromBytes(layer.Data)
	r.send(http.MethodPost, "/v2/"+repository+"/blobs/uploads/?digest="+sum.String(), layer)
	return oci.Descriptor{MediaType: layer.MediaType, Digest: sum, Size: int64(len(layer.Data))}
}

func (r *OCIRegistry) putManifest(repository, tag, mediaType string, manifest any) string {
	r.t.Helper()
	data, err := json.Marshal(manifest)
	must(r.t, err)
	r.send(http.MethodPut, "/v2/"+repository+"/manifests/"+tag, Layer{mediaType, data})
	return digest.FromBytes(data).String()
}

func (r *OCIRegistry) send(method, path string, body Layer) []byte {
	r.t.Helper()
	request := httptest.NewRequest(method, path, bytes.NewReader(body.Data))
	request.Header.Set("Content-Type", body.MediaType)
	answer := httptest.NewRecorder()
	r.registry.ServeHTTP(answer, request)
	if answer.Code >= http.StatusMultipleChoices {
		r.t.Fatalf("%s %s: %d %s", method, path, answer.Code, answer.Body)
	}
	return answer.Body.Bytes()
}
