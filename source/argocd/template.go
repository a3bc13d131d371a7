package argocd

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"text/template"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/internal/worker"
)

// This file runs in a worker, since a Go template can loop without end. It follows Render of applicationset/utils.

// templateUse is what a filled template stands for.
type templateUse int

const (
	asValues templateUse = iota
	asApplication
	// asGenerator leaves the strings of a generator's values that need its own parameters.
	asGenerator
)

type filling struct {
	Template []byte
	Use      templateUse
	Patch    string
	IsGo     bool
	Options  []string
	Each     []oneFilling
}

type oneFilling struct{ Values, Override []byte }

// fillResult has in Filled those that came before a failure.
type fillResult struct {
	Filled              []oneFilled
	Failure, FailedText string
}

type oneFilled struct{ JSON, Patch []byte }

var fillTask = worker.NewTask("argocd template", func(q filling) (r fillResult, _ error) {
	for i, one := range q.Each {
		worker.Step(i)
		f := &filler{filling: &q}
		filled, err := f.fillOne(one)
		if err != nil {
			r.Failure, r.FailedText = err.Error(), f.current
			break
		}
		r.Filled = append(r.Filled, filled)
	}
	return r, nil
})

type filler struct {
	*filling
	values map[string]any
	// current is the string that is being rendered.
	current string
}

func (f *filler) fillOne(one oneFilling) (r oneFilled, err error) {
	var whole, override any
	if err := errors.Join(json.Unmarshal(one.Values, &f.values), json.Unmarshal(f.Template, &whole)); err != nil {
		return r, err
	}
	if json.Unmarshal(one.Override, &override) == nil {
		whole = overridden(whole, override)
	}
	if whole, err = f.value(whole, nil); err != nil {
		return r, err
	}
	if r.JSON, err = json.Marshal(whole); err != nil || f.Patch == "" {
		return r, err
	}
	patch, err := f.text(f.Patch, f.Options)
	if err != nil {
		return r, err
	}
	converted, err := yaml.YAMLToJSON([]byte(patch))
	if err != nil || string(converted) == "null" {
		return r, err
	}
	// No list of an Application has a merge key, so its strategic merge is a plain one.
	r.Patch = converted
	r.JSON, err = jsonpatch.MergePatch(r.JSON, converted)
	return r, err
}

// overridden merges maps, and else takes the override unless that is empty.
func overridden(base, override any) any {
	baseEntries, baseIsMap := base.(map[string]any)
	if entries, isMap := override.(map[string]any); isMap && baseIsMap {
		merged := maps.Clone(baseEntries)
		for key, inner := range entries {
			merged[key] = overridden(baseEntries[key], inner)
		}
		return merged
	}
	items, isList := override.([]any)
	if base != nil && (override == nil || override == "" || isList && len(items) == 0) {
		return base
	}
	return override
}

// value fills in all strings, keys too. keys lead to it.
func (f *filler) value(value any, keys []string) (_ any, err error) {
	switch value := value.(type) {
	case string:
		if n := len(keys); f.Use == asGenerator && n >= 3 && keys[n-3] == "git" && keys[n-2] == "values" {
			return f.textIfComplete(value), nil
		}
		return f.text(value, f.Options)
	case []any:
		for i := range value {
			if value[i], err = f.value(value[i], keys); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		filled := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			name, err := f.text(key, f.Options)
			if err != nil {
				return nil, err
			}
			if filled[name], err = f.value(value[key], append(keys, key)); err != nil {
				return nil, err
			}
		}
		return filled, nil
	}
	return value, nil
}

func (f *filler) textIfComplete(text string) string {
	if filled, err := f.text(text, []string{"missingkey=error"}); err == nil {
		return filled
	}
	return text
}

var simpleUse = lazy.Regexp(`(?s)\{\{(.*?)\}\}`)

func (f *filler) text(text string, options []string) (string, error) {
	f.current = text
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	if !f.IsGo {
		return simpleUse().ReplaceAllStringFunc(text, func(use string) string {
			if value, known := f.values[strings.TrimSpace(use[2:len(use)-2])].(string); known {
				return value
			}
			return use
		}), nil
	}
	parsed := template.New("").Funcs(templateFunctions())
	for _, option := range options {
		// Option panics on any other.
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
