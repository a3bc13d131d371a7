package pull_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kubevet/kubevet/source/pull"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/test/hosts"
)

const password = "s3cret-word"

type files = map[string]string

// marked returns a tree whose one file tells it from others.
func marked(mark string) files {
	return files{remote.FileName: mark}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// user has an empty home, and a cache folder that does not exist yet.
type user struct {
	t         *testing.T
	home, dir string
}

func newUser(t *testing.T) user {
	return user{t: t, home: hosts.Home(t), dir: filepath.Join(t.TempDir(), "cache")}
}

func (u user) open(config pull.Config) *pull.Cache {
	u.t.Helper()
	config.Dir = u.dir
	cache, err := pull.New(config)
	must(u.t, err)
	cache.Hurry()
	return cache
}

func (u user) pulling(allowed ...string) *pull.Cache {
	return u.open(pull.Config{Pull: true, Hosts: allowed})
}

func (u user) offline() *pull.Cache {
	return u.open(pull.Config{})
}

// entries returns the paths of all files in the cache.
func (u user) entries() []string {
	paths, err := filepath.Glob(filepath.Join(u.dir, "*", "*", "*"))
	must(u.t, err)
	return paths
}

func (u user) wantNoPasswordInCache() {
	u.t.Helper()
	for _, path := range u.entries() {
		data, err := os.ReadFile(path)
		must(u.t, err)
		if strings.Contains(string(data), password) {
			u.t.Errorf("%s holds the password", path)
		}
	}
}

func wantContent(t *testing.T, cache *pull.Cache, ref remote.Ref, mark, resolved string) {
	t.Helper()
	content, err := cache.Get(t.Context(), ref)
	if err != nil {
		t.Errorf("Get() fails: %v", err)
		return
	}
	got, err := fs.ReadFile(content.Files, remote.FileName)
	if err != nil || string(got) != mark || content.Resolved != resolved {
		t.Errorf("Get(%s) = %.50q, resolved to %q, %v, want %.50q, resolved to %q", ref, got, content.Resolved, err, mark, resolved)
	}
}

// wantError expects an error with a cause, or, if want is a string, with that text.
func wantError(t *testing.T, cache *pull.Cache, ref remote.Ref, want any) {
	t.Helper()
	_, err := cache.Get(t.Context(), ref)
	if err == nil {
		t.Errorf("Get(%s) succeeds, want %v", ref, want)
		return
	}
	matches := strings.Contains(err.Error(), fmt.Sprint(want))
	if cause, ok := want.(error); ok {
		matches = errors.Is(err, cause)
	}
	if !matches || !strings.HasPrefix(err.Error(), ref.String()+": ") || strings.Contains(err.Error(), password) {
		t.Errorf("Get() fails with %q, want %v", err, want)
	}
}

func wantRequests(t *testing.T, server *hosts.Server, part string, want int) {
	t.Helper()
	if got := len(server.Requests(part)); got != want {
		t.Errorf("%d requests for %q, want %d", got, part, want)
	}
}

// wantAnonymous expects that a server was asked, and never told a secret.
func wantAnonymous(t *testing.T, server *hosts.Server) {
	t.Helper()
	requests := server.Requests("")
	if len(requests) == 0 {
		t.Error("the other host was never asked")
	}
	for _, request := range requests {
		if request.Header.Get("Authorization") != "" || request.Header.Get("Referer") != "" {
			t.Errorf("the other host got %v", request.Header)
		}
	}
}

func withLogin(url, password string) string {
	return strings.Replace(url, "://", "://me:"+password+"@", 1)
}

func TestOfflineTouchesNothing(t *testing.T) {
	u := newUser(t)
	server := hosts.Files(t, marked("1"))
	u.pulling()
	for _, ref := range []remote.Ref{
		remote.File{URL: server.URL + "/file", Optional: true},
		remote.Chart{Repository: server.URL, Name: "web"},
		remote.Artifact{URL: "oci://" + server.Host + "/app"},
		remote.Git{URL: server.URL + "/repo"},
	} {
		wantError(t, u.offline(), ref, remote.ErrNotPulled)
	}
	wantRequests(t, server, "", 0)
	if _, err := os.Stat(u.dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder was made: %v", err)
	}
}

func TestNoFolderIsNotTheWorkingFolder(t *testing.T) {
	u := newUser(t)
	ref := remote.File{URL: hosts.Files(t, marked("1")).URL + "/file"}
	wantContent(t, u.pulling(), ref, "1", "")
	t.Chdir(u.dir)
	u.dir = ""
	wantError(t, u.offline(), ref, remote.ErrNotPulled)
	if _, err := pull.New(pull.Config{Pull: true}); !errors.Is(err, pull.ErrNoDir) {
		t.Errorf("New() fails with %v", err)
	}
}

func TestOfflineCacheSeesLaterPulls(t *testing.T) {
	u := newUser(t)
	var version atomic.Int32
	server := hosts.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, version.Add(1)) }))
	ref := remote.File{URL: server.URL}
	service := u.offline()

	wantError(t, service, ref, remote.ErrNotPulled)
	for _, want := range []string{"1", "2"} {
		run := u.pulling()
		wantContent(t, run, ref, want, "")
		wantContent(t, run, ref, want, "")
		wantContent(t, service, ref, want, "")
	}

	server.Close()
	wantError(t, u.pulling(), ref, "tried 4 times")
	wantContent(t, u.offline(), ref, "2", "")
}

