package helm

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	helmarchive "helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/kubevet/kubevet/internal/worker"
)

// This file runs in a worker.

func init() { worker.RegisterShared[chartFiles]() }

// chartFiles is a chart as a worker gets it. Answers name a file by its index.
type chartFiles struct {
	Files []wireFile

	load  sync.Once
	chart *chart.Chart
	err   error
	// index finds a file by the first byte of its data, which Helm's loader passes on without a copy.
	index   map[*byte]int
	schemas map[int]*jsonschema.Schema
}

type wireFile struct {
	Name string
	Data []byte
}

type wireValues struct {
	JSON       []byte
	Assignment string
	AsString   bool
}

type request struct {
	Chart           worker.Shared[chartFiles]
	Name, Namespace string
	Values          []wireValues
	Version         string
	APIVersions     []string
	SkipSchema      bool
}

type result struct {
	Documents []renderedDocument
	// CRDs are the files of the crds folders.
	CRDs []int
	// Absent names the dependencies that are enabled and not at hand, and LeftOut the templates that fail without them.
	Absent  []string
	LeftOut []int
	// UncheckedSchemas refer to other files, or to the network.
	UncheckedSchemas []failure
	Failures         []failure
}

func (r result) size() (size int) {
	for _, document := range r.Documents {
		size += len(document.Text)
	}
	return size
}

type renderedDocument struct {
	// Template is Helm's name for it, such as web/charts/db/templates/service.yaml.
	Template   string
	File, Line int
	// Offset is where the text starts in the template's output.
	Offset int
	Text   []byte
}

var renderTask = worker.NewTask("helm render", func(q request) (result, error) {
	run, r := prepare(q)
	if len(r.Failures) > 0 {
		return r, nil
	}
	outputs, failed := run.renderWhatCan(&r)
	if failed != nil {
		r.Failures = []failure{*failed}
		return r, nil
	}
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		if path.Base(name) != "NOTES.txt" {
			r.Documents = append(r.Documents, run.documentsOf(name, outputs[name])...)
		}
	}
	return r, nil
})

// prepared is a chart with its values coalesced, ready to be rendered any number of times.
type prepared struct {
	files *chartFiles
	chart *chart.Chart
	top   common.Values
	// templates are by Helm's names for them.
	templates map[string]*common.File
	fileOf    map[string]int
}

func (f *chartFiles) loaded() (*chart.Chart, error) {
	f.load.Do(func() {
		f.index, f.schemas = map[*byte]int{}, map[int]*jsonschema.Schema{}
		buffered := make([]*helmarchive.BufferedFile, len(f.Files))
		for i, file := range f.Files {
			buffered[i] = &helmarchive.BufferedFile{Name: file.Name, Data: file.Data}
			if len(file.Data) > 0 {
				f.index[&file.Data[0]] = i
			}
		}
		f.chart, f.err = loader.LoadFiles(buffered)
	})
	return f.chart, f.err
}

func (f *chartFiles) indexOf(data []byte) (int, bool) {
	if len(data) == 0 {
		return 0, false
	}
	index, known := f.index[&data[0]]
	return index, known
}

// clone copies what processing the dependencies, and tracing, change of a chart.
func clone(original *chart.Chart) *chart.Chart {
	c, metadata := *original, *original.Metadata
	c.Metadata, metadata.Dependencies = &metadata, nil
	for _, dependency := range original.Metadata.Dependencies {
		metadata.Dependencies = append(metadata.Dependencies, new(*dependency))
	}
	var subcharts []*chart.Chart
	for _, sub := range original.Dependencies() {
		subcharts = append(subcharts, clone(sub))
	}
	slices.SortFunc(subcharts, func(a, b *chart.Chart) int { return strings.Compare(a.Name(), b.Name()) })
	c.SetDependencies(subcharts...)
	return &c
}

// prepare does what helm install does before it renders.
func prepare(q request) (*prepared, result) {
	fail := func(f failure) (*prepared, result) {
		f.File = -1
		return nil, result{Failures: []failure{f}}
	}
	run := &prepared{files: q.Chart.Get(), templates: map[string]*common.File{}, fileOf: map[string]int{}}
	loaded, err := run.files.loaded()
	if err != nil {
		return fail(failure{Message: err.Error(), IsSyntax: true})
	}
	run.chart = clone(loaded)
	capabilities := capabilitiesOf(q)
	if wanted := run.chart.Metadata.KubeVersion; wanted != "" && !chartutil.IsCompatibleRange(wanted, capabilities.KubeVersion.String()) {
		return fail(failure{Message: fmt.Sprintf("the chart requires kubeVersion %s, which Kubernetes %s is not", wanted, q.Version), MetadataField: "kubeVersion", IsSyntax: true})
	}
	values := map[string]any{}
	for i, source := range q.Values {
		if values, err = merge(values, source); err != nil {
			return fail(failure{Message: "the values cannot be set: " + err.Error(), Source: i + 1, IsSyntax: true})
		}
	}
	if err := chartutil.ProcessDependencies(run.chart, values); err != nil {
		return fail(failure{Message: err.Error(), MetadataField: "dependencies"})
	}
	options := common.ReleaseOptions{Name: q.Name, Namespace: q.Namespace, Revision: 1, IsInstall: true}
	// Helm's own check of the schema would follow a $ref to any file or URL.
	if run.top, err = commonutil.ToRenderValuesWithSchemaValidation(run.chart, values, options, capabilities, true); err != nil {
		return fail(failure{Message: err.Error()})
	}
	var r result
	run.survey(run.chart, &r)
	if !q.SkipSchema {
		run.checkSchemas(run.chart, run.values(), nil, &r)
	}
	return run, r
}

