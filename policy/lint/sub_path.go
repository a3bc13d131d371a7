package lint

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/podspec"
)

// subPathMount mounts one file of a ConfigMap or a Secret.
type subPathMount struct {
	kind, name, file string
	// items are the files that the volume lists, if it does not have one for each key.
	items []string
	path  finding.Path
}

func (w *workload) addSubPaths(pod podspec.Template, container podspec.Container) {
	for i, mount := range container.VolumeMounts {
		file, _, _ := strings.Cut(path.Clean(mount.SubPath), "/")
		if file == "." || strings.HasPrefix(file, "..") {
			continue
		}
		at := slices.IndexFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == mount.Name })
		if at < 0 {
			continue
		}
		use := subPathMount{file: file, path: container.Path(pod.Path).Child("volumeMounts").Index(i).Child("subPath")}
		var items []corev1.KeyToPath
		switch volume := pod.Spec.Volumes[at]; {
		case volume.ConfigMap != nil && !ptr.Deref(volume.ConfigMap.Optional, false):
			use.kind, use.name, items = "ConfigMap", volume.ConfigMap.Name, volume.ConfigMap.Items
		case volume.Secret != nil && !ptr.Deref(volume.Secret.Optional, false):
			use.kind, use.name, items = "Secret", volume.Secret.SecretName, volume.Secret.Items
		default:
			continue
		}
		for _, item := range items {
			top, _, _ := strings.Cut(path.Clean(item.Path), "/")
			use.items = append(use.items, top)
		}
		w.subPaths = append(w.subPaths, use)
	}
}

func (x *Index) subPath(o *Object, w *workload) []finding.Finding {
	const outcome = ", so an empty folder is mounted in its place"
	var found []finding.Finding
	for _, use := range w.subPaths {
		if use.items != nil {
			if !slices.Contains(use.items, use.file) {
				found = append(found, suggesting(warn(finding.SubPath, use.path, "the volume's items have no path %q"+outcome, use.file), use.file, use.items))
			}
			continue
		}
		sources := x.all(named(o.sibling("", use.kind, use.name)))
		if allLack(sources, func(k *keys) bool { return k.mayHave(use.file) }) {
			f := warn(finding.SubPath, use.path, "%s has no key %q"+outcome, sources[0], use.file)
			found = append(found, sources[0].relate(suggesting(f, use.file, sources[0].facts.(*keys).all)))
		}
	}
	return found
}
