package kustomize

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	kustomizeresource "sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/manifest"
)

// This file runs in a worker, one build at a time, since Kustomize's OpenAPI state is global.

// marker is a field that tells which document an object is from. It passes through patches, and is
// taken out after the build. Kustomize's own originAnnotations would cost more than the build itself.
const marker = "kubevetOrigin"

type request struct {
	Root  string
	Files []wireFile
}

// wireFile has Data, or else Documents.
type wireFile struct {
	Path      string
	Data      []byte
	Documents []wireDocument
	FromHelm  bool
}

type wireDocument struct {
	Number int
	Text   []byte
}

type result struct {
	Objects []builtObject
	Failure string
}

func (r result) size() (size int) {
	for _, object := range r.Objects {
		size += len(object.JSON)
	}
	return size
}

type builtObject struct {
	JSON                   []byte
	APIVersion, Kind, Name string
	// Source and Item number the document and its List's item, or Generator the generator. The others are -1.
	Source, Item, Generator int
}

// usedOwnSchema is set while Kustomize holds the schema of an earlier build.
var usedOwnSchema bool

var buildTask = worker.NewTask("kustomize build", func(q request) (r result, _ error) {
	defer func() {
		if problem := recover(); problem != nil {
			r = result{Failure: fmt.Sprint("Kustomize failed on it: ", problem)}
		}
	}()
	if usedOwnSchema {
		openapi.ResetOpenAPI()
		usedOwnSchema = false
	}
	files := newMemory()
	for _, file := range q.Files {
		usedOwnSchema = usedOwnSchema || bytes.Contains(file.Data, []byte(`"openapi":`))
		if err := files.WriteFile(file.Path, file.content()); err != nil {
			return result{Failure: err.Error()}, nil
		}
	}
	options := krusty.MakeDefaultOptions()
	// The plan has held each path to the deployer's rules.
	options.LoadRestrictions, options.Reorder = types.LoadRestrictionsNone, krusty.ReorderOptionNone
	built, err := krusty.MakeKustomizer(options).Run(files, q.Root)
	if err != nil {
		return result{Failure: err.Error()}, nil
	}
	for _, one := range built.Resources() {
		object, err := unmark(one)
		if err != nil {
			return result{Failure: err.Error()}, nil
		}
		r.Objects = append(r.Objects, object)
	}
	return r, nil
})

func (f wireFile) content() []byte {
	content := f.Data
	for _, document := range f.Documents {
		content = append(append(content, "---\n"...), document.marked(f.FromHelm)...)
		// The last line of a file may lack its break, and a block of text there then has none.
		if document.Number != f.Documents[len(f.Documents)-1].Number && !bytes.HasSuffix(content, []byte("\n")) {
			content = append(content, '\n')
		}
	}
	return content
}

// marked puts the marker in as text where that is safe, which spares most documents a second parse.
func (d wireDocument) marked(fromHelm bool) []byte {
	if bytes.Contains(d.Text, []byte("builtin")) && isPluginSettings(d.Text) {
		return d.Text
	}
	start := manifest.SkipBlank(d.Text, 0)
	indent := d.Text[manifest.LineStart(d.Text, start):start]
	firstLine := d.Text[start:manifest.LineEnd(d.Text, start)]
	key, _, hasKey := bytes.Cut(firstLine, []byte(":"))
	isBlockMap := hasKey && len(key) > 0 && len(bytes.Trim(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")) == 0
	isList := string(key) == "items" || bytes.Contains(d.Text, slices.Concat([]byte("\n"), indent, []byte("items:")))
	if isBlockMap && !isList && !fromHelm {
		return slices.Concat(d.Text[:start], fmt.Appendf(nil, "%s: \"%d 0\"\n%s", marker, d.Number, indent), d.Text[start:])
	}
	root, err := yaml.Parse(string(d.Text))
	if err != nil || root.IsNilOrEmpty() {
		return d.Text
	}
	objects := []*yaml.RNode{root}
	if root.YNode().Kind == yaml.SequenceNode {
		objects, _ = root.Elements()
	} else if items := root.Field("items"); items != nil && strings.HasSuffix(root.GetKind(), "List") {
		objects, _ = items.Value.Elements()
	}
	var marked []string
	for i, object := range objects {
		// What is no object is for Kustomize to refuse.
		_ = object.SetMapField(yaml.NewStringRNode(fmt.Sprint(d.Number, " ", i)), marker)
		if fromHelm {
			_ = object.PipeE(yaml.SetAnnotation(konfig.HelmGeneratedAnnotation, "true"))
		}
		_ = object.DeAnchor()
		marked = append(marked, object.MustString())
	}
	return []byte(strings.Join(marked, "---\n"))
}

func isPluginSettings(text []byte) bool {
	root, err := yaml.Parse(string(text))
	return err == nil && root.GetApiVersion() == "builtin"
}

func unmark(built *kustomizeresource.Resource) (builtObject, error) {
	object := builtObject{APIVersion: built.GetApiVersion(), Kind: built.GetKind(), Name: built.GetName(), Source: -1, Generator: -1}
	var content map[string]any
	if err := built.YNode().Decode(&content); err != nil {
		return object, err
	}
	if numbers, ok := content[marker].(string); ok {
		_, _ = fmt.Sscan(numbers, &object.Source, &object.Item) // a patch may have changed it
	}
	delete(content, marker)
	metadata, _ := content["metadata"].(map[string]any)
	if annotations, _ := metadata["annotations"].(map[string]any); annotations[marker] != nil {
		object.Generator, _ = strconv.Atoi(fmt.Sprint(annotations[marker]))
		if delete(annotations, marker); len(annotations) == 0 {
			delete(metadata, "annotations")
		}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(content)
	object.JSON = text.Bytes()
	return object, err
}
