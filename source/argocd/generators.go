package argocd

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// parameters are what one Application is generated from.
type parameters struct {
	// values are nested for Go templates, and flat, with dots in their keys, for the older kind.
	values map[string]any
	// written are the maps that the values were read from, the strongest first. generatorValues give those under "values".
	written, generatorValues []render.Field
	// template is the generator's own, which overrides the set's.
	template render.Field
}

// generate returns nothing, and notes why, for a generator that needs a cluster or a service.
func (s *set) generate(ctx context.Context, generator render.Field) []parameters {
	var all []parameters
	for kind := range generator.Items() {
		var generated []parameters
		switch kind.Name() {
		case "selector":
			continue
		case "list":
			generated = s.fromList(ctx, kind)
		case "git":
			generated = s.fromGit(ctx, kind)
		case "matrix":
			generated = s.fromMatrix(ctx, kind)
		default:
			s.out.Skip(kind.OnItsKey().Where(ctx), finding.Unsupported.Because("the %s generator of an ApplicationSet is not followed: only list, git and matrix are", kind.Name()))
		}
		for i := range generated {
			generated[i].template = kind.At("template")
		}
		all = append(all, generated...)
	}
	return slices.DeleteFunc(all, func(p parameters) bool { return !selects(generator.At("selector"), flatten("", p.values)) })
}

// selects is a label selector whose values may be any text, such as a server's URL.
func selects(selector render.Field, flat map[string]any) bool {
	for wanted := range selector.At("matchLabels").Items() {
		if flat[wanted.Name()] != wanted.String("") {
			return false
		}
	}
	for expression := range selector.At("matchExpressions").Items() {
		value, exists := flat[expression.String("key")]
		_, isListed := expression.At("values").Search(func(listed string) bool { return value == listed })
		holds := map[string]bool{"In": isListed, "NotIn": !isListed, "Exists": exists, "DoesNotExist": !exists}
		if !holds[expression.String("operator")] {
			return false
		}
	}
	return true
}

func (s *set) parametersOf(field render.Field) parameters {
	values := map[string]any{}
	if field.Value().Is(manifest.Map) {
		_ = json.Unmarshal(field.Node.JSON(), &values) // the reader has written it
	}
	if !s.isGo() {
		values = flatten("", values)
	}
	return parameters{values: values, written: []render.Field{field}}
}

func flatten(prefix string, value any) map[string]any {
	flat := map[string]any{}
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			maps.Copy(flat, flatten(prefix+key+".", inner))
		}
	case []any:
		for i, inner := range value {
			maps.Copy(flat, flatten(prefix+strconv.Itoa(i)+".", inner))
		}
	default:
		flat[strings.TrimSuffix(prefix, ".")] = fmt.Sprint(value)
	}
	return flat
}

func (s *set) fromList(ctx context.Context, list render.Field) (all []parameters) {
	for element := range list.At("elements").Items() {
		if other, found := firstNonString(element); found && !s.isGo() {
			f := render.Errorf("without goTemplate, a list generator takes only strings, and a map of them under values")
			s.out.Fail(other.Where(ctx), f.WithHint("Put the value in quotes, or set goTemplate: true."))
			return nil
		}
		all = append(all, s.parametersOf(element))
	}
	for _, document := range list.At("elementsYaml").Embedded(list.String("elementsYaml"), false) {
		if at, f, broken := document.SyntaxError(ctx, false); broken {
			s.out.Fail(at, f)
			return nil
		}
		for element := range document.Top().Items() {
			all = append(all, s.parametersOf(element))
		}
	}
	return all
}

func firstNonString(element render.Field) (render.Field, bool) {
	for field := range element.Items() {
		fields := []render.Field{field}
		if field.Name() == "values" && field.Node.Is(manifest.Map) {
			fields = slices.Collect(field.Items())
		}
		if i := slices.IndexFunc(fields, func(f render.Field) bool { return !f.Node.Is(manifest.String) }); i >= 0 {
			return fields[i], true
		}
	}
	return element, false
}

// mostApplications bounds what one matrix may generate.
const mostApplications = 5000

// fromMatrix lets the second generator use the parameters of the first, which also win.
func (s *set) fromMatrix(ctx context.Context, matrix render.Field) (all []parameters) {
	generators := matrix.At("generators")
	if generators.Value().Len() != 2 {
		s.out.Fail(generators.Where(ctx), render.Errorf("a matrix takes exactly two generators"))
		return nil
	}
	for _, first := range s.generate(ctx, generators.Key("0")) {
		problems := len(s.out.Problems)
		for _, second := range s.generateWith(ctx, generators.Key("1"), first) {
			if key := conflict(first, second); key != "" && !s.isGo() {
				f := render.Errorf("both generators of the matrix set %s, to different values", key)
				s.out.Fail(generators.OnItsKey().Where(ctx), f.WithHint("Rename one, or give a git generator a pathParamPrefix."))
				return nil
			}
			all = append(all, parameters{
				values:  merged(second.values, first.values),
				written: slices.Concat(first.written, second.written), generatorValues: slices.Concat(first.generatorValues, second.generatorValues),
			})
		}
		if len(all) > mostApplications {
			s.out.Fail(matrix.Where(ctx), render.Errorf("the matrix generates more than %d Applications", mostApplications))
			return nil
		}
		// The same would be noted for each of the others.
		if len(s.out.Problems) > problems {
			break
		}
	}
	return all
}

func (s *set) generateWith(ctx context.Context, generator render.Field, outer parameters) []parameters {
	if _, usesOuter := generator.Search(manifest.HasPlaceholder); !usesOuter {
		return s.generate(ctx, generator)
	}
	for _, filled := range s.fill(ctx, generator, []parameters{outer}, asGenerator) {
		return s.generate(ctx, filled.Top())
	}
	return nil
}

// conflict returns the first key that both set to different text, or "".
func conflict(a, b parameters) string {
	for _, key := range slices.Sorted(maps.Keys(a.values)) {
		text, isText := a.values[key].(string)
		if other, isSet := b.values[key].(string); isText && isSet && other != text {
			return key
		}
	}
	return ""
}

// merged lets the stronger map win at every depth.
func merged(weaker, stronger map[string]any) map[string]any {
	both := maps.Clone(weaker)
	for key, value := range stronger {
		inner, isMap := value.(map[string]any)
		if other, otherIsMap := both[key].(map[string]any); isMap && otherIsMap {
			value = merged(other, inner)
		}
		both[key] = value
	}
	return both
}
