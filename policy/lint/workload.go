package lint

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/podspec"
)

type workload struct {
	labels   podLabels
	replicas int
	// fixedSize is set when the number of pods is written down.
	fixedSize bool
	// containers and portNames are sorted.
	containers, portNames []string
	hostPorts             []hostPort
	references            []reference
	subPaths              []subPathMount
	unrequested           []unrequested
}

// reference is an object, or a key of one, without which a pod does not start.
type reference struct {
	kind, name string
	// key is "" when the pod takes the whole object.
	key        string
	path       finding.Path
	asVariable bool
	optional   bool
}

// podLabels are sorted, and take a fraction of a map's memory.
type podLabels []label

type label struct{ name, value string }

func (l podLabels) Lookup(name string) (string, bool) {
	i, found := slices.BinarySearchFunc(l, name, func(entry label, name string) int { return cmp.Compare(entry.name, name) })
	if !found {
		return "", false
	}
	return l[i].value, true
}

func (l podLabels) Has(name string) bool {
	_, found := l.Lookup(name)
	return found
}

func (l podLabels) Get(name string) string {
	value, _ := l.Lookup(name)
	return value
}

func newWorkload(pod podspec.Template, fixedSize bool) *workload {
	w := &workload{replicas: pod.Count, fixedSize: fixedSize, labels: make(podLabels, 0, len(pod.Meta.Labels))}
	for name, value := range pod.Meta.Labels {
		w.labels = append(w.labels, label{name, value})
	}
	slices.SortFunc(w.labels, func(a, b label) int { return cmp.Compare(a.name, b.name) })
	for container := range podspec.Containers(pod.Spec) {
		w.containers = append(w.containers, container.Name)
		w.addVariables(pod, container)
		w.addSubPaths(pod, container)
		// As in GetHostPorts, an init container counts only if it keeps running.
		if container.KeepsRunning() {
			w.addPorts(pod, container)
			w.addUnrequested(pod, container)
		}
	}
	if account := pod.Spec.ServiceAccountName; account != "" {
		w.references = append(w.references, reference{kind: "ServiceAccount", name: account, path: pod.Path.Join("spec.serviceAccountName")})
	}
	for i := range pod.Spec.Volumes {
		w.addVolume(&pod.Spec.Volumes[i], pod.Path.Join("spec.volumes").Index(i))
	}
	slices.Sort(w.containers)
	slices.Sort(w.portNames)
	return w
}

func (w *workload) addPorts(pod podspec.Template, container podspec.Container) {
	for i, port := range container.Ports {
		if port.Name != "" {
			w.portNames = append(w.portNames, port.Name)
		}
		claim := func(number int32, field string) {
			path := container.Path(pod.Path).Child("ports").Index(i).Child(field)
			w.hostPorts = append(w.hostPorts, hostPort{port.HostIP, port.Protocol, number, path})
		}
		if port.HostPort > 0 {
			claim(port.HostPort, "hostPort")
		} else if pod.Spec.HostNetwork && port.ContainerPort > 0 {
			claim(port.ContainerPort, "containerPort")
		}
	}
}

func (w *workload) addVariables(pod podspec.Template, container podspec.Container) {
	add := func(kind, name, key string, optional *bool, list string, i int, rest finding.Path) {
		path := container.Path(pod.Path).Child(list).Index(i).Join(rest)
		w.references = append(w.references, reference{kind, name, key, path, true, ptr.Deref(optional, false)})
	}
	for i, variable := range container.Env {
		if variable.ValueFrom == nil {
			continue
		}
		if ref := variable.ValueFrom.ConfigMapKeyRef; ref != nil {
			add("ConfigMap", ref.Name, ref.Key, ref.Optional, "env", i, "valueFrom.configMapKeyRef.key")
		}
		if ref := variable.ValueFrom.SecretKeyRef; ref != nil {
			add("Secret", ref.Name, ref.Key, ref.Optional, "env", i, "valueFrom.secretKeyRef.key")
		}
	}
	for i, source := range container.EnvFrom {
		if ref := source.ConfigMapRef; ref != nil {
			add("ConfigMap", ref.Name, "", ref.Optional, "envFrom", i, "configMapRef.name")
		}
		if ref := source.SecretRef; ref != nil {
			add("Secret", ref.Name, "", ref.Optional, "envFrom", i, "secretRef.name")
		}
	}
}

func (w *workload) addVolume(volume *corev1.Volume, path finding.Path) {
	add := func(kind, name string, items []corev1.KeyToPath, optional *bool, source finding.Path) {
		whole := reference{kind: kind, name: name, path: path.Join(source), optional: ptr.Deref(optional, false)}
		if len(items) == 0 {
			w.references = append(w.references, whole)
		}
		for i, item := range items {
			one := whole
			one.key, one.path = item.Key, whole.path.Child("items").Index(i).Child("key")
			w.references = append(w.references, one)
		}
	}
	if source := volume.ConfigMap; source != nil {
		add("ConfigMap", source.Name, source.Items, source.Optional, "configMap")
	}
	if source := volume.Secret; source != nil {
		add("Secret", source.SecretName, source.Items, source.Optional, "secret")
	}
	if source := volume.PersistentVolumeClaim; source != nil {
		add("PersistentVolumeClaim", source.ClaimName, nil, nil, "persistentVolumeClaim")
	}
	for i, projection := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
		projected := finding.Path("projected.sources").Index(i)
		if source := projection.ConfigMap; source != nil {
			add("ConfigMap", source.Name, source.Items, source.Optional, projected.Child("configMap"))
		}
		if source := projection.Secret; source != nil {
			add("Secret", source.Name, source.Items, source.Optional, projected.Child("secret"))
		}
	}
}
