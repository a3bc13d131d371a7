package disk

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/source/tree"
	"github.com/kubevet/kubevet/test/product"
)

func treeOf(t *testing.T, paths ...string) *tree.Tree {
	t.Helper()
	var reader Reader
	in, err := reader.Read(paths)
	if err != nil {
		t.Fatal(err)
	}
	return reader.Tree(&reader.FS, in.Layout)
}

func TestWhatRenderingMayRead(t *testing.T) {
	dir := product.Folder(t, "repository/.git/HEAD", "", "repository/app/a.yaml", "", "repository/base/b.yaml", "", "plain/app/a.yaml", "", "plain/base/b.yaml", "", "secret", "")
	if err := os.Symlink(filepath.Join(dir, "secret"), filepath.Join(dir, "repository", "app", "link")); err != nil {
		t.Fatal(err)
	}
	tests := []struct {
		working, named, read string
		mayRead              bool
	}{
		{"repository/app", ".", "../base/b.yaml", true},
		{".", "repository/app", "../../secret", false},
		{"repository", "app", "link", false},
		{"repository", "app", "../.git/HEAD", false},
		{"plain", "app", "../base/b.yaml", true},
		{"plain/app", ".", "../base/b.yaml", false},
		{"repository", "../plain/app", "../base/b.yaml", false},
	}
	for _, tt := range tests {
		t.Chdir(filepath.Join(dir, tt.working))
		files := treeOf(t, tt.named)
		_, err := files.View().Open(filepath.ToSlash(filepath.Join(files.Paths[0], tt.read)))
		if (err == nil) != tt.mayRead || err != nil && !errors.Is(err, tree.ErrOutside) {
			t.Errorf("%+v: got %v", tt, err)
		}
	}
}

func TestFilesAreNamedAsTheUserWouldTypeThem(t *testing.T) {
	dir := product.Folder(t, "overlays/prod/a.yaml", "", "base/b.yaml", "")
	t.Chdir(dir)
	for typed, want := range map[string]string{
		".": "base/b.yaml", "./overlays/prod/": "base/b.yaml", "./base/b.yaml": "./base/b.yaml",
		filepath.Join(dir, "overlays"): filepath.ToSlash(filepath.Join(dir, "base", "b.yaml")),
	} {
		files := treeOf(t, typed)
		if got := files.NameOf(files.Working + "/base/b.yaml"); got != want {
			t.Errorf("with %s, got %s", typed, got)
		}
	}
}

func TestAFileThatHasChangedSinceItWasReadStays(t *testing.T) {
	path := filepath.Join(product.Folder(t, "a.yaml", "first"), "a.yaml")
	files := treeOf(t, path)
	file, err := files.Open(files.Paths[0])
	if err := errors.Join(err, os.WriteFile(path, []byte("second"), 0o644)); err != nil {
		t.Fatal(err)
	}
	if err := Replace(file, []byte("third")); err == nil || !strings.Contains(err.Error(), "something else has written") {
		t.Errorf("got %v", err)
	}
}
