package lint

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubevet/kubevet/policy/finding"
)

// keys are a ConfigMap's or a Secret's.
type keys struct {
	// Both are sorted. endInNewline are those of a Secret that secretNewline warns of.
	all, endInNewline []string
}

func configMapKeys(object *corev1.ConfigMap) *keys {
	all := slices.AppendSeq(slices.Collect(maps.Keys(object.Data)), maps.Keys(object.BinaryData))
	slices.Sort(all)
	return &keys{all: all}
}

func secretKeys(object *corev1.Secret) *keys {
	values := map[string]string{}
	for name, value := range object.Data {
		values[name] = string(value)
	}
	maps.Copy(values, object.StringData)
	k := &keys{all: slices.Sorted(maps.Keys(values))}
	for _, name := range k.all {
		if isWordWithNewline(values[name]) {
			k.endInNewline = append(k.endInNewline, name)
		}
	}
	return k
}

// mayHave holds for any key of an object that is shipped with none: it is there for a controller to fill.
func (k *keys) mayHave(name string) bool { return len(k.all) == 0 || holds(k.all, name) }

func (x *Index) missingKey(o *Object, w *workload) []finding.Finding {
	var found []finding.Finding
	for _, ref := range w.references {
		if ref.key == "" || ref.optional {
			continue
		}
		sources := x.all(named(o.sibling("", ref.kind, ref.name)))
		if allLack(sources, func(k *keys) bool { return k.mayHave(ref.key) }) {
			f := warn(finding.MissingKey, ref.path, "%s has no key %q", sources[0], ref.key)
			found = append(found, sources[0].relate(suggesting(f, ref.key, sources[0].facts.(*keys).all)))
		}
	}
	return found
}
