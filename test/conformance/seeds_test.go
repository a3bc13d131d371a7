package conformance

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"

	"github.com/kubevet/kubevet/policy/apiserver"
)

var builtInTypes = func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientscheme.AddToScheme, apiextensionsv1.AddToScheme, apiregistrationv1.AddToScheme)
	utilruntime.Must(builder.AddToScheme(scheme))
	return scheme
}()

// goType is the type that guides the mutation of a kind.
func goType(gvk schema.GroupVersionKind) reflect.Type {
	if t, ok := builtInTypes.AllKnownTypes()[gvk]; ok {
		return t
	}
	return customTypes[gvk.Kind]
}

// documents returns a text's objects, up to the first that does not parse.
func documents(text []byte) ([]object, error) {
	var objects []object
	for reader := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text))); ; {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		var o object
		if err == nil {
			err = yaml.Unmarshal(document, (*map[string]any)(&o))
		}
		if err != nil {
			return objects, err
		}
		if o != nil {
			objects = append(objects, parse(o.json()))
		}
	}
}

func load(glob string) []object {
	var objects []object
	for _, file := range must(filepath.Glob(filepath.Join("testdata", glob))) {
		objects = append(objects, must(documents(must(os.ReadFile(file))))...)
	}
	return objects
}

// seeds returns the valid objects of the kinds that the server has. Each of its kinds must have one.
func (c *cluster) seeds(t *testing.T) []object {
	t.Helper()
	seeds := c.served(load("seeds/*.yaml"))
	for gvk, resource := range c.resources {
		isReview := gvk.Group == "authentication.k8s.io" || gvk.Group == "authorization.k8s.io"
		if slices.Contains(resource.Verbs, "create") && !isReview && !slices.ContainsFunc(seeds, func(o object) bool { return o.gvk() == gvk }) {
			t.Errorf("the server can create %s, and testdata/seeds has none", gvk)
		}
	}
	for _, kind := range apiserver.Served(minor()) {
		if c.resources[kind.GroupVersionKind].Name != kind.Resource {
			t.Errorf("kubevet serves %s as %s, and the server does not", kind.GroupVersionKind, kind.Resource)
		}
	}
	for _, seed := range seeds {
		c.dropNewerFields(seed)
	}
	return slices.DeleteFunc(seeds, func(o object) bool { return !regexp.MustCompile(*kindFilter).MatchString(o.text("kind")) })
}

// dropNewerFields fits a seed to an older server, by the fields that it refuses. Mutants still get them.
func (c *cluster) dropNewerFields(seed object) {
	if minor() == apiserver.NewestMinor {
		return
	}
	// The server decodes an object before it validates it.
	for range 2 {
		refusal := c.create(seed, dryRun).status.Message
		_, lines := seed.encode()
		for _, at := range lines[2:] {
			if strings.Contains(refusal, fmt.Sprintf("unknown field %q", at)) || strings.Contains(refusal, " "+at.String()+": Forbidden") {
				delete(seed.at(at[:len(at)-1]...).(map[string]any), at[len(at)-1].(string))
			}
		}
	}
}

func (c *cluster) withVerb(verb string, objects []object) []object {
	return slices.DeleteFunc(slices.Clone(objects), func(o object) bool { return !slices.Contains(c.resources[o.gvk()].Verbs, verb) })
}
