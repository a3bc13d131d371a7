package helm

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	helmarchive "helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/strvals"
)

// This file runs in a worker.

// prepared is a chart with its values coalesced, ready to be rendered any number of times.
type prepared struct {
	files *chartFiles
	chart *chart.Chart
	top   common.Values
	// templates are by Helm's names for them.
	templates map[string]*common.File
	fileOf    map[string]int
	// chartOf has the chart of each template, and others the files that .Files can read.
	chartOf map[string]*chart.Chart
	others  map[string]*common.File

	functions template.FuncMap
	// called has the live functions that the templates have called.
	called map[string]bool
	// crds, absent and leftOut are as a result has them.
	crds, leftOut []int
	absent        []string
}

func (f *chartFiles) loaded() (*chart.Chart, error) {
	f.load.Do(func() {
		f.index, f.schemas, f.markings = map[*byte]int{}, map[int]*jsonschema.Schema{}, map[markingKey]*marking{}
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
func prepare(q request) (*prepared, *failure) {
	values, failed := givenValues(q)
	if failed != nil {
		return nil, failed
	}
	return prepareWith(q, values)
}

// givenValues merges those of the release, without the chart's defaults.
func givenValues(q request) (values map[string]any, _ *failure) {
	values = map[string]any{}
	for i, source := range q.Values {
		var err error
		if values, err = merge(values, source); err != nil {
			return nil, &failure{Message: "the values cannot be set: " + whyMalformed(source.Assignment, err), File: noFile, Source: i + 1, IsSyntax: true}
		}
	}
	return values, nil
}

// whyMalformed does not quote what follows a comma, which Helm takes for a key, and which may be the rest of a password.
func whyMalformed(assignment string, err error) string {
	if _, value, _ := strings.Cut(assignment, "="); strings.Contains(value, ",") {
		return "some part between commas is no KEY=VALUE. Put a backslash before a comma that belongs to a value"
	}
	return err.Error()
}

func prepareWith(q request, values map[string]any) (*prepared, *failure) {
	run := &prepared{
		files: q.Chart.Get(), templates: map[string]*common.File{}, others: map[string]*common.File{},
		fileOf: map[string]int{}, chartOf: map[string]*chart.Chart{}, called: map[string]bool{},
	}
	loaded, err := run.files.loaded()
	if err != nil {
		return nil, run.files.explainLoading(err)
	}
	run.chart, run.functions = clone(loaded), run.newFunctions()
	cluster := capabilitiesOf(q)
	if wanted := run.chart.Metadata.KubeVersion; !satisfies(cluster.KubeVersion.String(), wanted) {
		message := fmt.Sprintf("the chart requires kubeVersion %s, which Kubernetes %s is not", wanted, q.Version)
		return nil, &failure{Message: message, File: noFile, MetadataField: "kubeVersion", IsSyntax: true}
	}
	if err := chartutil.ProcessDependencies(run.chart, values); err != nil {
		return nil, run.explainCoalescing(err, values)
	}
	options := common.ReleaseOptions{Name: q.Name, Namespace: q.Namespace, Revision: 1, IsInstall: true}
	// Helm's own check of the schema would follow a $ref to any file or URL.
	if run.top, err = commonutil.ToRenderValuesWithSchemaValidation(run.chart, values, options, nil, true); err != nil {
		return nil, run.explainCoalescing(err, values)
	}
	run.top["Capabilities"] = cluster
	run.survey(run.chart)
	return run, nil
}

func (p *prepared) values() map[string]any { return p.top["Values"].(common.Values) }

// keyIn turns what follows .Values in a template into a key of the top chart's values.
func (p *prepared) keyIn(template, chain string) []string {
	key := strings.Split(chain, ".")[1:]
	for c := p.chartOf[template]; !c.IsRoot(); c = c.Parent() {
		key = slices.Insert(key, 0, c.Name())
	}
	return key
}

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

// survey goes through the charts that are enabled. It gives each files of its own, which tracing may change.
func (p *prepared) survey(c *chart.Chart) {
	own := func(files []*common.File, byName map[string]*common.File) []*common.File {
		files = slices.Clone(files)
		for i, file := range files {
			name := path.Join(c.ChartFullPath(), file.Name)
			files[i] = new(*file)
			byName[name], p.chartOf[name] = files[i], c
			p.fileOf[name], _ = p.files.indexOf(file.Data)
		}
		return files
	}
	c.Templates, c.Files = own(c.Templates, p.templates), own(c.Files, p.others)
	for _, file := range c.Files {
		isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(file.Name)))
		if index, known := p.files.indexOf(file.Data); known && isManifest && strings.HasPrefix(file.Name, "crds/") && !slices.Contains(p.crds, index) {
			p.crds = append(p.crds, index)
		}
	}
	// Those that are enabled are left, each with its alias for a name.
	for _, dependency := range c.Metadata.Dependencies {
		isIt := func(sub *chart.Chart) bool { return sub.Name() == dependency.Name }
		if slices.Contains(p.files.Absent, dependency.Name) && !slices.ContainsFunc(c.Dependencies(), isIt) {
			p.absent = append(p.absent, dependency.Name)
		}
	}
	for _, sub := range c.Dependencies() {
		p.survey(sub)
	}
}
