package catalog

import (
	"context"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/kinds"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/tree"
)

var realCatalog = flag.String("catalog", "", "a `folder` with a copy of datreeio/CRDs-catalog, to count the schemas that load")

func TestMain(m *testing.M) {
	if err := apiserver.Configure(apiserver.NewestMinor, nil); err != nil {
		panic(err)
	}
	m.Run()
}

const gadgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.example.com
spec:
  group: example.com
  scope: Cluster
  names:
    plural: gadgets
    kind: Gadget
  versions:
    - name: v1
      served: true
`

func object(apiVersion, kind string) *manifest.Content {
	return &manifest.Content{APIVersion: apiVersion, Kind: kind}
}

func TestAFolder(t *testing.T) {
	files := &tree.Tree{FS: fstest.MapFS{
		"schemas/example.com/widget_v1.json": {Data: []byte(`{"type": "object"}`)},
		"schemas/example.com/other_v1.json":  {Data: []byte(`{"type": "object"}`)},
		"schemas/operators/gadget.yaml":      {Data: []byte(gadgetCRD)},
		"secret_v1.json":                     {Data: []byte(`{"type": "object"}`)},
	}}
	c := Folder("schemas", files.View(), "schemas")
	for _, tt := range []struct{ apiVersion, kind, want string }{
		{"example.com/v1", "Widget", "schemas/example.com/widget_v1.json"},
		{"example.com/v1", "Gadget", "schemas/operators/gadget.yaml"},
		{"example.com/v2", "Widget", ""},
		{"example.com/v2", "Gadget", ""},
		{"example.com/v1", "../../secret", ""},
	} {
		found, err := c.Find(t.Context(), object(tt.apiVersion, tt.kind))
		if err != nil || (found == nil) != (tt.want == "") || found != nil && (found.Place.Source != tt.want || found.Catalog != "schemas") {
			t.Errorf("%s %s: got %+v, %v", tt.apiVersion, tt.kind, found, err)
		}
	}
	for _, file := range files.Opened() {
		if strings.Contains(file.Path, "other") {
			t.Error("a schema was read before its kind appeared")
		}
	}
}

// answers is a remote.Getter with an error, or else a schema, for every URL.
type answers struct{ err error }

func (a answers) Get(context.Context, remote.Ref) (remote.Content, error) {
	return remote.Content{Files: fstest.MapFS{remote.FileName: {Data: []byte(`{"type": "object"}`)}}}, a.err
}

func TestWhatAURLsFailureMeans(t *testing.T) {
	const url = "https://user:password@schemas.example/v1"
	tests := []struct {
		name         string
		catalog      *Catalog
		found, fails bool
	}{
		{"it has the schema", URL(url, answers{}), true, false},
		{"it lacks it", URL(url, answers{remote.ErrNotFound}), false, false},
		{"it has not been pulled", URL(url, answers{remote.ErrNotPulled}), false, false},
		{"it cannot be reached", URL(url, answers{errors.New("no route")}), false, true},
		{"its host is refused", URL(url, answers{remote.ErrHostRefused}), false, true},
		{"the default's host is refused", Default(answers{remote.ErrHostRefused}), false, false},
	}
	for _, tt := range tests {
		found, err := tt.catalog.Find(t.Context(), object("example.com/v1", "Widget"))
		if (found != nil) != tt.found || (err != nil) != tt.fails || strings.Contains(tt.catalog.name, "password") {
			t.Errorf("%s: got %+v, %v", tt.name, found, err)
		}
	}
}

func TestTheSchemasOfARealCatalogLoad(t *testing.T) {
	if *realCatalog == "" {
		t.Skip("not run: it needs -catalog")
	}
	names, err := fs.Glob(os.DirFS(*realCatalog), "*.*/*_*.json")
	if err != nil {
		t.Fatal(err)
	}
	loaded := 0
	for _, name := range names {
		kind, version, _ := strings.Cut(strings.TrimSuffix(path.Base(name), ".json"), "_")
		o := object(path.Dir(name)+"/"+version, kind)
		definition, err := Folder("catalog", (&tree.Tree{FS: os.DirFS(*realCatalog)}).View(), ".").Find(t.Context(), o)
		if err != nil || definition == nil {
			t.Logf("%s is not found: %v", name, err)
		} else if found := kinds.Find(o, definition); found.Kind == nil {
			t.Logf("%s: %s", name, found.Skip.Reason)
		} else {
			loaded++
		}
	}
	t.Logf("%d of %d schemas load", loaded, len(names))
	if 100*loaded < 99*len(names) || loaded == 0 {
		t.Error("want at least 99%")
	}
}