func (p *prepared) values() map[string]any { return p.top["Values"].(common.Values) }

func merge(values map[string]any, source wireValues) (map[string]any, error) {
	switch {
	case source.Assignment != "" && source.AsString:
		return values, strvals.ParseIntoString(source.Assignment, values)
	case source.Assignment != "":
		return values, strvals.ParseInto(source.Assignment, values)
	}
	var more map[string]any
	err := json.Unmarshal(source.JSON, &more)
	return loader.MergeMaps(values, more), err
}

func capabilitiesOf(q request) *common.Capabilities {
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.APIVersions = q.APIVersions
	if version, err := semver.NewVersion(q.Version); err == nil {
		capabilities.KubeVersion = common.KubeVersion{Version: "v" + version.String(), Major: fmt.Sprint(version.Major()), Minor: fmt.Sprint(version.Minor())}
	}
	return capabilities
}

func satisfies(version, constraint string) bool {
	return constraint == "" || chartutil.IsCompatibleRange(constraint, version)
}

// survey goes through the charts that are enabled. It gives each templates of its own, which tracing may change.
func (p *prepared) survey(c *chart.Chart, r *result) {
	c.Templates = slices.Clone(c.Templates)
	for i, template := range c.Templates {
		name := path.Join(c.ChartFullPath(), template.Name)
		c.Templates[i] = new(*template)
		p.templates[name] = c.Templates[i]
		p.fileOf[name], _ = p.files.indexOf(template.Data)
	}
	for _, file := range c.Files {
		isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(file.Name)))
		if index, known := p.files.indexOf(file.Data); known && isManifest && strings.HasPrefix(file.Name, "crds/") && !slices.Contains(r.CRDs, index) {
			r.CRDs = append(r.CRDs, index)
		}
	}
	for _, dependency := range c.Metadata.Dependencies {
		isIt := func(sub *chart.Chart) bool { return sub.Name() == dependency.Name }
		if !slices.ContainsFunc(c.Dependencies(), isIt) {
			r.Absent = append(r.Absent, p.nameBehindAlias(dependency)...)
		}
	}
	for _, sub := range c.Dependencies() {
		p.survey(sub, r)
	}
}

// nameBehindAlias undoes the processing that has replaced a dependency's name with its alias.
func (p *prepared) nameBehindAlias(dependency *chart.Dependency) []string {
	names := []string{dependency.Name}
	for _, original := range p.files.chart.Metadata.Dependencies {
		if original.Alias != "" && original.Alias == dependency.Alias {
			names = append(names, original.Name)
		}
	}
	return names
}

// render gives the templates a copy of the values, since they may change them.
func (p *prepared) render(values map[string]any) (map[string]string, error) {
	worker.Step(0)
	top := maps.Clone(p.top)
	top["Values"] = common.Values(copyValue(values).(map[string]any))
	return engine.Engine{CustomTemplateFuncs: repeatableFunctions}.RenderWithContext(context.Background(), p.chart, top)
}

func copyValue(value any) any {
	switch value := value.(type) {
	case common.Values:
		return common.Values(copyValue(map[string]any(value)).(map[string]any))
	case map[string]any:
		copied := make(map[string]any, len(value))
		for key, inner := range value {
			copied[key] = copyValue(inner)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, inner := range value {
			copied[i] = copyValue(inner)
		}
		return copied
	}
	return value
}

// renderWhatCan leaves out each template that fails while a dependency is absent.
func (p *prepared) renderWhatCan(r *result) (map[string]string, *failure) {
	for {
		outputs, err := p.render(p.values())
		if err == nil {
			return outputs, nil
		}
		failed, template := p.explain(err)
		if len(r.Absent) == 0 || failed.IsSyntax || failed.IsDemand || p.templates[template] == nil || len(p.templates[template].Data) == 0 {
			return nil, &failed
		}
		p.templates[template].Data = nil
		if path.Base(template) != "NOTES.txt" {
			r.LeftOut = append(r.LeftOut, p.fileOf[template])
		}
	}
}

func (p *prepared) documentsOf(name, output string) []renderedDocument {
	parts := releaseutil.SplitManifests(output)
	documents, offset, source := make([]renderedDocument, len(parts)), 0, p.files.Files[p.fileOf[name]].Data
	for i := range documents {
		text := parts[fmt.Sprint("manifest-", i)]
		offset += strings.Index(output[offset:], text)
		documents[i] = renderedDocument{Template: name, File: p.fileOf[name], Line: startLine(source, text), Offset: offset, Text: []byte(text)}
		offset += len(text)
	}
	return documents
}

// startLine is the line of the template that has the document's kind, if only one has, and else the first.
func startLine(template []byte, document string) int {
	for line := range strings.Lines(document) {
		if strings.HasPrefix(line, "kind:") {
			if at := bytes.Index(template, []byte("\n"+line)); at >= 0 && bytes.Count(template, []byte("\n"+line)) == 1 {
				return 2 + bytes.Count(template[:at], []byte("\n"))
			}
		}
	}
	return 1
}
