// Package podspec is the one way to reach a workload's pod, and a pod's containers.
package podspec

import (
	"iter"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/finding"
)

// TemplatePath says where a built-in kind, in any API version, holds a pod's metadata and spec.
// The path is empty for a Pod.
func TemplatePath(group, kind string) (path finding.Path, ok bool) {
	switch kind {
	case "Pod":
		return "", group == ""
	case "PodTemplate":
		return "template", group == ""
	case "ReplicationController":
		return "spec.template", group == ""
	case "Deployment", "ReplicaSet", "DaemonSet":
		return "spec.template", group == "apps" || group == "extensions"
	case "StatefulSet":
		return "spec.template", group == "apps"
	case "Job":
		return "spec.template", group == "batch"
	case "CronJob":
		return "spec.jobTemplate.spec.template", group == "batch"
	}
	return "", false
}

// Template is a pod as an object holds it. It shares the object's memory.
type Template struct {
	Meta *metav1.ObjectMeta
	Spec *corev1.PodSpec
	// Path leads to the pod's metadata and spec.
	Path finding.Path
	// Count is how many pods would exist at once, or the least if the cluster decides.
	Count int
}

// Of returns the pod in a Pod or a workload.
func Of(object runtime.Object) (Template, bool) {
	var template *corev1.PodTemplateSpec
	path, count := finding.Path("spec.template"), int32(1)
	switch o := object.(type) {
	case *corev1.Pod:
		return Template{&o.ObjectMeta, &o.Spec, "", 1}, true
	case *corev1.PodTemplate:
		template, path, count = &o.Template, "template", 0
	case *corev1.ReplicationController:
		template, count = o.Spec.Template, ptr.Deref(o.Spec.Replicas, 1)
	case *appsv1.Deployment:
		template, count = &o.Spec.Template, ptr.Deref(o.Spec.Replicas, 1)
	case *appsv1.ReplicaSet:
		template, count = &o.Spec.Template, ptr.Deref(o.Spec.Replicas, 1)
	case *appsv1.StatefulSet:
		template, count = &o.Spec.Template, ptr.Deref(o.Spec.Replicas, 1)
	case *appsv1.DaemonSet:
		template = &o.Spec.Template
	case *batchv1.Job:
		template, count = &o.Spec.Template, podsAtOnce(&o.Spec)
	case *batchv1.CronJob:
		template, path, count = &o.Spec.JobTemplate.Spec.Template, "spec.jobTemplate.spec.template", podsAtOnce(&o.Spec.JobTemplate.Spec)
	}
	if template == nil {
		return Template{}, false
	}
	return Template{&template.ObjectMeta, &template.Spec, path, max(0, int(count))}, true
}

func podsAtOnce(job *batchv1.JobSpec) int32 {
	parallelism := ptr.Deref(job.Parallelism, 1)
	return min(parallelism, ptr.Deref(job.Completions, parallelism))
}

// The fields of a pod's spec that list containers. Ephemeral ones cannot be created with the pod.
const (
	InitContainers = "initContainers"
	MainContainers = "containers"
)

// Container is a container and its position.
type Container struct {
	*corev1.Container
	List  string
	Index int
}

// Containers yields a pod's containers in the order in which they start.
func Containers(spec *corev1.PodSpec) iter.Seq[Container] {
	return func(yield func(Container) bool) {
		for i := range spec.InitContainers {
			if !yield(Container{&spec.InitContainers[i], InitContainers, i}) {
				return
			}
		}
		for i := range spec.Containers {
			if !yield(Container{&spec.Containers[i], MainContainers, i}) {
				return
			}
		}
	}
}

// Path leads to the container of the pod at template.
func (c Container) Path(template finding.Path) finding.Path {
	return template.Child("spec").Child(c.List).Index(c.Index)
}

// IsSidecar reports whether the container is an init container that keeps running.
func (c Container) IsSidecar() bool {
	return c.List == InitContainers && ptr.Deref(c.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways
}

// KeepsRunning reports whether the container is a main one or a sidecar.
func (c Container) KeepsRunning() bool { return c.List == MainContainers || c.IsSidecar() }
