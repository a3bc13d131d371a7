package upload

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/source/tree"
)

func TestOnlyWhatACheckNeedsIsSent(t *testing.T) {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"app/kustomization.yaml":  "resources: [../base]\nconfigMapGenerator:\n  - name: a\n    files: [needed.txt]\n",
		"app/needed.txt":          "read by the generator",
		"app/credentials.json":    `{"token": "found by the walk"}`,
		"app/notes.txt":           "read by nothing",
		"base/kustomization.yaml": "namePrefix: outside-the-named-folder-\n",
		"other/a.yaml":            "kind: never walked",
	} {
		files["home/private-name/repository/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	const root = "home/private-name/repository"
	layout := tree.Layout{Paths: []string{root + "/app"}, Names: []string{"app"}, Roots: []string{root}, Working: root, Remotes: []string{"https://user:password@git.example/a"}}
	checker, err := policy.New(policy.Config{})
	if err != nil {
		t.Fatal(err)
	}
	packed, _, err := Form(t.Context(), checker, policy.Request{Tree: &tree.Tree{FS: files, Layout: layout}})
	if err != nil {
		t.Fatal(err)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	body, _ := io.ReadAll(unzipped)
	for text, isSent := range map[string]bool{
		"read by the generator": true, "outside-the-named-folder": true, "git.example": true,
		"found by the walk": false, "read by nothing": false, "never walked": false, "private-name": false, "password": false,
	} {
		if strings.Contains(string(body), text) != isSent {
			t.Errorf("%q is sent: %v", text, !isSent)
		}
	}
}
