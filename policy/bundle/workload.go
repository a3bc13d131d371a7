package bundle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/apiserver"
)

type workload struct {
	labels   podLabels
	replicas int
	// fixedSize is set when the number of pods is written down.
	fixedSize bool
	// containers and portNames are sorted.
	containers, portNames []string
	hostPorts             []hostPort
	keys                  []keyReference
}

// podLabels are sorted pairs, which take a fraction of a map's memory.
type podLabels [][2]string

func (l podLabels) Lookup(label string) (string, bool) {
	i, found := slices.BinarySearchFunc(l, label, func(pair [2]string, label string) int { return cmp.Compare(pair[0], label) })
	if !found {
		return "", false
	}
	return l[i][1], true
}

func (l podLabels) Has(label string) bool {
	_, found := l.Lookup(label)
	return found
}

func (l podLabels) Get(label string) string {
	value, _ := l.Lookup(label)
	return value
}

func newWorkload(child *apiserver.Child, fixedSize bool) *workload {
	pod := child.Object.(*corev1.Pod)
	w := &workload{replicas: child.Count, fixedSize: fixedSize, labels: make(podLabels, 0, len(pod.Labels))}
	for label, value := range pod.Labels {
		w.labels = append(w.labels, [2]string{label, value})
	}
	slices.SortFunc(w.labels, func(a, b [2]string) int { return cmp.Compare(a[0], b[0]) })
	at := func(format string, args ...any) string {
		return strings.TrimPrefix(child.Path+".spec."+fmt.Sprintf(format, args...), ".")
	}
	add := func(list string, containers []corev1.Container) {
		for i := range containers {
			c := &containers[i]
			w.containers = append(w.containers, c.Name)
			for j, variable := range c.Env {
				if variable.ValueFrom != nil {
					w.addVariable(variable.ValueFrom, at("%s[%d].env[%d].valueFrom", list, i, j))
				}
			}
			// As in GetHostPorts, an init container counts only if it keeps running.
			if list == "initContainers" && ptr.Deref(c.RestartPolicy, "") != corev1.ContainerRestartPolicyAlways {
				continue
			}
			for j, port := range c.Ports {
				if port.Name != "" {
					w.portNames = append(w.portNames, port.Name)
				}
				if port.HostPort > 0 {
					w.hostPorts = append(w.hostPorts, hostPort{port.HostIP, port.Protocol, port.HostPort, at("%s[%d].ports[%d].hostPort", list, i, j)})
				} else if pod.Spec.HostNetwork && port.ContainerPort > 0 {
					w.hostPorts = append(w.hostPorts, hostPort{port.HostIP, port.Protocol, port.ContainerPort, at("%s[%d].ports[%d].containerPort", list, i, j)})
				}
			}
		}
	}
	add("initContainers", pod.Spec.InitContainers)
	add("containers", pod.Spec.Containers)
	for i := range pod.Spec.Volumes {
		w.addVolume(&pod.Spec.Volumes[i], func(rest string) string { return at("volumes[%d].%s", i, rest) })
	}
	slices.Sort(w.containers)
	slices.Sort(w.portNames)
	return w
}

func holds(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}
