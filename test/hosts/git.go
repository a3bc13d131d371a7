package hosts

import (
	"bytes"
	"io"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// WorkTree is a local git repository.
type WorkTree struct {
	Dir string

	t testing.TB
}

// NewWorkTree makes an empty repository on the branch main. It skips the test if git is missing.
func NewWorkTree(t testing.TB) *WorkTree {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	w := &WorkTree{Dir: t.TempDir(), t: t}
	w.Git("init", "--initial-branch", "main")
	return w
}

// Git runs git in the repository, and returns its output without the white space around it.
func (w *WorkTree) Git(args ...string) string {
	w.t.Helper()
	settings := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false"}
	cmd := exec.Command("git", append(settings, args...)...)
	cmd.Dir = w.Dir
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, &complaints)
	}
	return strings.TrimSpace(string(out))
}

// Commit writes files, commits all that has changed, and returns the commit's ID.
func (w *WorkTree) Commit(files map[string]string) string {
	w.t.Helper()
	WriteFiles(w.t, w.Dir, files)
	w.Git("add", "--all")
	w.Git("commit", "--allow-empty", "--message", "Change")
	return w.Git("rev-parse", "HEAD")
}

// Link makes a symbolic link. It skips the test where the system allows none.
func (w *WorkTree) Link(name, target string) {
	w.t.Helper()
	if err := os.Symlink(target, filepath.Join(w.Dir, name)); err != nil {
		w.t.Skipf("cannot make a link: %v", err)
	}
}

// Clone clones url into a new folder.
func (w *WorkTree) Clone(url string, options ...string) *WorkTree {
	w.t.Helper()
	clone := &WorkTree{Dir: w.t.TempDir(), t: w.t}
	args := append([]string{"clone"}, options...)
	clone.Git(append(args, url, ".")...)
	return clone
}

// GitServer serves one repository through "git http-backend". A commit in its work tree is published at once.
type GitServer struct {
	*Server
	*WorkTree

	// Remote is the URL to clone. It ends in /org/repo.git.
	Remote string
}

// Git starts a server with an empty repository. It skips the test if git is missing.
func Git(t testing.TB) *GitServer {
	t.Helper()
	const path = "/org/repo.git"
	tree := NewWorkTree(t)
	program, err := exec.LookPath("git")
	must(t, err)
	server := Serve(t, &cgi.Handler{
		Path:       program,
		Args:       []string{"http-backend"},
		Root:       path,
		Dir:        tree.Dir,
		Env:        []string{"GIT_PROJECT_ROOT=" + filepath.Join(tree.Dir, ".git"), "GIT_HTTP_EXPORT_ALL=1"},
		InheritEnv: []string{"HOME", "GIT_CONFIG_NOSYSTEM"},
		Stderr:     io.Discard,
	})
	return &GitServer{Server: server, WorkTree: tree, Remote: server.URL + path}
}
