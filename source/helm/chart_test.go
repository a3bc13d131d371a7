package helm_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/source/render/rendertest"
	"github.com/kubevet/kubevet/source/tree"
)

const web = `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
-- values.yaml --
service:
  port: 80
  type: ClusterIP
-- templates/service.yaml --
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  type: {{ .Values.service.type }}
  ports:
    - port: {{ .Values.service.port }}
      targetPort: 8080
`

func TestFilesOfAChart(t *testing.T) {
	rendertest.Run(t, web, []rendertest.Case{
		{Name: "the defaults are rendered", Renders: []string{"name: release-name", "port: 80"}},
		{Name: ".helmignore leaves files out", Files: `
-- .helmignore --
*.bak
-- templates/old.bak --
{{ broken
`},
		{Name: "a bad rule of .helmignore is placed", Files: `
-- .helmignore --
*.bak
**/tmp
`, Want: []string{".helmignore:2 error render: double-star"}},
		{Name: "notes are no manifest", Files: `
-- templates/NOTES.txt --
Port {{ .Values.service.port }}: open
`},
		{Name: "a block at the end of a template ends in a line break", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  text: |
    {{ "last" -}}
`, Renders: []string{"last\n"}},
		{Name: "a file in crds is not a template", Files: `
-- crds/a.yaml --
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: things.example.com
spec:
  group: example.com
  scope: "{{ .Values.scope }}"
  names:
    kind: Thing
    plural: things
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
`, Want: []string{"crds/a.yaml:7 error apiserver"}},
		{Name: "a hook for an unknown event is dropped", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: Bad_Name
  annotations:
    helm.sh/hook: crd-install
`, Lacks: []string{"Bad_Name"}},
		{Name: "a hook is checked", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: Bad_Name
  annotations:
    helm.sh/hook: test
`, Want: []string{"templates/settings.yaml:4 error apiserver"}},
		{Name: "a duplicate key is a warning, since Helm installs it", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  a: b
  a: c
`, Want: []string{"templates/settings.yaml:7 warning duplicate-key"}},
		{Name: "a library is no unit", Files: `
-- Chart.yaml --
apiVersion: v2
name: web
version: 1.0.0
type: library
`, Lacks: []string{"Service"}},
		{Name: "chance and the clock give the same on every run", Files: `
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  a: {{ randAlphaNum 4 }}-{{ now | date "2006" }}-{{ dict "c" 1 "a" 1 "b" 1 | keys | join "" }}
`, Renders: []string{"xxxx-2026-abc"}},
	})
}

func TestPackagedCharts(t *testing.T) {
	packed := pack(t, "web", rendertest.Files(web, `
-- .helmignore --
templates/
-- values.yaml --
service:
  port: 70000
`))
	t.Run("a named one is rendered with all of its files", func(t *testing.T) {
		files := &tree.Tree{FS: fstest.MapFS{"web-1.0.0.tgz": packed}, Layout: tree.Layout{Paths: []string{"web-1.0.0.tgz"}}}
		rendertest.Case{Want: []string{"web-1.0.0.tgz/web/values.yaml:2 error apiserver"}}.Expect(t, rendertest.CheckRequest(t, policy.Request{Tree: files}))
	})
	t.Run("a fault in a vendored one stands at its dependency", func(t *testing.T) {
		files := rendertest.Files(`
-- Chart.yaml --
apiVersion: v2
name: shop
version: 1.0.0
dependencies:
  - name: web
    version: 1.0.0
`)
		files["charts/web-1.0.0.tgz"] = packed
		rendertest.Case{Want: []string{"Chart.yaml:5 error apiserver … (values charts/web-1.0.0.tgz/web/values.yaml:2)"}}.Expect(t, rendertest.Check(t, files))
	})
}

func pack(t *testing.T, name string, files fstest.MapFS) *fstest.MapFile {
	t.Helper()
	inFolder := fstest.MapFS{}
	for path, file := range files {
		inFolder[name+"/"+path] = file
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	writer := tar.NewWriter(zipper)
	if err := errors.Join(writer.AddFS(inFolder), writer.Close(), zipper.Close()); err != nil {
		t.Fatal(err)
	}
	return &fstest.MapFile{Data: packed.Bytes()}
}

func TestEncodings(t *testing.T) {
	utf16 := func(text []byte) []byte {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
		return encoded
	}
	windows := func(text []byte) []byte {
		return append([]byte("\ufeff"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
	}
	const clean = "values.yaml:2 error apiserver … (template templates/service.yaml:8)"
	for _, c := range []struct {
		file string
		save func([]byte) []byte
		want string
	}{
		{"Chart.yaml", windows, clean},
		{"values.yaml", windows, clean},
		{"templates/service.yaml", windows, clean},
		{"Chart.yaml", utf16, clean},
		{"values.yaml", utf16, "values.yaml:1 error render: the file is in UTF-16"},
		{"templates/service.yaml", utf16, "templates/service.yaml:1 error render: the file is in UTF-16"},
	} {
		files := rendertest.Files(web, "-- values.yaml --\nservice:\n  port: 70000\n")
		files[c.file].Data = c.save(files[c.file].Data)
		rendertest.Case{Want: []string{c.want}}.Expect(t, rendertest.Check(t, files))
	}
}
