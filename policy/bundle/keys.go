package bundle

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/finding"
)

// keys are a ConfigMap's or a Secret's, sorted.
type keys []string

func newKeys(some, more iter.Seq[string]) *keys {
	all := keys(slices.AppendSeq(slices.Collect(some), more))
	slices.Sort(all)
	return &all
}

// keyReference is a key without which a pod does not start.
type keyReference struct{ kind, name, key, path string }

func (w *workload) addVariable(source *corev1.EnvVarSource, path string) {
	if ref := source.ConfigMapKeyRef; ref != nil && !ptr.Deref(ref.Optional, false) {
		w.keys = append(w.keys, keyReference{"ConfigMap", ref.Name, ref.Key, path + ".configMapKeyRef.key"})
	}
	if ref := source.SecretKeyRef; ref != nil && !ptr.Deref(ref.Optional, false) {
		w.keys = append(w.keys, keyReference{"Secret", ref.Name, ref.Key, path + ".secretKeyRef.key"})
	}
}

func (w *workload) addVolume(volume *corev1.Volume, at func(rest string) string) {
	add := func(kind, name string, items []corev1.KeyToPath, optional *bool, source string) {
		for i, item := range items {
			if !ptr.Deref(optional, false) {
				w.keys = append(w.keys, keyReference{kind, name, item.Key, at(fmt.Sprintf("%s.items[%d].key", source, i))})
			}
		}
	}
	if source := volume.ConfigMap; source != nil {
		add("ConfigMap", source.Name, source.Items, source.Optional, "configMap")
	}
	if source := volume.Secret; source != nil {
		add("Secret", source.SecretName, source.Items, source.Optional, "secret")
	}
	for i, projection := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
		if source := projection.ConfigMap; source != nil {
			add("ConfigMap", source.Name, source.Items, source.Optional, fmt.Sprintf("projected.sources[%d].configMap", i))
		}
		if source := projection.Secret; source != nil {
			add("Secret", source.Name, source.Items, source.Optional, fmt.Sprintf("projected.sources[%d].secret", i))
		}
	}
}

func (x *Index) missingKeys(o *Object, w *workload) []finding.Finding {
	var found []finding.Finding
	for _, ref := range w.keys {
		sources := x.all(named(o.sibling("", ref.kind, ref.name)))
		// One that is shipped with no keys at all is there for a controller to fill.
		if allLack(sources, func(k *keys) bool { return len(*k) == 0 || holds(*k, ref.key) }) {
			f := warn(finding.MissingKey, ref.path, "%s has no key %q", sources[0], ref.key)
			if known := *sources[0].facts.(*keys); len(known) <= mostCandidates {
				f.Hint = cmp.Or(finding.DidYouMean(ref.key, known), f.Hint)
			}
			found = append(found, f)
		}
	}
	return found
}
