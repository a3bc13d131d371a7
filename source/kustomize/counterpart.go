package kustomize

import (
	"strings"

	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// counterpart follows the steps of a built value through a document that went into it. Lists may be in
// another order there. byIndex lets an item that nothing else identifies be the one at the same position.
func counterpart(from render.Field, built *manifest.Node, steps []string, onKey, byIndex bool) render.Field {
	list := ""
	for _, name := range steps {
		item := built.Child(name)
		if built.Is(manifest.List) {
			name = matchingItem(from.Value(), built, item, name, list, byIndex)
		}
		from, built, list = from.Key(name), item, name
	}
	from.OnKey = onKey && from.Exact
	return from
}

// mergeKeys name the field by which a strategic merge tells a list's items apart, where that is not name.
var mergeKeys = map[string][]string{
	"ports": {"containerPort", "port"}, "volumeMounts": {"mountPath"}, "volumeDevices": {"devicePath"},
	"hostAliases": {"ip"}, "topologySpreadConstraints": {"topologyKey"},
}

// matchingItem returns the index in candidates of a built list's item, or "".
func matchingItem(candidates, built, item *manifest.Node, index, list string, byIndex bool) string {
	keys := mergeKeys[list]
	if keys == nil {
		keys = []string{"name"}
	}
	keyOf := func(n *manifest.Node) string {
		for _, key := range keys {
			if value := n.Child(key); value != nil {
				return strings.Trim(string(value.JSON()), `"`)
			}
		}
		return ""
	}
	best, bestScore := "", 0
	for at, candidate := range candidates.All() {
		if keyOf(candidate) != keyOf(item) {
			continue
		}
		score := 2 * sharedScalars(candidate, item)
		if score > 0 && at == index || score == 0 && keyOf(item) != "" {
			score++
		}
		if score > bestScore {
			best, bestScore = at, score
		}
	}
	// A name may have got a prefix or a hash since.
	sameKey := keyOf(candidates.Child(index))
	isRenamed := keyOf(item) == "" && sameKey == "" || sameKey != "" && strings.Contains(keyOf(item), sameKey)
	if best == "" && candidates.Len() == built.Len() && (isRenamed || byIndex) {
		return index
	}
	return best
}

func sharedScalars(a, b *manifest.Node) (count int) {
	if a.IsScalar() && b.IsScalar() && a.Value == b.Value {
		return 1
	}
	for name, inner := range a.All() {
		count += sharedScalars(inner, b.Child(name))
	}
	return count
}
