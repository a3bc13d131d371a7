package argocd

import (
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/internal/lazy"
)

// templateFunctions are Sprig's, less those that reach outside, with Argo CD's own.
var templateFunctions = sync.OnceValue(func() template.FuncMap {
	functions := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(functions, name)
	}
	functions["normalize"], functions["slugify"] = normalize, slugify
	functions["fromYaml"], functions["fromYamlArray"] = fromYAML[map[string]any], fromYAML[[]any]
	functions["toYaml"] = func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	return functions
})

func fromYAML[T any](text string) (value T, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}

var (
	notInName  = lazy.Regexp(`[^a-z0-9.-]`)
	separators = lazy.Regexp(`[.-]+`)
)

func normalize(name string) string {
	const longest = 253
	name = notInName().ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), longest)], "-.")
}

// slugify takes a name, and before it the greatest length and whether to cut between words.
// An argument of the wrong type panics, which the template reports.
func slugify(arguments ...any) string {
	longest, keepsWords := 50, true
	if len(arguments) > 1 {
		longest = arguments[0].(int)
	}
	if len(arguments) > 2 {
		keepsWords = arguments[1].(bool)
	}
	slug := separators().ReplaceAllString(normalize(arguments[len(arguments)-1].(string)), "-")
	if longest <= 0 || len(slug) <= longest {
		return slug
	}
	if end := strings.LastIndex(slug[:longest+1], "-"); keepsWords && end > 0 {
		return slug[:end]
	}
	return slug[:longest]
}
