package helm

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/kubevet/kubevet/internal/lazy"
)

// This file runs in a worker.

// failure is why a chart does not render.
type failure struct {
	Message string
	// IsDemand is set when the chart itself refuses the values. IsSyntax is set when no values could help.
	IsDemand, IsSyntax bool
	// File is -1 when the place is Chart.yaml's MetadataField, or the values at position Source, less one.
	File, Line    int
	MetadataField string
	Source        int
	// Caller is the template that led to a helper's failure.
	Caller *failure
	// IsSchema is set when a schema's Keyword refuses the values at Key.
	IsSchema bool
	Keyword  string
	Key      []string
	OnKey    bool
}

// Helm gives the places of a failure only in words.
var (
	templatePlace = lazy.Regexp(`([^\s("]+/templates/[^:\n]+):(\d+)(?::\d+)?`)
	stoppedAt     = lazy.Regexp(`(?s)^(parse|execution) error (?:at|in) \([^\n]*?\): (.*)`)
	executing     = lazy.Regexp(`executing "[^"]*" at <(.*?)>:\s*`)
)

// explain also returns the template that was being rendered.
func (p *prepared) explain(err error) (f failure, template string) {
	text := err.Error()
	f.File = -1
	places := slices.DeleteFunc(templatePlace().FindAllStringSubmatch(text, -1), func(place []string) bool { return p.templates[place[1]] == nil })
	if len(places) > 0 {
		template = places[0][1]
		f.File, f.Line = p.lineOf(places[len(places)-1])
		f.Caller = &failure{}
		f.Caller.File, f.Caller.Line = p.lineOf(places[0])
	}
	if parts := stoppedAt().FindStringSubmatch(text); parts != nil {
		f.IsSyntax, f.IsDemand, f.Message = parts[1] == "parse", parts[1] == "execution", strings.TrimSpace(parts[2])
		if f.IsSyntax {
			f.Message = "the template does not parse: " + f.Message
		}
		return f, template
	}
	// The innermost action comes last, and has the cause.
	f.Message = text
	if steps := executing().FindAllStringSubmatchIndex(text, -1); steps != nil {
		last := steps[len(steps)-1]
		f.Message = fmt.Sprintf("the template fails at %s: %s", text[last[2]:last[3]], text[last[1]:])
	}
	const longest = 1000
	f.Message = strings.ToValidUTF8(strings.Join(strings.Fields(f.Message[:min(len(f.Message), longest)]), " "), "")
	return f, template
}

func (p *prepared) lineOf(place []string) (file, line int) {
	line, _ = strconv.Atoi(place[2]) // it is digits
	return p.fileOf[place[1]], line
}

// checkSchemas follows Helm's ValidateAgainstSchema. key leads to the chart's values.
func (p *prepared) checkSchemas(c *chart.Chart, values map[string]any, key []string, r *result) {
	if file, hasSchema := p.files.indexOf(c.Schema); hasSchema {
		schema, err := p.files.compile(file)
		if refused, isRemote := errors.AsType[*jsonschema.LoadURLError](err); isRemote {
			r.UncheckedSchemas = append(r.UncheckedSchemas, failure{File: file, Message: "its $ref leads to " + refused.URL})
		} else if err != nil {
			r.Failures = append(r.Failures, failure{Message: "the schema does not compile: " + err.Error(), File: file, Line: 1, IsSyntax: true})
		} else if invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(plainValue(values))); ok {
			r.Failures = append(r.Failures, schemaFailures(invalid, file, key)...)
		}
	}
	for _, sub := range c.Dependencies() {
		if below, ok := plainValue(values[sub.Name()]).(map[string]any); ok {
			p.checkSchemas(sub, below, append(slices.Clip(key), sub.Name()), r)
		}
	}
}

// plainValue has no common.Values in it, which the validator does not know.
func plainValue(value any) any {
	if typed, ok := value.(common.Values); ok {
		value = map[string]any(typed)
	}
	entries, isMap := value.(map[string]any)
	if !isMap {
		return value
	}
	plain := make(map[string]any, len(entries))
	for key, inner := range entries {
		plain[key] = plainValue(inner)
	}
	return plain
}

func (f *chartFiles) compile(file int) (*jsonschema.Schema, error) {
	const name = "file:///values.schema.json"
	if f.schemas[file] != nil {
		return f.schemas[file], nil
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(f.Files[file].Data))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	// With no scheme, it loads nothing.
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(name, document); err != nil {
		return nil, err
	}
	f.schemas[file], err = compiler.Compile(name)
	return f.schemas[file], err
}

func schemaFailures(err *jsonschema.ValidationError, file int, prefix []string) []failure {
	_, isAnyOf := err.ErrorKind.(*kind.AnyOf)
	_, isOneOf := err.ErrorKind.(*kind.OneOf)
	var failures []failure
	if len(err.Causes) > 0 && !isAnyOf && !isOneOf {
		for _, cause := range err.Causes {
			failures = append(failures, schemaFailures(cause, file, prefix)...)
		}
		slices.SortStableFunc(failures, func(a, b failure) int { return slices.Compare(a.Key, b.Key) })
		return failures
	}
	f := failure{
		Message: "the chart's schema refuses the values: " + err.ErrorKind.LocalizedString(message.NewPrinter(language.English)),
		File:    file, Line: 1, IsDemand: true, IsSchema: true,
		Keyword: strings.Join(err.ErrorKind.KeywordPath(), "/"), Key: slices.Concat(prefix, err.InstanceLocation),
	}
	if extra, ok := err.ErrorKind.(*kind.AdditionalProperties); ok {
		slices.Sort(extra.Properties)
		f.Key, f.OnKey = append(f.Key, extra.Properties[0]), true
		f.Message = "the chart's schema does not allow " + strings.Join(extra.Properties, ", ")
	}
	return []failure{f}
}
