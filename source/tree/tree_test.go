package tree

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

// filesOf takes names and texts by turns. A text that starts with "-> " makes a link.
func filesOf(files ...string) fstest.MapFS {
	all := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		all[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
		if target, isLink := strings.CutPrefix(files[i+1], "-> "); isLink {
			all[files[i]] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return all
}

func TestWalk(t *testing.T) {
	tests := []struct {
		name  string
		files fstest.MapFS
		paths []string
		want  string
	}{
		{"YAML and JSON in any case", filesOf("a.YML", "", "b.json", "", "c.txt", "", "d/Kustomization", ""), nil, "a.YML b.json d/Kustomization"},
		{"not what tools have fetched", filesOf("a.yaml", "", "node_modules/b.yaml", "", "vendor/modules.txt", "", "vendor/c.yaml", "", ".git/d.yaml", ""), nil, "a.yaml"},
		{"a vendor folder that is not Go's", filesOf("vendor/a.yaml", ""), nil, "vendor/a.yaml"},
		{"not what git ignores", filesOf(".gitignore", "*.gen.yaml\r\nout/\r\n", "a.gen.yaml", "", "out/b.yaml", "", "c/.gitignore", "!*.gen.yaml", "c/d.gen.yaml", ""), nil, "c/d.gen.yaml"},
		{"unless it is named", filesOf(".gitignore", "out/\n*.yaml\n", "out/a.yaml", "", "b.yaml", ""), []string{"out", "b.yaml"}, "out/a.yaml b.yaml"},
		{"each file once", filesOf("a/b.yaml", "", "a/loop", "-> ..", "c.yaml", "-> a/b.yaml"), []string{".", "a"}, "a/b.yaml"},
	}
	for _, tt := range tests {
		found, err := (&Tree{FS: tt.files, Layout: Layout{Paths: tt.paths}}).Walk(func(string) (bool, error) { return false, nil }, false)
		var names []string
		for _, file := range found {
			names = append(names, file.Path)
		}
		if got := strings.Join(names, " "); got != tt.want || err != nil {
			t.Errorf("%s: got %q, %v", tt.name, got, err)
		}
	}
}

func TestAViewKeepsToItsRoots(t *testing.T) {
	files := &Tree{Layout: Layout{Roots: []string{"repo"}}, FS: filesOf(
		"secret", "a", "repo/a", "a", "repo/.git/config", "a", "repo/inside", "-> a", "repo/out", "-> ../secret", "repo/up", "-> ..", "repo/absolute", "-> /secret", "repo/token", "-> .git/config",
	)}
	for name, mayRead := range map[string]bool{
		"repo/a": true, "repo/inside": true, "repo/up/repo/a": true,
		"secret": false, "../secret": false, "repo/out": false, "repo/up/secret": false, "repo/absolute": false, "repo/.git/config": false, "repo/token": false,
	} {
		if _, err := files.View().Open(name); (err == nil) != mayRead || err != nil && !errors.Is(err, ErrOutside) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestACheckoutIsKnownByItsRemoteOrItsPaths(t *testing.T) {
	files := &Tree{FS: filesOf("top/apps/a.yaml", "", "top/clusters/b.yaml", ""), Layout: Layout{Remotes: []string{"git@git.example:team/own.git"}}}
	tests := []struct {
		url, path, want string
		found           bool
	}{
		{"https://git.example/team/other", "apps", "top", true},
		{"https://git.example/team/own", "missing", ".", true},
		{"https://git.example/team/other", "missing", ".", false},
		{"https://git.example/team/other", ".", ".", false},
	}
	for _, tt := range tests {
		if got, found := files.Checkout("top/clusters/b.yaml", tt.url, []string{tt.path}); got != tt.want || found != tt.found {
			t.Errorf("%+v: got %q, %v", tt, got, found)
		}
	}
}
