package argocd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// Expand returns the Applications that an ApplicationSet generates. What it reads, and what it cannot follow, goes to out.
func (r *Renderer) Expand(ctx context.Context, d render.Deployment, out *render.Output) []render.Deployment {
	s := &set{r, d, out}
	var all []parameters
	for generator := range d.Spec("generators").Items() {
		all = append(all, s.generate(ctx, generator)...)
	}
	var applications []render.Deployment
	for _, document := range s.fillTemplate(ctx, d.Spec("template"), all, true) {
		for object := range document.Objects() {
			object.Object.Assume(APIVersion, "Application")
			if object.Object.Namespace == "" {
				object.Object.Namespace = d.Namespace()
			}
			applications = append(applications, render.Deployment{Field: object, Parent: d.Parent})
		}
	}
	return applications
}

// fill renders each string below a field, once for each set of parameters.
func (s *set) fill(ctx context.Context, field render.Field, all []parameters) []*render.Document {
	return s.fillTemplate(ctx, field, all, false)
}

func (s *set) fillTemplate(ctx context.Context, field render.Field, all []parameters, isApplication bool) []*render.Document {
	if len(all) == 0 || !field.Value().Is(manifest.Map) {
		return nil
	}
	q := filling{Template: field.Node.JSON(), IsGo: s.isGo()}
	for option := range s.Spec("goTemplateOptions").Items() {
		q.Options = append(q.Options, option.String(""))
	}
	for _, p := range all {
		values, _ := json.Marshal(p.values) // they came from JSON
		one := oneFilling{Values: values}
		if isApplication && p.template.IsSet() {
			one.Override = p.template.Node.JSON()
		}
		q.Each = append(q.Each, one)
	}
	if isApplication {
		q.Patch = s.String("spec.templatePatch")
	}
	result, err := fillTask.Run(ctx, s.Session.Pool, worker.Call{Time: s.Session.ChartTime}, q)
	if err != nil {
		s.out.Fail(field.Where(ctx), s.Session.WorkerFailure(err, "rendering the template", "max-render-time"))
		return nil
	}
	if result.Failure != "" {
		at, _ := s.At("spec").Search(func(text string) bool { return text == result.FailedText })
		s.out.Fail(at.Where(ctx), render.Errorf("the template cannot be rendered: %s", result.Failure))
		return nil
	}
	documents := make([]*render.Document, len(all))
	for i, text := range result.Filled {
		documents[i] = s.Document.Derive(text, &filled{field, all[i]})
	}
	return documents
}

// filled is the origin of a template whose parameters have been filled in.
type filled struct {
	template render.Field
	parameters
}

// Trace ends at the parameter that is to blame, with the template as a related place, or else at the template.
func (f *filled) Trace(ctx context.Context, field render.Field, q render.Query) render.Trail {
	use := f.template.Like(field.Spot)
	if override := f.parameters.template.Like(field.Spot); override.String("") != "" {
		use = override
	}
	text, value := use.Node.Scalar(""), field.Node.Scalar("")
	if field.OnKey || !manifest.HasPlaceholder(text) {
		return use.Trace(ctx, q)
	}
	trail := use.Where(ctx).Partly()
	for _, name := range parameterUse().FindAllStringSubmatch(text, -1) {
		for _, source := range f.written {
			parameter := source.At(finding.Path(name[1]))
			if !parameter.Exact {
				parameter = source.At(finding.Path(strings.TrimPrefix(name[1], "values.")))
			}
			given := parameter.String("")
			if given != "" && (given == value || strings.Contains(value, given) && q.Mends(strings.ReplaceAll(value, given, "a"))) {
				return parameter.Where(ctx).Partly().Through(finding.Template, trail)
			}
		}
	}
	return trail
}

var (
	parameterUse = lazy.Regexp(`[{\s(]\.?([A-Za-z_][\w.-]*)`)
	simpleUse    = lazy.Regexp(`\{\{(.*?)\}\}`)
)

type filling struct {
	Template []byte
	Patch    string
	IsGo     bool
	Options  []string
	Each     []oneFilling
}

