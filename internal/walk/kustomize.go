package walk

import (
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/policy/manifest"
)

const kustomizeReason = "an input of Kustomize; check what it builds: kubectl kustomize DIR | kubevet validate -"

var (
	// inputKeys name files that are no objects by themselves.
	inputKeys = []string{
		"patches", "patchesStrategicMerge", "patchesJson6902", "transformers", "generators", "validators", "configurations",
		"replacements", "crds", "openapi", "configMapGenerator", "secretGenerator", "helmCharts",
	}
	// changingKeys alter the resources, each up to its origin.
	changingKeys = map[manifest.Origin][]string{
		manifest.Kustomized: {"namespace", "namePrefix", "nameSuffix", "images", "replicas", "commonAnnotations"},
		manifest.Labelled:   {"commonLabels", "labels"},
		manifest.Patched:    {"patches", "patchesStrategicMerge", "patchesJson6902", "transformers", "components", "replacements", "vars"},
	}
)

func isKustomization(path string) bool {
	return slices.Contains([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, filepath.Base(path))
}

// markKustomized skips the patches and settings that the walk's kustomizations name, and marks
// the resources that one of them changes.
func (w *walker) markKustomized() {
	byFolder := map[string]map[string]any{}
	for id, i := range w.found {
		var settings map[string]any
		if file := &w.files[i]; isKustomization(id) && file.Skip == "" && yaml.Unmarshal(file.Text, &settings) == nil {
			byFolder[filepath.Dir(id)], file.Skip = settings, kustomizeReason
		}
	}
	resources, origins := map[string]bool{}, map[string]manifest.Origin{}
	var raise func(id string, origin manifest.Origin)
	raise = func(id string, origin manifest.Origin) {
		if origins[id] < origin {
			origins[id] = origin
			for _, inner := range named(id, byFolder[id], "resources", "bases", "components") {
				raise(inner, origin)
			}
		}
	}
	for folder, settings := range byFolder {
		for _, id := range named(folder, settings, "resources") {
			resources[id] = true
		}
		for origin, keys := range changingKeys {
			if slices.ContainsFunc(keys, func(key string) bool { return settings[key] != nil }) {
				raise(folder, origin)
			}
		}
	}
	for id, i := range w.found {
		w.files[i].Origin = max(w.files[i].Origin, origins[id])
	}
	for folder, settings := range byFolder {
		for _, id := range named(folder, settings, inputKeys...) {
			if i, ok := w.found[id]; ok && !resources[id] {
				w.files[i].Skip = kustomizeReason
			}
		}
	}
}

// named returns the identity of each string under the keys, taken as a path. Most lead nowhere.
func named(folder string, settings map[string]any, keys ...string) []string {
	var ids []string
	var visit func(any)
	visit = func(value any) {
		switch value := value.(type) {
		case string:
			// A generator's file may be written as key=path.
			if !strings.Contains(value, "\n") {
				ids = append(ids, identity(filepath.Join(folder, value[strings.Index(value, "=")+1:])))
			}
		case []any:
			for _, item := range value {
				visit(item)
			}
		case map[string]any:
			for _, item := range value {
				visit(item)
			}
		}
	}
	for _, key := range keys {
		visit(settings[key])
	}
	return ids
}
