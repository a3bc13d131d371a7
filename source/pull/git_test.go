package pull_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/kubevet/kubevet/source/archive"
	"github.com/kubevet/kubevet/source/pull"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/test/hosts"
)

func (u user) saveGitLogin(url string) {
	hosts.WriteFiles(u.t, u.home, files{
		".gitconfig":       "[credential]\nhelper = store\n",
		".git-credentials": withLogin(url, password) + "\n",
	})
}

func TestGitChoice(t *testing.T) {
	u := newUser(t)
	server := hosts.Git(t)
	commits := map[string]string{}
	for _, mark := range []string{"untagged", "v1.0.0", "v1.1.0", "v1.2", "pull", "dev", "main"} {
		commits[mark] = server.Commit(marked(mark))
	}
	server.Git("tag", "v1.0.0", commits["v1.0.0"])
	server.Git("tag", "--annotate", "--message", "Release", "v1.1.0", commits["v1.1.0"])
	server.Git("tag", "v1.2", commits["v1.2"])
	server.Git("update-ref", "refs/pull/7/head", commits["pull"])
	server.Git("branch", "dev", commits["dev"])
	overSSH := hosts.SSH(t, server.WorkTree)
	hosts.WriteFiles(t, u.home, files{".ssh/id_ed25519": overSSH.Key, ".ssh/known_hosts": overSSH.KnownHosts})

	tests := []struct {
		ref            remote.Git
		mark, resolved string
	}{
		{remote.Git{}, "main", commits["main"]},
		{remote.Git{Branch: "dev"}, "dev", commits["dev"]},
		{remote.Git{Branch: "dev", Tag: "v1.0.0"}, "v1.0.0", ""},
		{remote.Git{Tag: "v1.0.0", SemVer: "1.x"}, "v1.1.0", "v1.1.0"},
		{remote.Git{SemVer: "1.x", Name: "refs/pull/7/head"}, "pull", commits["pull"]},
		{remote.Git{Name: "refs/pull/7/head", Commit: commits["v1.1.0"]}, "v1.1.0", ""},
		{remote.Git{Branch: "dev", Commit: commits["untagged"]}, "untagged", ""},
		{remote.Git{Revision: "dev"}, "dev", commits["dev"]},
		{remote.Git{Revision: "v1.1.0"}, "v1.1.0", ""},
		{remote.Git{Revision: "1.*"}, "v1.2", "v1.2"},
		{remote.Git{Revision: commits["untagged"]}, "untagged", ""},
		{remote.Git{Revision: commits["untagged"][:8]}, "untagged", ""},
	}
	for _, url := range []string{server.Remote, overSSH.Remote} {
		cache := u.pulling()
		for _, tt := range tests {
			tt.ref.URL = url
			wantContent(t, cache, tt.ref, tt.mark, tt.resolved)
			wantContent(t, u.offline(), tt.ref, tt.mark, tt.resolved)
		}
		for _, ref := range []remote.Git{{Branch: "v1.0.0"}, {Revision: "1.0.0"}, {SemVer: "2.x"}, {Commit: strings.Repeat("1", 40)}} {
			ref.URL = url
			wantError(t, cache, ref, remote.ErrNotFound)
		}
	}
}

func TestOnlyABranchMoves(t *testing.T) {
	u := newUser(t)
	server := hosts.Git(t)
	branch, tag := remote.Git{URL: server.Remote, Branch: "main"}, remote.Git{URL: server.Remote, Revision: "v1"}
	wantError(t, u.pulling(), branch, remote.ErrNotFound)

	old := server.Commit(marked("old"))
	server.Git("tag", "v1")
	wantContent(t, u.pulling(), branch, "old", old)
	wantContent(t, u.pulling(), branch, "old", old)
	wantRequests(t, server.Server, "/git-upload-pack", 1)
	wantContent(t, u.pulling(), tag, "old", "")

	next := server.Commit(marked("new"))
	server.Git("tag", "--force", "v1")
	wantContent(t, u.offline(), branch, "old", old)
	wantContent(t, u.pulling(), branch, "new", next)
	wantContent(t, u.pulling(), tag, "old", "")
}

