package helm

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	helmarchive "helm.sh/helm/v4/pkg/chart/loader/archive"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/kubevet/kubevet/internal/lazy"
)

// This file runs in a worker.

// failure is why a chart does not render.
type failure struct {
	Message string
	// IsDemand is set when the chart itself asks for a value. IsSyntax is set when no values could help.
	IsDemand, IsSyntax bool
	// NeedsCluster is set when the template may fail only because lookup has found nothing.
	NeedsCluster bool
	// IsOfType is set when an action has got a value of a type that it cannot use.
	IsOfType bool
	// IsOfPlaceholder is set when the cause is a ${NAME} that is yet to be filled in.
	IsOfPlaceholder bool
	// File is noFile when the place is Chart.yaml's MetadataField, or the values at position Source, less one.
	// With a File, MetadataField is of that file's chart.
	File, Line    int
	MetadataField string
	Source        int
	// Caller is the template that led to a helper's failure.
	Caller *failure
	// Reads is the key of the top chart's values that the failing action names, if it names one.
	Reads []string
	// Key, if set, is the value to blame. IsSchema is set when a schema's Keyword refuses it.
	Key      []string
	OnKey    bool
	IsSchema bool
	Keyword  string
	// IsChoice is set when no alternative of the schema fits, so that the fault may lie anywhere below Key.
	IsChoice bool
	// IsConditional is set when the schema asks for this only because of some other value.
	IsConditional bool
	// MayBeSecret is set when a template has not been rendered, so that nothing tells which values go into a Secret.
	MayBeSecret bool
}

// isRepeatedBy reports whether another rendering has failed at the same line. again is nil if it has not failed.
func (f failure) isRepeatedBy(again *failure) bool {
	return again != nil && again.File == f.File && again.Line == f.Line
}

const noFile = -1

// Helm gives the places of a failure only in words.
var (
	templatePlace = lazy.Regexp(`([^\s("]+/templates/[^:\n]+):(\d+)(?::\d+)?`)
	stoppedAt     = lazy.Regexp(`(?s)^(parse|execution) error (?:at|in) \([^\n]*?\): (.*)`)
	executing     = lazy.Regexp(`executing "[^"]*" at <(.*?)>:\s*`)
	// tpl quotes all of its text, which may be long, or secret.
	quotedByTpl = lazy.Regexp(`(cannot parse template|error during tpl function execution for) "(?:[^"\\]|\\.)*": (?:template: gotpl:[\d:]* )?`)
	meantAction = lazy.Regexp(`\{\{(-? |-?\\[nt]|\$?\.(Values|Release|Chart|Capabilities|Files|Template)\b|(include|template) )`)
	noFunction  = lazy.Regexp(`function "(env|expandenv)" not defined`)
	wrongType   = lazy.Regexp(`range can't iterate over|can't evaluate field|wrong type for value|can't index item|cannot index slice`)
	// A template that looks for these in a value has lost its dot, which is no fault of that value.
	lostDot = lazy.Regexp(`can't evaluate field (Values|Release|Chart|Capabilities|Files|Template|Subcharts) `)
	// What is wrong with Chart.yaml.
	metadataField = lazy.Regexp(`chart\.metadata\.(\w+)|struct field \w*\.(\w+)|(maintainers)|(dependenc)`)
)