type oneFilling struct{ Values, Override []byte }

type fillResult struct {
	Filled              [][]byte
	Failure, FailedText string
}

// fillTask runs in a worker, since a Go template can loop without end.
var fillTask = worker.NewTask("argocd template", func(q filling) (r fillResult, _ error) {
	for i, one := range q.Each {
		worker.Step(i)
		f := &filler{filling: &q}
		text, err := f.fillOne(one)
		if err != nil {
			return fillResult{Failure: err.Error(), FailedText: f.current}, nil
		}
		r.Filled = append(r.Filled, text)
	}
	return r, nil
})

type filler struct {
	*filling
	values map[string]any
	// current is the string that is being rendered.
	current string
}

func (f *filler) fillOne(one oneFilling) ([]byte, error) {
	var whole, override any
	if err := errors.Join(json.Unmarshal(one.Values, &f.values), json.Unmarshal(f.Template, &whole)); err != nil {
		return nil, err
	}
	if json.Unmarshal(one.Override, &override) == nil {
		whole = overridden(whole, override)
	}
	whole, err := f.value(whole)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(whole)
	if err != nil || f.Patch == "" {
		return text, err
	}
	patch, err := f.text(f.Patch)
	if err != nil {
		return nil, err
	}
	converted, err := yaml.YAMLToJSON([]byte(patch))
	if err != nil || string(converted) == "null" {
		return text, err
	}
	return jsonpatch.MergePatch(text, converted)
}

// overridden puts in what a generator's template sets. An empty string there sets nothing.
func overridden(base, override any) any {
	entries, isMap := override.(map[string]any)
	baseEntries, baseIsMap := base.(map[string]any)
	if override == nil || override == "" {
		return base
	}
	if !isMap || !baseIsMap {
		return override
	}
	for key, inner := range entries {
		baseEntries[key] = overridden(baseEntries[key], inner)
	}
	return baseEntries
}

func (f *filler) value(value any) (_ any, err error) {
	switch value := value.(type) {
	case string:
		return f.text(value)
	case []any:
		for i := range value {
			if value[i], err = f.value(value[i]); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		filled := map[string]any{}
		for key, inner := range value {
			if key, err = f.text(key); err != nil {
				return nil, err
			}
			if filled[key], err = f.value(inner); err != nil {
				return nil, err
			}
		}
		return filled, nil
	}
	return value, nil
}

func (f *filler) text(text string) (string, error) {
	f.current = text
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	if !f.IsGo {
		return simpleUse().ReplaceAllStringFunc(text, func(use string) string {
			if value, known := f.values[strings.TrimSpace(use[2:len(use)-2])]; known {
				return fmt.Sprint(value)
			}
			return use
		}), nil
	}
	parsed := template.New("").Funcs(templateFunctions())
	for _, option := range f.Options {
		if slices.Contains([]string{"missingkey=default", "missingkey=invalid", "missingkey=zero", "missingkey=error"}, option) {
			parsed.Option(option)
		}
	}
	if _, err := parsed.Parse(text); err != nil {
		return "", err
	}
	var out bytes.Buffer
	err := parsed.Execute(&out, f.values)
	return out.String(), err
}

// templateFunctions are Sprig's, less those that reach outside, with Argo CD's own.
var templateFunctions = sync.OnceValue(func() template.FuncMap {
	functions := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(functions, name)
	}
	fromYAML := func(text string) (value any, err error) {
		err = yaml.Unmarshal([]byte(text), &value)
		return value, err
	}
	functions["normalize"], functions["fromYaml"], functions["fromYamlArray"] = normalize, fromYAML, fromYAML
	functions["toYaml"] = func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	functions["slugify"] = func(arguments ...any) string {
		slug, longest := strings.ReplaceAll(normalize(fmt.Sprint(arguments[len(arguments)-1])), ".", "-"), 50
		if length, ok := arguments[0].(int); ok {
			longest = length
		}
		return strings.Trim(slug[:min(len(slug), longest)], "-")
	}
	return functions
})