func TestGitTree(t *testing.T) {
	u := newUser(t)
	server := hosts.Git(t)
	// Git sends files that are so alike as deltas.
	long := strings.Repeat("a line of text\n", 1000)
	server.Link("link", "a/b/one")
	server.Link("stray", "../outside")
	id := server.Commit(files{"a/b/one": long + "1", "a/two": long + "2"})
	server.Git("update-index", "--add", "--cacheinfo", "160000,"+id+",submodule")
	server.Git("commit", "--message", "Add a submodule")

	content, err := u.pulling().Get(t.Context(), remote.Git{URL: server.Remote})
	must(t, err)
	for name, want := range (files{"link": long + "1", "a/two": long + "2"}) {
		if got, err := fs.ReadFile(content.Files, name); string(got) != want {
			t.Errorf("%s has %d bytes, %v", name, len(got), err)
		}
	}
	for _, name := range []string{"stray", "submodule"} {
		if _, err := fs.Lstat(content.Files, name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("Lstat(%s) fails with %v", name, err)
		}
	}
}

func TestHistoryIsFetchedOnlyIfItMustBe(t *testing.T) {
	u := newUser(t)
	server := hosts.Git(t)
	for i := range 3 {
		server.Commit(marked(strings.Repeat("x", 40_000) + fmt.Sprint(i)))
	}
	middle := remote.Git{URL: server.Remote, Commit: server.Commit(marked("middle"))}
	tip := server.Commit(marked("tip"))
	small := func() *pull.Cache {
		cache := u.pulling()
		cache.SetLimits(1<<20, archive.Limits{Files: 10, Bytes: 100_000})
		return cache
	}

	wantContent(t, small(), remote.Git{URL: server.Remote}, "tip", tip)
	wantError(t, small(), middle, archive.ErrTooLarge)
	server.Git("config", "uploadpack.allowReachableSHA1InWant", "true")
	wantContent(t, small(), middle, "middle", "")
}

func TestGitFaults(t *testing.T) {
	u := newUser(t)
	server := hosts.Git(t)
	ref := remote.Git{URL: server.Remote}
	first := server.Commit(marked("1"))
	server.Cut("info/refs", 1)
	server.Cut("/git-upload-pack", 2)
	wantContent(t, u.pulling(), ref, "1", first)

	server.Commit(marked("2"))
	server.Intercept("/git-upload-pack", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(packSpoiler{w}, r)
	})
	wantError(t, u.pulling(), ref, archive.ErrCorrupt)
	wantContent(t, u.offline(), ref, "1", first)

	page := hosts.Files(t, files{"info/refs": "<html>"})
	wantError(t, u.pulling(), remote.Git{URL: page.URL}, "not a git repository")
	wantError(t, u.pulling(), remote.Git{URL: server.URL + "/org/repo.git/other"}, remote.ErrNotFound)
}

// packSpoiler lowers the number of objects in a pack's header, so that its checksum is wrong.
type packSpoiler struct{ http.ResponseWriter }

func (p packSpoiler) Write(data []byte) (int, error) {
	const header = "PACK\x00\x00\x00\x02\x00\x00\x00"
	return p.ResponseWriter.Write([]byte(strings.Replace(string(data), header+"\x03", header+"\x02", 1)))
}

func TestGitLogin(t *testing.T) {
	u := newUser(t)
	server := hosts.Git(t)
	id := server.Commit(marked("1"))
	server.RequireLogin("me", password)
	ref := remote.Git{URL: server.Remote}

	wantError(t, u.pulling(), ref, pull.ErrDenied)
	wantContent(t, u.pulling(), remote.Git{URL: withLogin(server.Remote, password)}, "1", id)
	u.saveGitLogin(server.URL)
	wantContent(t, u.pulling(), remote.Git{URL: server.Remote, Branch: "main"}, "1", id)
	wantContent(t, u.pulling(), remote.Git{URL: strings.Replace(server.Remote, "://", "://me@", 1)}, "1", id)
	wantError(t, u.pulling(), remote.Git{URL: withLogin(server.Remote, password+"x")}, pull.ErrDenied)
	u.wantNoPasswordInCache()
}