// explain also returns the template that was being rendered.
func (p *prepared) explain(err error) (f failure, template string) {
	text := withoutTplText(err.Error())
	f.File, f.MayBeSecret = noFile, true
	places := slices.DeleteFunc(templatePlace().FindAllStringSubmatch(text, -1), func(place []string) bool { return p.templates[place[1]] == nil })
	if len(places) > 0 {
		template = places[0][1]
		f.File, f.Line = p.lineOf(places[len(places)-1])
		f.Caller = &failure{}
		f.Caller.File, f.Caller.Line = p.lineOf(places[0])
		f.NeedsCluster = p.called["lookup"] && bytes.Contains(p.files.Files[f.File].Data, []byte("lookup "))
	}
	if parts := stoppedAt().FindStringSubmatch(text); parts != nil {
		f.IsSyntax, f.IsDemand, f.Message = parts[1] == "parse", parts[1] == "execution", strings.TrimSpace(parts[2])
		if f.IsSyntax {
			f.Message = "the template does not parse: " + noFunction().ReplaceAllString(f.Message, "$0, since Helm lets no chart read the environment")
		}
		return f, template
	}
	// The innermost action comes last, and has the cause.
	f.Message, f.IsOfType = text, wrongType().MatchString(text) && !lostDot().MatchString(text)
	if steps := executing().FindAllStringSubmatchIndex(text, -1); steps != nil {
		last := steps[len(steps)-1]
		f.Message = fmt.Sprintf("the template fails at %s: %s", text[last[2]:last[3]], text[last[1]:])
		if chain := valuesChain().FindStringSubmatch(text[last[2]:last[3]]); chain != nil && template != "" {
			f.Reads = p.keyIn(template, chain[1])
		}
	}
	const longest = 1000
	f.Message = strings.ToValidUTF8(strings.Join(strings.Fields(f.Message[:min(len(f.Message), longest)]), " "), "")
	return f, template
}

// withoutTplText leaves out the text that tpl has failed on. The cause quotes words of it, so that goes too
// if some {{ may be there by chance, as in a password.
func withoutTplText(message string) string {
	for _, at := range quotedByTpl().FindAllStringIndex(message, -1) {
		if quoted := message[at[0]:at[1]]; strings.Count(quoted, "{{") > len(meantAction().FindAllString(quoted, -1)) {
			message = message[:at[0]] + "the text has {{, and does not work as a template"
			break
		}
	}
	return quotedByTpl().ReplaceAllString(message, "")
}

func (p *prepared) lineOf(place []string) (file, line int) {
	line, _ = strconv.Atoi(place[2]) // it is digits
	return p.fileOf[place[1]], line
}

// lineAt is the text of the line that has failed.
func (p *prepared) lineAt(f failure) string {
	if f.File == noFile {
		return ""
	}
	lines := bytes.SplitN(p.files.Files[f.File].Data, []byte("\n"), f.Line+1)
	return string(lines[min(f.Line, len(lines))-1])
}

// templatesOf is the text of the template that has failed, and of the one that has called it.
func (p *prepared) templatesOf(f failure) string {
	return string(p.files.Files[f.File].Data) + string(p.files.Files[f.Caller.File].Data)
}

// explainLoading looks for the Chart.yaml that Helm refuses.
func (f *chartFiles) explainLoading(err error) *failure {
	for i, file := range f.Files {
		if path.Base(file.Name) != ChartFile || file.Name != ChartFile && path.Base(path.Dir(path.Dir(file.Name))) != "charts" {
			continue
		}
		_, own := loader.LoadFiles([]*helmarchive.BufferedFile{{Name: ChartFile, Data: file.Data}})
		if own == nil {
			continue
		}
		failed := &failure{Message: own.Error(), File: i, Line: 1, IsSyntax: true}
		if parts := metadataField().FindStringSubmatch(own.Error()); parts != nil {
			failed.MetadataField = strings.Replace(strings.Join(parts[1:], ""), "dependenc", "dependencies", 1)
		}
		return failed
	}
	return &failure{Message: err.Error(), File: noFile, IsSyntax: true}
}

// explainCoalescing is for a subchart's values that are no map. Helm's own message would print them.
func (p *prepared) explainCoalescing(err error, values map[string]any) *failure {
	for _, sub := range p.chart.Dependencies() {
		value, isGiven := values[sub.Name()]
		if !isGiven {
			value, isGiven = p.chart.Values[sub.Name()]
		}
		if _, isMap := asMap(value); isGiven && !isMap {
			return &failure{Message: "the values of a subchart must be a map", File: noFile, MetadataField: "dependencies", Key: []string{sub.Name()}, MayBeSecret: true}
		}
	}
	return &failure{Message: err.Error(), File: noFile, MetadataField: "dependencies"}
}
