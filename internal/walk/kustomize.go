package walk

import (
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

const kustomizeReason = "an input of Kustomize; check what it builds: kubectl kustomize DIR | kubevet validate -"

var (
	// inputKeys name files that are no objects by themselves.
	inputKeys = []string{
		"patches", "patchesStrategicMerge", "patchesJson6902", "transformers", "generators", "validators", "configurations",
		"replacements", "crds", "openapi", "configMapGenerator", "secretGenerator", "helmCharts",
	}
	// fillingKeys can supply what a resource lacks.
	fillingKeys = []string{
		"patches", "patchesStrategicMerge", "patchesJson6902", "transformers", "components", "replacements", "vars", "commonLabels", "labels", "namespace",
	}
)

func isKustomization(path string) bool {
	return slices.Contains([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, filepath.Base(path))
}

// markKustomized skips the patches and settings that the walk's kustomizations name, and marks
// the resources that one of them adds to.
func (w *walker) markKustomized() {
	byFolder := map[string]map[string]any{}
	for id, i := range w.found {
		var settings map[string]any
		if file := &w.files[i]; isKustomization(id) && file.Skip == "" && yaml.Unmarshal(file.Text, &settings) == nil {
			byFolder[filepath.Dir(id)], file.Skip = settings, kustomizeReason
		}
	}
	resources, filled := map[string]bool{}, map[string]bool{}
	var fill func(id string)
	fill = func(id string) {
		if !filled[id] {
			filled[id] = true
			for _, inner := range named(id, byFolder[id], "resources", "bases", "components") {
				fill(inner)
			}
		}
	}
	for folder, settings := range byFolder {
		for _, id := range named(folder, settings, "resources") {
			resources[id] = true
		}
		if slices.ContainsFunc(fillingKeys, func(key string) bool { return settings[key] != nil }) {
			fill(folder)
		}
	}
	for id, i := range w.found {
		w.files[i].Base = filled[id]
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