func TestGitLoginStaysWithItsHost(t *testing.T) {
	u := newUser(t)
	moved := hosts.Git(t)
	id := moved.Commit(marked("1"))
	server := hosts.Files(t, nil)
	server.Redirect("", moved.URL)
	server.RequireLogin("me", password)
	u.saveGitLogin(server.URL)
	ref := remote.Git{URL: server.URL + "/org/repo.git"}

	wantError(t, u.pulling(server.Host), ref, moved.Host+" is not allowed")
	wantContent(t, u.pulling(), ref, "1", id)
	wantAnonymous(t, moved.Server)

	// This path would add a line to the question for git's helpers.
	other := hosts.Files(t, nil)
	other.RequireLogin("me", password)
	wantError(t, u.pulling(), remote.Git{URL: other.URL + "/repo%0Ahost=" + server.Host}, pull.ErrDenied)
	wantAnonymous(t, other)
}

func TestGitNeitherPromptsNorReadsTheWorkingFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the prompt is a shell script")
	}
	u := newUser(t)
	server := hosts.Git(t)
	server.Commit(nil)
	server.RequireLogin("me", "me")
	prompt := filepath.Join(u.home, "prompt")
	must(t, os.WriteFile(prompt, []byte("#!/bin/sh\necho me\n"), 0o700))
	t.Setenv("GIT_ASKPASS", prompt)
	t.Setenv("SSH_ASKPASS", prompt)
	server.Git("config", "credential.helper", "!printf 'username=me\\npassword=me\\n' #")
	t.Chdir(server.Dir)

	wantError(t, u.pulling(), remote.Git{URL: server.Remote}, "git has no login")
}

func TestSSH(t *testing.T) {
	u := newUser(t)
	tree := hosts.NewWorkTree(t)
	id := tree.Commit(marked("1"))
	server, stranger := hosts.SSH(t, tree), hosts.SSH(t, tree)
	ref := remote.Git{URL: server.Remote}
	wantError(t, u.pulling(), ref, "is not in known_hosts")

	host, _, _ := strings.Cut(server.KnownHosts, " ")
	_, wrongKey, _ := strings.Cut(stranger.KnownHosts, " ")
	hosts.WriteFiles(t, u.home, files{".ssh/known_hosts": host + " " + wrongKey, ".ssh/id_ed25519": server.Key})
	wantError(t, u.pulling(), ref, "differs from the one in known_hosts")

	hosts.WriteFiles(t, u.home, files{".ssh/known_hosts": server.KnownHosts})
	wantContent(t, u.pulling(), ref, "1", id)
	wantError(t, u.pulling("localhost:1"), ref, "is not allowed")
	wantError(t, u.pulling(), remote.Git{URL: server.Remote + "2"}, "no such repository")

	hosts.WriteFiles(t, u.home, files{".ssh/id_ed25519": stranger.Key})
	wantError(t, u.pulling(), ref, pull.ErrDenied)

	startAgent(t, server.Key)
	wantContent(t, u.pulling(), ref, "1", id)
}

func startAgent(t *testing.T, keyText string) {
	if runtime.GOOS == "windows" {
		t.Skip("the agent is a named pipe on Windows")
	}
	key, err := ssh.ParseRawPrivateKey([]byte(keyText))
	must(t, err)
	keyring := agent.NewKeyring()
	must(t, keyring.Add(agent.AddedKey{PrivateKey: key}))

	socket := filepath.Join(t.TempDir(), "agent")
	listener, err := net.Listen("unix", socket)
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	t.Setenv("SSH_AUTH_SOCK", socket)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_ = agent.ServeAgent(keyring, conn)
			conn.Close()
		}
	}()
}
