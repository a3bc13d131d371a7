package helm

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/source/remote"
)

// This file runs in a worker.

// checkSchemas follows Helm's ValidateAgainstSchema. key leads to the chart's values.
func (p *prepared) checkSchemas(c *chart.Chart, values map[string]any, key []string, r *result) {
	if file, hasSchema := p.files.indexOf(c.Schema); hasSchema {
		schema, err := p.files.compile(file)
		if refused, isRemote := errors.AsType[*jsonschema.LoadURLError](err); isRemote {
			r.UncheckedSchemas = append(r.UncheckedSchemas, failure{File: file, Message: "its $ref leads to " + remote.Redact(refused.URL)})
		} else if err != nil {
			r.Failures = append(r.Failures, failure{Message: "the schema does not compile: " + err.Error(), File: file, Line: lineOfSyntaxError(c.Schema, err), IsSyntax: true})
		} else if invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(plainValue(values))); ok {
			r.Failures = append(r.Failures, slices.DeleteFunc(schemaFailures(invalid, file, key, values), p.isAbsentsToGive)...)
		}
	}
	for _, sub := range c.Dependencies() {
		if below, ok := plainValue(values[sub.Name()]).(map[string]any); ok {
			p.checkSchemas(sub, below, append(slices.Clip(key), sub.Name()), r)
		}
	}
}

// isAbsentsToGive holds for a required key that the defaults of a dependency which is not at hand may have.
func (p *prepared) isAbsentsToGive(f failure) bool {
	return f.Keyword == "required" && slices.ContainsFunc(p.absent, func(key string) bool { return slices.Contains(f.Key, key) || strings.Contains(f.Message, "'"+key+"'") })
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
	compiler.UseLoader(jsonschema.SchemeURLLoader{"urn": anySchema{}})
	if err := compiler.AddResource(name, document); err != nil {
		return nil, err
	}
	f.schemas[file], err = compiler.Compile(name)
	return f.schemas[file], err
}

// anySchema takes a URN as Helm does, for a schema that allows everything. No other scheme has a loader.
type anySchema struct{}

func (anySchema) Load(string) (any, error) { return true, nil }

func schemaFailures(err *jsonschema.ValidationError, file int, prefix []string, values map[string]any) []failure {
	_, isAnyOf := err.ErrorKind.(*kind.AnyOf)
	_, isOneOf := err.ErrorKind.(*kind.OneOf)
	var failures []failure
	if len(err.Causes) > 0 && !isAnyOf && !isOneOf {
		for _, cause := range err.Causes {
			failures = append(failures, schemaFailures(cause, file, prefix, values)...)
		}
		for i := range failures {
			failures[i].IsConditional = failures[i].IsConditional || isConditional(err)
		}
		slices.SortStableFunc(failures, func(a, b failure) int { return slices.Compare(a.Key, b.Key) })
		return failures
	}
	f := failure{
		Message: "the chart's schema refuses the values: " + err.ErrorKind.LocalizedString(message.NewPrinter(language.English)),
		File:    file, Line: 1, IsDemand: !hasWrongType(err, values),
		IsSchema: true, IsChoice: isAnyOf || isOneOf, IsConditional: isConditional(err),
		Keyword: strings.Join(err.ErrorKind.KeywordPath(), "/"), Key: slices.Concat(prefix, err.InstanceLocation),
	}
	if extra, ok := err.ErrorKind.(*kind.AdditionalProperties); ok {
		slices.Sort(extra.Properties)
		f.Key, f.OnKey = append(f.Key, extra.Properties[0]), true
		f.Message = "the chart's schema does not allow " + strings.Join(extra.Properties, ", ")
	}
	return []failure{f}
}

var conditionalKeyword = lazy.Regexp(`/(then|else|dependencies|dependentSchemas)(/|$)`)

func isConditional(err *jsonschema.ValidationError) bool {
	return conditionalKeyword().MatchString(err.SchemaURL)
}

// hasWrongType tells a mistake from a default that is meant to be refused, such as "" or CHANGEME, so that users set it.
func hasWrongType(err *jsonschema.ValidationError, values map[string]any) bool {
	if _, isOfType := err.ErrorKind.(*kind.Type); !isOfType {
		return false
	}
	switch value := plainValue(valueThroughLists(values, err.InstanceLocation)).(type) {
	case nil:
		return false
	case string:
		return value != "" && !variable().MatchString(value)
	case map[string]any:
		return len(value) > 0
	case []any:
		return len(value) > 0
	}
	return true
}

func lineOfSyntaxError(text []byte, err error) int {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return 1 + bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n"))
	}
	return 1
}
