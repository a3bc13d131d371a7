package apiserver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/finding"
)

// TemplatePath says where a built-in kind, in any API version, holds a pod's metadata and spec.
// The path is empty for a Pod.
func TemplatePath(apiVersion, kind string) (path []string, ok bool) {
	switch group := schema.FromAPIVersionAndKind(apiVersion, kind).Group; group + "/" + kind {
	case "/Pod":
		return nil, true
	case "/PodTemplate":
		return []string{"template"}, true
	case "/ReplicationController", "batch/Job", "apps/Deployment", "apps/ReplicaSet", "apps/DaemonSet", "apps/StatefulSet",
		"extensions/Deployment", "extensions/ReplicaSet", "extensions/DaemonSet":
		return []string{"spec", "template"}, true
	case "batch/CronJob":
		return []string{"spec", "jobTemplate", "spec", "template"}, true
	}
	return nil, false
}

// IsWorkloadName reports whether a built-in kind of this name, in whatever group, holds a pod.
func IsWorkloadName(name string) bool {
	kind := replacementFor("", name)
	if kind == nil {
		return false
	}
	_, ok := TemplatePath(kind.GroupVersion().String(), name)
	return ok
}

// Child is an object that a workload's controller would create.
type Child struct {
	*Draft
	// Path is where the workload holds its template. It is "" for a Pod that stands for itself.
	Path string
	// Count is how many would exist at once, or the least if the cluster decides.
	Count int
}

// PodOf returns the pod that a defaulted workload would create, or nil. It shares the workload's memory.
func PodOf(k *Kind, object runtime.Object) *Child {
	var template *corev1.PodTemplateSpec
	count := int32(1)
	switch o := object.(type) {
	case *corev1.Pod:
		return &Child{Draft: &Draft{Kind: k, Object: o}, Count: 1}
	case *corev1.PodTemplate:
		template = &o.Template
	case *corev1.ReplicationController:
		template, count = o.Spec.Template, ptr.Deref(o.Spec.Replicas, 1)
	case *appsv1.Deployment:
		template, count = &o.Spec.Template, ptr.Deref(o.Spec.Replicas, 1)
	case *appsv1.ReplicaSet:
		template, count = &o.Spec.Template, ptr.Deref(o.Spec.Replicas, 1)
	case *appsv1.StatefulSet:
		template, count = statefulTemplate(o), ptr.Deref(o.Spec.Replicas, 1)
	case *appsv1.DaemonSet:
		template = &o.Spec.Template
	case *batchv1.Job:
		template, count = &o.Spec.Template, podsAtOnce(&o.Spec)
	case *batchv1.CronJob:
		template, count = &o.Spec.JobTemplate.Spec.Template, podsAtOnce(&o.Spec.JobTemplate.Spec)
	}
	if template == nil {
		return nil
	}
	// As in GetPodFromTemplate, a controller copies no other metadata.
	pod := &corev1.Pod{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
		GenerateName: podPrefix(object.(metav1.Object)), Labels: template.Labels, Annotations: template.Annotations, Finalizers: template.Finalizers,
	}}
	path, _ := TemplatePath(k.GroupVersion().String(), k.Kind)
	return &Child{&Draft{Kind: Lookup("v1", "Pod"), Object: pod}, strings.Join(path, "."), int(count)}
}

func podPrefix(owner metav1.Object) string {
	const longest = 40
	name := cmp.Or(owner.GetName(), owner.GetGenerateName())
	return strings.TrimLeft(strings.TrimRight(name[:min(len(name), longest)], ".-")+"-pod-", "-")
}

func podsAtOnce(job *batchv1.JobSpec) int32 {
	parallelism := ptr.Deref(job.Parallelism, 1)
	return min(parallelism, ptr.Deref(job.Completions, parallelism))
}

