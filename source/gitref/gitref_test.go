package gitref_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/source/gitref"
	"github.com/kubevet/kubevet/test/hosts"
)

type files = map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mergeBase(t *testing.T, root, ref string) *gitref.Commit {
	t.Helper()
	commit, err := gitref.MergeBase(t.Context(), root, ref)
	must(t, err)
	t.Cleanup(func() { must(t, commit.Close()) })
	return commit
}

func wantFile(t *testing.T, commit *gitref.Commit, name, want string) {
	t.Helper()
	if got, err := fs.ReadFile(commit.FS, name); err != nil || string(got) != want {
		t.Errorf("%s = %q, %v, want %q", name, got, err, want)
	}
}

// forked serves the branches main and change, which both went on after the commit that it returns.
func forked(t *testing.T) (server *hosts.GitServer, fork string) {
	hosts.Home(t)
	server = hosts.Git(t)
	server.Commit(files{"dir/a": "first"})
	fork = server.Commit(files{"dir/a": "fork"})
	server.Git("tag", "--annotate", "--message", "Release", "v1")
	server.Git("switch", "--create", "change")
	server.Commit(files{"dir/a": "change"})
	server.Git("switch", "main")
	server.Commit(files{"dir/a": "later"})
	return server, fork
}

// followAdvice expects MergeBase to fail without a connection, and runs the command that it names.
func followAdvice(t *testing.T, server *hosts.GitServer, clone *hosts.WorkTree, ref string) {
	t.Helper()
	before := len(server.Requests(""))
	_, err := gitref.MergeBase(t.Context(), clone.Dir, ref)
	if len(server.Requests("")) != before {
		t.Error("MergeBase asked the server")
	}
	missing, ok := errors.AsType[*gitref.MissingError](err)
	if !ok || missing.Command == "" || !strings.HasSuffix(err.Error(), missing.Command) {
		t.Fatalf("MergeBase(%s) fails with %v, want a command", ref, err)
	}
	clone.Git(strings.Fields(strings.ReplaceAll(missing.Command, "'", ""))[1:]...)
}

func TestRootAndRemotes(t *testing.T) {
	hosts.Home(t)
	repo := hosts.NewWorkTree(t)
	repo.Commit(files{"a/b/c": ""})
	urls := []string{"https://example.com/org/repo#1", "git@example.com:me/repo.git"}
	repo.Git("remote", "add", "origin", urls[0])
	repo.Git("remote", "add", "my.fork", urls[1])
	linked := filepath.Join(t.TempDir(), "linked")
	repo.Git("worktree", "add", linked)
	t.Setenv("PATH", "")

	for _, want := range []string{repo.Dir, linked} {
		root, ok := gitref.Root(filepath.Join(want, "a", "b"))
		if !ok || root != want {
			t.Errorf("Root() = %s, %t, want %s", root, ok, want)
		}
		if got := gitref.Remotes(want); !slices.Equal(got, urls) {
			t.Errorf("Remotes(%s) = %s, want %s", want, got, urls)
		}
	}
	if root, ok := gitref.Root(filepath.Dir(linked)); ok {
		t.Errorf("Root() = %s outside any repository", root)
	}
}

func TestCommitIsATree(t *testing.T) {
	hosts.Home(t)
	repo := hosts.NewWorkTree(t)
	repo.Link("link", "dir/a b")
	id := repo.Commit(files{"dir/a b": "1\r\n", "dir/ü": "2", "empty": ""})
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+id+",submodule")
	repo.Git("commit", "--message", "Add a submodule")
	hosts.WriteFiles(t, repo.Dir, files{"dir/a b": "edited"})

	commit := mergeBase(t, repo.Dir, "main")
	must(t, fstest.TestFS(commit.FS, "dir/a b", "dir/ü", "empty", "link"))
	wantFile(t, commit, "link", "1\r\n")
	if _, err := fs.Stat(commit.FS, "submodule"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Stat(submodule) fails with %v", err)
	}
	must(t, commit.Close())
	if _, err := fs.ReadFile(commit.FS, "empty"); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("a read after Close fails with %v", err)
	}
}

func TestLinkOutsideIsKeptButNotFollowed(t *testing.T) {
	hosts.Home(t)
	repo := hosts.NewWorkTree(t)
	repo.Link("out", "../other")
	repo.Commit(nil)

	commit := mergeBase(t, repo.Dir, "HEAD")
	if target, err := fs.ReadLink(commit.FS, "out"); target != "../other" {
		t.Errorf("ReadLink(out) = %q, %v", target, err)
	}
	if _, err := commit.FS.Open("out"); err == nil {
		t.Error("the link opens")
	}
}

func TestConcurrentReads(t *testing.T) {
	hosts.Home(t)
	repo := hosts.NewWorkTree(t)
	texts := files{}
	for i := range 50 {
		texts[fmt.Sprint(i)] = strings.Repeat(fmt.Sprintln(i), i*1000)
	}
	repo.Commit(texts)

	commit := mergeBase(t, repo.Dir, "HEAD")
	var readers sync.WaitGroup
	for name, text := range texts {
		readers.Go(func() { wantFile(t, commit, name, text) })
	}
	readers.Wait()
}

