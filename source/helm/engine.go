package helm

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
	release "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"

	"github.com/kubevet/kubevet/internal/worker"
)

// This file runs in a worker.

func init() { worker.RegisterShared[chartFiles]() }

// chartFiles is a chart as a worker gets it. Answers name a file by its index.
type chartFiles struct {
	Files []wireFile
	// Absent has the alias or the name of each dependency that is not at hand.
	Absent []string

	load  sync.Once
	chart *chart.Chart
	err   error
	// index finds a file by the first byte of its data, which Helm's loader passes on without a copy.
	index   map[*byte]int
	schemas map[int]*jsonschema.Schema
	// markings are of the templates that were last traced.
	markings map[markingKey]*marking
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
	// HasCluster is set when Helm itself would install the release, so that lookup could find objects.
	HasCluster bool
	// MayBeUpgrade is set when the objects will be paired with previous ones.
	MayBeUpgrade bool
	// MayHavePlaceholders is set when a ${NAME} in the values is yet to be filled in.
	MayHavePlaceholders bool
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
	// UnservedAPIs are those that a template has asked for in vain.
	UnservedAPIs []string
	// LiveCalls have the first call of each function that asks a cluster or a name server.
	LiveCalls []failure
	// Secrets are the values that have gone into a Secret.
	Secrets []string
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
	// Index counts the documents before it in the template's output, and Offset the bytes.
	Index, Offset int
	// Output stands for all of the template's output.
	Output worker.Key
	Text   []byte
	// Events is empty unless the object is a hook.
	Events []release.HookEvent
	// IsNewEachTime is set when no upgrade has an object of this name.
	IsNewEachTime bool
}

var renderTask = worker.NewTask("helm render", func(q request) (result, error) { return renderRelease(q), nil })

func renderRelease(q request) result {
	run, failed := prepare(q)
	if failed != nil {
		return result{Failures: []failure{*failed}}
	}
	r := result{CRDs: run.crds, Absent: run.absent}
	if !q.SkipSchema {
		run.checkSchemas(run.chart, run.values(), nil, &r)
	}
	unservedAPIs = nil
	// Values that the schema refuses are rendered all the same, to learn which of them are secret.
	outputs, failed := run.renderWhatCan()
	r.UnservedAPIs, r.LeftOut = unservedAPIs, run.leftOut
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		if !strings.HasSuffix(name, notesFile) {
			r.Documents = append(r.Documents, run.documentsOf(name, outputs[name])...)
		}
	}
	r.Secrets = run.secretsIn(r.Documents)
	for i, refusal := range r.Failures {
		r.Failures[i].IsOfPlaceholder = run.isOfPlaceholder(q, refusal)
		r.Failures[i].MayBeSecret = failed != nil || len(run.leftOut) > 0
	}
	// What the schema refuses may be why a template fails.
	isRefused := slices.ContainsFunc(r.Failures, func(f failure) bool { return !f.IsOfPlaceholder })
	if failed != nil && !isRefused {
		failed.IsOfPlaceholder = run.isOfPlaceholder(q, *failed)
		run.blameValues(q, failed)
		r.Failures = append(r.Failures, *failed)
	}
	if len(r.Failures) > 0 {
		r.Documents = nil
		return r
	}
	if q.MayBeUpgrade {
		run.markNewEachTime(q, r.Documents)
	}
	if q.HasCluster {
		r.LiveCalls = run.findLiveCalls()
	}
	return r
}

const notesFile = "NOTES.txt"

// render gives the templates a copy of the values, since they may change them.
func (p *prepared) render(values map[string]any) (map[string]string, error) {
	worker.Step(0)
	top := maps.Clone(p.top)
	top["Values"] = common.Values(copyValue(values).(map[string]any))
	return engine.Engine{CustomTemplateFuncs: p.functions}.RenderWithContext(context.Background(), p.chart, top)
}

// renderWhatCan leaves out each template that fails for want of a dependency.
func (p *prepared) renderWhatCan() (map[string]string, *failure) {
	for {
		outputs, err := p.render(p.values())
		if err == nil {
			return outputs, nil
		}
		failed, template := p.explain(err)
		mayNeedAbsent := len(p.absent) > 0 && !failed.IsSyntax && (!failed.IsDemand || p.namesAbsent(p.lineAt(failed)))
		if !mayNeedAbsent || p.templates[template] == nil || len(p.templates[template].Data) == 0 {
			return nil, &failed
		}
		p.templates[template].Data = nil
		if !strings.HasSuffix(template, notesFile) {
			p.leftOut = append(p.leftOut, p.fileOf[template])
		}
	}
}

// namesAbsent reports whether some text of a template reads the values of a dependency that is not at hand.
func (p *prepared) namesAbsent(text string) bool {
	return slices.ContainsFunc(p.absent, func(key string) bool { return namesStep(text, key) })
}

func (p *prepared) documentsOf(name, output string) (documents []renderedDocument) {
	parts := releaseutil.SplitManifests(output)
	whole, offset, source := worker.KeyOf([]byte(output)), 0, p.files.Files[p.fileOf[name]].Data
	for i := range len(parts) {
		text := parts[fmt.Sprint("manifest-", i)]
		offset += strings.Index(output[offset:], text)
		// Helm ends each document with a line break, which a block of text at its end takes in.
		document := renderedDocument{Template: name, File: p.fileOf[name], Index: i, Line: startLine(source, text), Offset: offset, Output: whole, Text: []byte(text + "\n")}
		offset += len(text)
		if strings.Contains(text, HookAnnotation) {
			hooks, others, err := releaseutil.SortManifests(map[string]string{name: text}, nil, nil)
			if err == nil && len(hooks)+len(others) == 0 {
				// Helm drops a hook for an event that it does not know.
				continue
			}
			for _, hook := range hooks {
				document.Events = hook.Events
			}
		}
		documents = append(documents, document)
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
