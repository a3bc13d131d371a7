package conformance

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/test/reference"
)

const crdKind = "CustomResourceDefinition"

func TestSanitizedExportsSuitAnEmptyCluster(t *testing.T) {
	t.Parallel()
	// The further objects may be webhooks, which must not be called.
	binary := reference.Tool(t, "kube-apiserver-"+*version)
	first, second := connect(reference.Start(t, binary)), connect(reference.Start(t, binary))
	seeds := first.withVerb("get", first.seeds(t))
	checker, counts := newChecker(), counter{}
	move := func(o object) (exported bool) {
		if first.resources[o.gvk()].Name == "" {
			return false
		}
		made := first.create(o, forReal)
		if made.code == http.StatusCreated {
			o = parse(made.body)
			defer first.discard(t, o)
		}
		live := first.get(first.address(o))
		if !accepted(o, made) || !live.ok() {
			return false
		}
		cleaned := must(checker.Sanitize(t.Context(), manifest.NewSource(o.String(), must(yaml.JSONToYAML(live.body))), nil))
		clean := must(documents([]byte(cleaned.Manifest)))[0]
		if len(cleaned.Errors) > 0 || clean.at("metadata", "uid") != nil || clean.at("metadata", "resourceVersion") != nil || clean.at("status") != nil {
			t.Errorf("%s is not clean: %v", o, cleaned.Errors)
		}
		switch again := second.create(clean, forReal); {
		case again.code == http.StatusCreated:
			counts["created"]++
			second.discard(t, clean)
		case accepted(clean, again):
			counts["valid, with a name that was taken"]++
		default:
			t.Errorf("the second cluster refuses %s: %s", o, again.status.Message)
		}
		return true
	}
	for _, seed := range seeds {
		if !move(seed) {
			t.Errorf("the first cluster refuses the seed %s", seed)
		}
	}
	t.Logf("%d seeds: %v", len(seeds), counts)
	if clear(counts); *manifestDir != "" {
		objects := objectsUnder(t, *manifestDir)
		for _, o := range objects {
			if !move(o) {
				counts["invalid, or of no known kind"]++
			}
		}
		t.Logf("%d further objects: %v", len(objects), counts)
	}
}

// discard frees an object's name, ports and addresses. Namespaces and CRDs stay, for the objects that need them.
func (c *cluster) discard(t *testing.T, o object) {
	switch kind := o.text("kind"); {
	case kind == crdKind && o.text("spec", "conversion", "strategy") != "Webhook":
		// The objects of any other would make the server call its webhook.
		c.awaitServed(t, o)
	case kind != crdKind && kind != "Namespace":
		c.send(http.MethodDelete, c.address(o)+"?gracePeriodSeconds=0&propagationPolicy=Background", plainJSON, nil)
		c.send(http.MethodPatch, c.address(o), mergePatch, []byte(`{"metadata": {"finalizers": null}}`))
	}
}

// objectsUnder reads what it can of a folder, and puts the Namespaces and CRDs first.
func objectsUnder(t *testing.T, dir string) []object {
	var needed, others []object
	var add func(o object)
	add = func(o object) {
		items, _ := o["items"].([]any)
		switch kind := o.text("kind"); {
		case strings.HasSuffix(kind, "List") && items != nil:
			for _, item := range items {
				fields, _ := item.(map[string]any)
				add(fields)
			}
		case kind == crdKind, kind == "Namespace":
			needed = append(needed, o)
		case kind != "":
			others = append(others, o)
		}
	}
	err := filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(file)) {
			objects, _ := documents(must(os.ReadFile(file))) // templates and the like hold no valid object
			for _, o := range objects {
				add(o)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return append(needed, others...)
}