func TestOnlyAnOptionalFileIsRememberedAsMissing(t *testing.T) {
	u := newUser(t)
	server := hosts.Files(t, nil)
	optional, needed := remote.File{URL: server.URL + "/a", Optional: true}, remote.File{URL: server.URL + "/b"}
	wantError(t, u.pulling(), optional, remote.ErrNotFound)
	wantError(t, u.pulling(), needed, remote.ErrNotFound)
	wantError(t, u.offline(), optional, remote.ErrNotFound)
	wantError(t, u.offline(), needed, remote.ErrNotPulled)
}

func TestDamagedEntryIsAbsent(t *testing.T) {
	rewrite := func(change func(string) string) func(path, other string) error {
		return func(path, _ string) error {
			data, err := os.ReadFile(path)
			return errors.Join(err, os.WriteFile(path, []byte(change(string(data))), 0o600))
		}
	}
	tests := map[string]func(path, other string) error{
		"empty":               rewrite(func(string) string { return "" }),
		"cut":                 rewrite(func(text string) string { return text[:len(text)-1] }),
		"a changed header":    rewrite(func(text string) string { return strings.Replace(text, `"pinned"`, `"resolved":"9","pinned"`, 1) }),
		"another ref's entry": func(path, other string) error { return os.Rename(other, path) },
		"a folder":            func(path, _ string) error { return errors.Join(os.Remove(path), os.Mkdir(path, 0o700)) },
		"another layout": func(path, _ string) error {
			layout := filepath.Dir(filepath.Dir(path))
			return os.Rename(layout, layout+"0")
		},
	}
	for name, damage := range tests {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			repository := hosts.Helm(t)
			repository.Add("web", "1.0.0", marked("web"))
			repository.Add("db", "1.0.0", marked("db"))
			ref := remote.Chart{Repository: repository.URL, Name: "web", Version: "1.0.0"}
			wantContent(t, u.pulling(), ref, "web", "")
			path := u.entries()[0]
			wantContent(t, u.pulling(), remote.Chart{Repository: repository.URL, Name: "db", Version: "1.0.0"}, "db", "")
			others := slices.DeleteFunc(u.entries(), func(entry string) bool { return entry == path })

			must(t, damage(path, others[0]))
			wantError(t, u.offline(), ref, remote.ErrNotPulled)
			wantContent(t, u.pulling(), ref, "web", "")
			wantContent(t, u.offline(), ref, "web", "")
		})
	}
}

// A stored cache must go on working. If this test fails, the layout needs a new version.
func TestLayoutOfVersion1(t *testing.T) {
	u := newUser(t)
	const key = "8a0126b646ce1d76d647c573316b8d45decc4870d55332ab41f5d65f8d918978"
	const checksum = "7235c73f3dac12ade83a5088299a52997687554e3d535498e86b4d6f8dada74d"
	const header = `{"key":"` + key + `","ref":"https://example.com/a"}`
	hosts.WriteFiles(t, u.dir, files{"v1/file/" + key: checksum + "\n" + header + "\ntext"})
	wantContent(t, u.offline(), remote.File{URL: "https://example.com/a"}, "text", "")
}

func TestRunsShareAFolder(t *testing.T) {
	u := newUser(t)
	text := strings.Repeat("x", 1<<20)
	ref := remote.File{URL: hosts.Files(t, marked(text)).URL + "/file"}
	wantContent(t, u.pulling(), ref, text, "")

	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			for range 10 {
				wantContent(t, u.pulling(), ref, text, "")
				wantContent(t, u.offline(), ref, text, "")
			}
		})
	}
	runs.Wait()
	if entries := u.entries(); len(entries) != 1 {
		t.Errorf("the folder holds %s", entries)
	}
}

func TestPullsAreParallelBoundedAndShared(t *testing.T) {
	const refs, bound = 20, 8
	u := newUser(t)
	full := make(chan struct{})
	var arrived atomic.Int32
	server := hosts.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if arrived.Add(1) == bound {
			time.AfterFunc(50*time.Millisecond, func() { close(full) })
		}
		select {
		case <-full:
			fmt.Fprint(w, r.URL.Path)
		case <-time.After(10 * time.Second):
		}
	}))
	active, most, finished := 0, 0, 0
	cache := u.open(pull.Config{Pull: true, Progress: func(_ remote.Ref, done bool) {
		if done {
			active--
			finished++
			return
		}
		active++
		most = max(most, active)
	}})

	var callers sync.WaitGroup
	for i := range 3 * refs {
		path := fmt.Sprint("/", i%refs)
		callers.Go(func() { wantContent(t, cache, remote.File{URL: server.URL + path}, path, "") })
	}
	callers.Wait()
	wantRequests(t, server, "", refs)
	if most != bound || finished != refs {
		t.Errorf("%d at once and %d finished, want %d and %d", most, finished, bound, refs)
	}
}

func TestOneCallerGivingUpSpoilsNothing(t *testing.T) {
	u := newUser(t)
	server := hosts.Files(t, marked("1"))
	ctx, cancel := context.WithCancel(t.Context())
	server.Intercept("", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if ctx.Err() == nil {
			cancel()
			<-r.Context().Done()
		}
		next.ServeHTTP(w, r)
	})
	cache, ref := u.pulling(), remote.File{URL: server.URL + "/file"}
	if _, err := cache.Get(ctx, ref); !errors.Is(err, context.Canceled) {
		t.Errorf("Get() fails with %v", err)
	}
	wantContent(t, cache, ref, "1", "")
}
