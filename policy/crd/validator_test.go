package crd

import (
	"flag"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"pgregory.net/rapid"

	"github.com/kubevet/kubevet/policy/apiserver"
)

// TestMain fixes the seed of the property tests, unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "3000"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	if err := apiserver.Configure(apiserver.NewestMinor, nil); err != nil {
		panic(err)
	}
	m.Run()
}

var names = rapid.SampledFrom([]string{"a", "b", "c"})

func drawSchema(t *rapid.T, depth int) apiextensions.JSONSchemaProps {
	var s apiextensions.JSONSchemaProps
	inner := func() *apiextensions.JSONSchemaProps { return new(drawSchema(t, depth-1)) }
	traits := []func(){
		func() { s.Type = rapid.SampledFrom([]string{"object", "array", "string", "integer"}).Draw(t, "type") },
		func() { s.Nullable = true },
		func() { s.XIntOrString = true },
		func() { s.Required = []string{names.Draw(t, "required")} },
		func() { s.Enum = []apiextensions.JSON{"a", int64(1)} },
		func() { s.Pattern, s.Maximum = "^a", new(1.0) },
		func() { s.MaxItems, s.MaxProperties = new(int64(1)), new(int64(1)) },
		func() { s.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{} },
	}
	if depth > 0 {
		traits = append(traits,
			func() { s.Properties = map[string]apiextensions.JSONSchemaProps{"a": *inner(), "b": *inner()} },
			func() { s.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{Allows: true, Schema: inner()} },
			func() { s.Items = &apiextensions.JSONSchemaPropsOrArray{Schema: inner()} },
			func() { s.OneOf = []apiextensions.JSONSchemaProps{*inner(), *inner()} },
			func() { s.Not = inner() },
		)
	}
	for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(traits)-1), 0, 3).Draw(t, "traits") {
		traits[len(traits)-1-i]()
	}
	return s
}

func values(depth int) *rapid.Generator[any] {
	scalars := rapid.SampledFrom([]any{nil, "a", "b", int64(1), int64(2), 1.5, true})
	if depth == 0 {
		return scalars
	}
	return rapid.OneOf(rapid.MapOfN(names, values(depth-1), 0, 3).AsAny(), rapid.SliceOfN(values(depth-1), 0, 2).AsAny(), scalars)
}

func TestTheQuickCheckAcceptsWhatUpstreamDoes(t *testing.T) {
	verdicts := map[bool]int{}
	rapid.Check(t, func(t *rapid.T) {
		built, err := newValidator(new(drawSchema(t, 2)))
		if err != nil {
			t.Fatal(err)
		}
		v, value := built.(validator), values(2).Draw(t, "value")
		want := v.SchemaValidator.Validate(value).IsValid()
		if verdicts[want]++; v.root.accepts(value) != want {
			t.Fatalf("upstream gives %v", want)
		}
	})
	if verdicts[true] == 0 || verdicts[false] == 0 {
		t.Errorf("the verdicts are %v", verdicts)
	}
}
