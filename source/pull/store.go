package pull

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

// layout is the folder of this version of the cache. Other versions lie beside it, and are never read.
const layout = "v1"

// store keeps each entry in one file, DIR/v1/KIND/HASH. The file has three parts:
//
//	a line with the SHA-256 of all that follows
//	a line with the header, as JSON
//	the payload: a file as it came, or an archive
//
// A file that differs from this in any way counts as absent.
type store struct {
	dir string
}

type entry struct {
	header
	payload []byte
}

type header struct {
	Key      string `json:"key"`
	Ref      string `json:"ref"`          // for people who look into the folder
	ID       string `json:"id,omitempty"` // what the host calls this very content: a digest or a commit
	Resolved string `json:"resolved,omitempty"`
	Pinned   bool   `json:"pinned,omitempty"`
	NotFound bool   `json:"notFound,omitempty"`
}

func (s store) path(key key) string {
	return filepath.Join(s.dir, layout, string(key.kind), key.hash)
}

// checksum returns the checksum that an entry claims, without reading the rest.
func (s store) checksum(key key) (string, bool) {
	if s.dir == "" {
		return "", false
	}
	file, err := os.Open(s.path(key))
	if err != nil {
		return "", false
	}
	defer file.Close()
	checksum := make([]byte, 2*sha256.Size)
	_, err = io.ReadFull(file, checksum)
	return string(checksum), err == nil
}

func (s store) read(key key) (entry, bool) {
	data, err := os.ReadFile(s.path(key))
	if err != nil {
		return entry{}, false
	}
	checksum, rest, _ := bytes.Cut(data, []byte("\n"))
	if string(checksum) != sha256Hex(rest) {
		return entry{}, false
	}
	line, payload, _ := bytes.Cut(rest, []byte("\n"))
	stored := entry{payload: payload}
	if err := json.Unmarshal(line, &stored.header); err != nil || stored.Key != key.hash {
		return entry{}, false
	}
	return stored, true
}

// write replaces an entry in one step, so that other processes see the old one or the new one.
// It does not sync: the checksum exposes what a crash leaves.
func (s store) write(key key, e entry) (checksum string, err error) {
	e.Key = key.hash
	line, err := json.Marshal(e.header)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	sum.Write(append(line, '\n'))
	sum.Write(e.payload)
	checksum = fmt.Sprintf("%x", sum.Sum(nil))

	path := s.path(key)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	draft := path + "." + rand.Text() + ".tmp"
	defer os.Remove(draft)
	lines := fmt.Appendf(nil, "%s\n%s\n", checksum, line)
	if err := os.WriteFile(draft, slices.Concat(lines, e.payload), 0o644); err != nil {
		return "", err
	}
	return checksum, replace(draft, path)
}

func replace(draft, path string) error {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		// A folder is a damaged entry too, and a rename cannot replace it.
		_ = os.RemoveAll(path)
	}
	err := os.Rename(draft, path)
	// Windows refuses while another process reads the old file.
	for tries := 0; err != nil && runtime.GOOS == "windows" && tries < 20; tries++ {
		time.Sleep(100 * time.Millisecond)
		err = os.Rename(draft, path)
	}
	return err
}

func sha256Hex(data []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(data))
}