// statefulTemplate adds what newStatefulSetPod does: an identity, and a volume for each claim.
func statefulTemplate(set *appsv1.StatefulSet) *corev1.PodTemplateSpec {
	template := set.Spec.Template
	if set.Name != "" {
		const longestHash = "-xxxxxxxxxx"
		template.Labels = maps.Collect(maps.All(template.Labels))
		template.Labels[appsv1.ControllerRevisionHashLabelKey] = set.Name + longestHash
		template.Labels[appsv1.StatefulSetPodNameLabel] = set.Name + "-0"
		template.Spec.Hostname = set.Name + "-0"
	}
	template.Spec.Subdomain = set.Spec.ServiceName
	// The volumes keep their indexes, so that errors point at what was written.
	volumes, written := slices.Clone(template.Spec.Volumes), map[string]int{}
	for i, volume := range volumes {
		written[volume.Name] = i
	}
	for _, claim := range set.Spec.VolumeClaimTemplates {
		volume := corev1.Volume{Name: claim.Name}
		volume.PersistentVolumeClaim = &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claimName(set, claim.Name)}
		if i, ok := written[claim.Name]; ok {
			volumes[i] = volume
		} else {
			written[claim.Name], volumes = len(volumes), append(volumes, volume)
		}
	}
	template.Spec.Volumes = volumes
	return &template
}

func claimName(set *appsv1.StatefulSet, template string) string {
	return template + "-" + set.Name + "-0"
}

// Children returns the pod and the claims that a valid workload would create. They take over its memory.
func (s *Stored) Children() []*Child {
	if path, _ := TemplatePath(s.Kind.GroupVersion().String(), s.Kind.Kind); path == nil {
		return nil
	}
	children := []*Child{PodOf(s.Kind, s.Object())}
	if set, ok := s.Object().(*appsv1.StatefulSet); ok {
		for i, template := range set.Spec.VolumeClaimTemplates {
			claim := template.DeepCopy()
			claim.Name = claimName(set, claim.Name)
			draft := &Draft{Kind: Lookup("v1", "PersistentVolumeClaim"), Object: claim}
			children = append(children, &Child{draft, fmt.Sprintf("spec.volumeClaimTemplates[%d]", i), children[0].Count})
		}
	}
	return children
}

// Create judges the child as its controller would send it. Paths are the child's own until Rebase.
func (c *Child) Create(ctx context.Context, in Setting) (*Stored, []finding.Finding) {
	scheme.Default(c.Object)
	return c.create(ctx, in, &verdict{Strategy: c.Kind.Strategy, repeat: c.Path != ""})
}

// IsPlain reports whether the child is a pod with nothing that a Pod's create treats otherwise than a
// template's. Its valid template then speaks for it. A field that is not listed here makes it not plain.
func (c *Child) IsPlain() bool {
	pod, ok := c.Object.(*corev1.Pod)
	if !ok || len(pod.Finalizers) > 0 || ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, 0) < 0 || pod.Labels[appsv1.StatefulSetPodNameLabel] != "" {
		return false
	}
	for key := range pod.Annotations {
		if strings.Contains(key, "kubernetes.io/") {
			return false
		}
	}
	oddImage := func(c corev1.Container) bool { return c.Image == "" || c.Image != strings.TrimSpace(c.Image) }
	rest := pod.Spec
	if slices.ContainsFunc(rest.Containers, oddImage) || slices.ContainsFunc(rest.InitContainers, oddImage) ||
		slices.ContainsFunc(rest.Volumes, func(v corev1.Volume) bool { return v.Image != nil }) {
		return false
	}
	rest.Containers, rest.InitContainers, rest.Volumes, rest.ImagePullSecrets, rest.Tolerations, rest.NodeSelector = nil, nil, nil, nil, nil, nil
	rest.SecurityContext, rest.TerminationGracePeriodSeconds, rest.AutomountServiceAccountToken, rest.EnableServiceLinks = nil, nil, nil, nil
	rest.RestartPolicy, rest.DNSPolicy, rest.SchedulerName, rest.PriorityClassName = "", "", "", ""
	rest.ServiceAccountName, rest.DeprecatedServiceAccount = "", ""
	return reflect.ValueOf(&rest).Elem().IsZero()
}

// Rebase moves findings about the child to its template.
func (c *Child) Rebase(found []finding.Finding) []finding.Finding {
	for i := range found {
		if f := &found[i]; c.Path != "" {
			f.Field, f.At = strings.TrimSuffix(c.Path+"."+f.Field, "."), strings.TrimSuffix(c.Path+"."+f.Path(), ".")
		}
	}
	return found
}