func TestMergeBaseFindsOriginsBranch(t *testing.T) {
	server, fork := forked(t)
	clone := server.Clone(server.Remote, "--branch", "change")
	// A hook's variables name the repository that it runs for.
	t.Setenv("GIT_DIR", filepath.Join(server.Dir, ".git"))

	for _, ref := range []string{"main", "origin/main", "refs/heads/main", "main~1"} {
		if commit := mergeBase(t, clone.Dir, ref); commit.ID != fork {
			t.Errorf("MergeBase(%s) = %s, want %s", ref, commit.ID, fork)
		}
	}
}

func TestAdviceMendsAShallowClone(t *testing.T) {
	server, fork := forked(t)
	tip := server.Git("rev-parse", "main")
	for _, ref := range []string{"main", "origin/main", "refs/heads/main", "main~1", "v1", "refs/tags/v1", "HEAD^", tip, tip[:10]} {
		clone := server.Clone(server.Remote, "--depth", "1", "--branch", "change")
		followAdvice(t, server, clone, ref)
		if commit := mergeBase(t, clone.Dir, ref); commit.ID != fork {
			t.Errorf("MergeBase(%s) = %s, want %s", ref, commit.ID, fork)
		}
	}
}

func TestAdviceMendsOtherClones(t *testing.T) {
	tests := map[string][]string{
		"both tips and no history": {"--depth", "1", "--no-single-branch"},
		"one whole branch":         {"--single-branch"},
		"a remote by another name": {"--depth", "1", "--origin", "upstream"},
		"no blobs":                 {"--filter", "blob:none"},
		"no trees":                 {"--filter", "tree:0"},
	}
	for name, options := range tests {
		t.Run(name, func(t *testing.T) {
			server, _ := forked(t)
			server.Git("config", "uploadpack.allowFilter", "true")
			clone := server.Clone(server.Remote, append(options, "--branch", "change")...)
			followAdvice(t, server, clone, "main")
			wantFile(t, mergeBase(t, clone.Dir, "main"), "dir/a", "fork")
		})
	}
}

func TestAdviceMendsAPullRequestCheckout(t *testing.T) {
	server, _ := forked(t)
	server.Git("update-ref", "refs/pull/1/head", "change")
	server.Git("branch", "--delete", "--force", "change")
	clone := hosts.NewWorkTree(t)
	clone.Git("remote", "add", "origin", server.Remote)
	clone.Git("fetch", "--depth", "1", "origin", "refs/pull/1/head")
	clone.Git("switch", "--detach", "FETCH_HEAD")

	followAdvice(t, server, clone, "main")
	wantFile(t, mergeBase(t, clone.Dir, "main"), "dir/a", "fork")
}

func TestMergeBaseErrors(t *testing.T) {
	server, _ := forked(t)
	clone := server.Clone(server.Remote)
	clone.Git("switch", "--orphan", "apart")
	clone.Commit(nil)

	tests := []struct{ root, ref, want string }{
		{clone.Dir, "--all", `"--all" is not the name of a git ref`},
		{clone.Dir, "main", `HEAD and "main" have no commit in common`},
		{clone.Dir, "a$b", `the git ref "a$b" is not in this clone; to fetch it, run: git fetch origin 'a$b:refs/remotes/origin/a$b'`},
		{server.Dir, "gone", `the git ref "gone" is not in this clone`},
	}
	for _, tt := range tests {
		if _, err := gitref.MergeBase(t.Context(), tt.root, tt.ref); err == nil || err.Error() != tt.want {
			t.Errorf("MergeBase(%s) fails with %v, want %s", tt.ref, err, tt.want)
		}
	}
}

func TestChanges(t *testing.T) {
	hosts.Home(t)
	repo := hosts.NewWorkTree(t)
	texts := files{}
	for _, name := range []string{"committed", "staged", "untracked", "edited", "deleted", "kept"} {
		texts[name] = strings.Repeat(name+"\n", 20)
	}
	repo.Commit(texts)
	repo.Git("switch", "--create", "change")
	repo.Git("mv", "committed", "committed 2")
	repo.Commit(nil)
	repo.Git("mv", "staged", "staged 2")
	for _, name := range []string{"untracked", "edited", "deleted"} {
		must(t, os.Remove(filepath.Join(repo.Dir, name)))
	}
	hosts.WriteFiles(t, repo.Dir, files{"new/untracked": texts["untracked"], "new/edited": texts["edited"] + "more\n", "other": "1"})
	repo.Git("init", "nested")
	before := snapshot(t, repo.Dir)

	got, err := mergeBase(t, repo.Dir, "main").Changes(t.Context())
	must(t, err)
	want := files{"committed": "committed 2", "staged": "staged 2", "untracked": "new/untracked", "edited": "new/edited"}
	if !maps.Equal(got.Renames, want) {
		t.Errorf("the renames are %q, want %q", got.Renames, want)
	}
	if got.Touched["kept"] || !got.Touched["deleted"] || !got.Touched["edited"] {
		t.Errorf("the touched files are %v", got.Touched)
	}
	if !maps.Equal(snapshot(t, repo.Dir), before) {
		t.Error("the repository changed")
	}
}

// snapshot reads every file below dir, also those in .git.
func snapshot(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		found[path] = string(data)
		return err
	}))
	return found
}
