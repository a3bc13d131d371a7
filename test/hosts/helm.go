package hosts

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/kubevet/kubevet/source/archive"
)

// Pack returns a tar.gz of the files.
func Pack(t testing.TB, files map[string]string) []byte {
	t.Helper()
	tree := archive.New(archive.Limits{})
	for name, text := range files {
		must(t, tree.Add(name, []byte(text)))
	}
	var packed bytes.Buffer
	must(t, archive.Write(&packed, tree))
	return packed.Bytes()
}

// PackChart packs files in one top folder, as "helm package" does. It adds a Chart.yaml if they have none.
func PackChart(t testing.TB, name, version string, files map[string]string) []byte {
	t.Helper()
	chart := map[string]string{name + "/Chart.yaml": fmt.Sprintf("apiVersion: v2\nname: %s\nversion: %s\n", name, version)}
	for path, text := range files {
		chart[name+"/"+path] = text
	}
	return Pack(t, chart)
}

// HelmRepository is a chart repository at its server's URL.
type HelmRepository struct {
	*Server

	t       testing.TB
	mu      sync.Mutex
	entries map[string][]indexEntry
	charts  map[string][]byte
}

type indexEntry struct {
	APIVersion string   `yaml:"apiVersion"`
	Name       string   `yaml:"name"`
	Version    string   `yaml:"version"`
	Digest     string   `yaml:"digest,omitempty"`
	URLs       []string `yaml:"urls"`
}

// Helm starts an empty chart repository.
func Helm(t testing.TB) *HelmRepository {
	h := &HelmRepository{t: t, entries: map[string][]indexEntry{}, charts: map[string][]byte{}}
	h.Server = Serve(t, http.HandlerFunc(h.answer))
	return h
}

// Add publishes a chart as NAME-VERSION.tgz. The names of its files are relative to its folder.
func (h *HelmRepository) Add(name, version string, files map[string]string) {
	h.t.Helper()
	packed := PackChart(h.t, name, version, files)
	file := name + "-" + version + ".tgz"
	digest := fmt.Sprintf("%x", sha256.Sum256(packed))

	h.mu.Lock()
	defer h.mu.Unlock()
	h.charts[file] = packed
	h.entries[name] = append(h.entries[name], indexEntry{"v2", name, version, digest, []string{file}})
}

// List puts a chart in the index that is kept at another URL.
func (h *HelmRepository) List(name, version, url string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.entries[name] = append(h.entries[name], indexEntry{"v2", name, version, "", []string{url}})
}

func (h *HelmRepository) answer(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	file := strings.TrimPrefix(r.URL.Path, "/")
	switch {
	case file == "index.yaml":
		_ = yaml.NewEncoder(w).Encode(map[string]any{"apiVersion": "v1", "entries": h.entries})
	case h.charts[file] != nil:
		_, _ = w.Write(h.charts[file])
	default:
		http.NotFound(w, r)
	}
}
