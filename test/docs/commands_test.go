// Package docs runs the commands that the README and the manual show, and keeps their output current.
package docs

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kubevet/kubevet/test/product"
	"github.com/kubevet/kubevet/test/reference"
)

var update = flag.Bool("update", false, "rewrite the output in the docs")

var (
	fenced   = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	prompted = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
	// A command may go on over lines that end in a backslash.
	unprompted = regexp.MustCompile(`(?m)^(?:.*\\\n)*.+`)
)

// shell runs commands in a copy of the folders that the docs name.
type shell struct {
	// owner outlives each page, and so keeps the servers.
	owner      *testing.T
	dir, tools string
	address    string
}

func newShell(t *testing.T) *shell {
	t.Helper()
	s := &shell{owner: t, tools: t.TempDir()}
	realMake, _ := exec.LookPath("make")
	// The other targets are the tests and benchmarks themselves, which make only spells out here.
	s.write(t, "make", fmt.Sprintf("#!/bin/sh\nexec %q --dry-run -C %q \"$@\" >/dev/null\n", realMake, product.Root()))
	s.link(t, "kubevet", product.Binary(t))
	t.Setenv("KUBEVET_LISTEN", "127.0.0.1:0")
	s.address = strings.TrimPrefix(product.Start(t, exec.Command(realMake, "-C", product.Root(), "run")).URL, "http://")
	t.Setenv("PATH", s.tools+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("KUBECONFIG", filepath.Join(s.tools, "kubeconfig"))
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		t.Setenv("GIT_"+role+"_NAME", "test")
		t.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("KUBEVET_URL", "http://"+s.address)
	return s
}

func (s *shell) write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(s.tools, name), []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

func (s *shell) link(t *testing.T, name, target string) {
	t.Helper()
	if err := os.Symlink(target, filepath.Join(s.tools, name)); err != nil && !os.IsExist(err) {
		t.Fatal(err)
	}
}

func (s *shell) reset(t *testing.T) {
	t.Helper()
	s.dir = t.TempDir()
	for _, folder := range []string{"examples", "deploy"} {
		if err := os.CopyFS(filepath.Join(s.dir, folder), os.DirFS(filepath.Join(product.Root(), folder))); err != nil {
			t.Fatal(err)
		}
	}
}

// provide skips the test if a program that the command needs is missing.
func (s *shell) provide(t *testing.T, command string) {
	t.Helper()
	for _, tool := range regexp.MustCompile(`\b(helm|kubectl|curl|git|tar) `).FindAllStringSubmatch(command, -1) {
		s.link(t, tool[1], reference.Tool(t, tool[1]))
	}
	if _, err := os.Stat(os.Getenv("KUBECONFIG")); err != nil && regexp.MustCompile(`kubectl (get|apply)`).MatchString(command) {
		reference.Tool(t, "etcd")
		server := reference.Start(s.owner, reference.Tool(t, "kube-apiserver-1.34"))
		s.write(t, "kubeconfig", fmt.Sprintf(`{current-context: a, contexts: [{name: a, context: {cluster: a, user: a}}],
clusters: [{name: a, cluster: {server: %q, insecure-skip-tls-verify: true}}], users: [{name: a, user: {token: %q}}]}`, server.URL, server.Token))
	}
}

func (s *shell) run(t *testing.T, line string) product.Outcome {
	t.Helper()
	s.provide(t, line)
	command := exec.Command("bash", "-o", "pipefail", "-c", "exec 2>&1\n"+strings.ReplaceAll(line, "localhost:8080", s.address))
	command.Dir = s.dir
	switch {
	case strings.HasPrefix(line, "docker "):
		if exec.Command("docker", "info").Run() != nil {
			t.Skip("not run: it needs a container engine")
		}
		command.Dir = product.Root()
	case strings.HasPrefix(line, "kubevet serve"):
		command.Args[len(command.Args)-1] = "exec " + line
		product.Start(t, command)
		return product.Outcome{}
	}
	return product.Run(t, command)
}

// succeed runs the lines of one block. A line that cannot run skips the rest, which may need its files.
func (s *shell) succeed(t *testing.T, lines ...string) {
	t.Helper()
	t.Run(strings.Fields(lines[0])[0], func(t *testing.T) {
		for _, line := range lines {
			if got := s.run(t, line); got.Exit != 0 {
				t.Errorf("%s\nended with %d:\n%s", line, got.Exit, got.Stdout)
			}
		}
	})
}

// replay returns a console block with the output that its commands give now.
func (s *shell) replay(t *testing.T, block string) string {
	t.Helper()
	replayed := block
	t.Run("console", func(t *testing.T) {
		var now strings.Builder
		for _, command := range prompted.FindAllStringSubmatch(block, -1) {
			now.WriteString(command[0] + s.run(t, command[1]).Stdout)
		}
		replayed = now.String()
	})
	return replayed
}

func pages(t *testing.T) []string {
	t.Helper()
	found, err := filepath.Glob(filepath.Join(product.Root(), "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	return append(found, filepath.Join(product.Root(), "README.md"))
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func keepCurrent(t *testing.T, path, now string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(now), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if before := read(t, path); before != now {
		t.Errorf("the page is stale; make docs rewrites it:\n%s", udiff.Unified(path, "now", before, now))
	}
}

// TestCommands runs each sh block, which must succeed, each console block, which must print what
// it shows, and the steps of each pipeline in a yaml block.
func TestCommands(t *testing.T) {
	s := newShell(t)
	for _, path := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			s.reset(t)
			keepCurrent(t, path, fenced.ReplaceAllStringFunc(read(t, path), func(whole string) string {
				switch block := fenced.FindStringSubmatch(whole); block[1] {
				case "console":
					return "```console\n" + s.replay(t, block[2]) + "```"
				case "sh":
					s.succeed(t, unprompted.FindAllString(block[2], -1)...)
				case "yaml":
					s.pipeline(t, block[2])
				case "text":
				default:
					t.Errorf("no test runs a block of the kind %q", block[1])
				}
				return whole
			}))
		})
	}
}
