package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Assets returns a handler for each file that the pages load from assets/, by name.
// A file is read and compressed when it is first asked for.
func Assets() map[string]http.Handler {
	entries, err := dist.ReadDir("dist/assets")
	if err != nil {
		panic(err) // it is embedded
	}
	assets := make(map[string]http.Handler, len(entries))
	for _, entry := range entries {
		name := entry.Name()
		plain := sync.OnceValue(func() encoded { return tagged(mustRead("assets/" + name)) })
		zipped := sync.OnceValue(func() encoded { return tagged(compress(mustRead("assets/" + name))) })
		assets[name] = asset{contentType(name), plain, zipped}
	}
	return assets
}

type asset struct {
	contentType   string
	plain, zipped func() encoded
}

type encoded struct {
	data []byte
	etag string
}

func (a asset) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header, load := w.Header(), a.plain
	if acceptsGzip(r.Header.Get("Accept-Encoding")) {
		header.Set("Content-Encoding", "gzip")
		load = a.zipped
	}
	file := load()
	header.Set("Content-Type", a.contentType)
	header.Set("Content-Security-Policy", basePolicy)
	header.Add("Vary", "Accept-Encoding")
	// Names stay the same across releases, so a browser must ask each time. It mostly gets 304.
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", file.etag)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(file.data))
}

func tagged(data []byte) encoded {
	sum := sha256.Sum256(data)
	return encoded{data, fmt.Sprintf(`"%x"`, sum[:12])}
}

func compress(data []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write(data) // a Buffer never fails
	_ = writer.Close()
	return out.Bytes()
}

func acceptsGzip(header string) bool {
	for item := range strings.SplitSeq(strings.ToLower(header), ",") {
		if coding, parameter, _ := strings.Cut(item, ";"); strings.TrimSpace(coding) == "gzip" {
			weight, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(parameter), "q="), 64)
			return err != nil || weight > 0
		}
	}
	return false
}

// contentType does not ask package mime, whose answers depend on the host's own tables.
func contentType(name string) string {
	switch path.Ext(name) {
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".svg":
		return "image/svg+xml"
	}
	return "text/plain; charset=utf-8"
}
