// Package controller makes the objects that Kubernetes' controllers would create for a stored one.
// Generated names and hashes are as long as real ones can be, and always the same.
package controller

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/podspec"
)

// Hash stands for the hash of a pod template.
const Hash = "hhhhhhhhhh"

// Child is an object that a controller would create.
type Child struct {
	*apiserver.Draft
	// Count is how many would exist at once for one owner, or the least if the cluster decides.
	Count int
	// InOwner turns the path of one of the child's fields into the path that its owner has it at.
	InOwner func(finding.Path) finding.Path
}

// HasChildren reports whether the object is a workload, or a pod that gets claims of its own.
func HasChildren(object runtime.Object) bool {
	if pod, isPod := object.(*corev1.Pod); isPod {
		return slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Ephemeral != nil })
	}
	_, isWorkload := podspec.Of(object)
	return isWorkload
}

// Children returns what the object's controller would create next. They may share its memory.
func Children(object runtime.Object) []Child {
	switch owner := object.(type) {
	case *appsv1.Deployment:
		return []Child{replicaSetOf(owner)}
	case *appsv1.ReplicaSet:
		return []Child{podChild(owner, newPod(&owner.Spec.Template, owner, "apps/v1", "ReplicaSet"))}
	case *corev1.ReplicationController:
		if owner.Spec.Template != nil {
			return []Child{podChild(owner, newPod(owner.Spec.Template, owner, "v1", "ReplicationController"))}
		}
	case *appsv1.DaemonSet:
		return []Child{daemonPodOf(owner)}
	case *appsv1.StatefulSet:
		return append(claimsOf(owner), statefulPodOf(owner))
	case *batchv1.CronJob:
		return []Child{jobOf(owner)}
	case *batchv1.Job:
		return []Child{jobPodOf(owner)}
	case *corev1.PodTemplate:
		// It has no controller of its own, and is there for others to make pods of.
		return []Child{podChild(owner, apiserver.PodFromTemplate(&owner.Template, owner, nil))}
	case *corev1.Pod:
		return ephemeralClaimsOf(owner)
	}
	return nil
}

// PodOf goes straight from a Pod or a workload, which need not be valid, to the pod that it would have.
func PodOf(draft *apiserver.Draft) (Child, bool) {
	current := Child{Draft: draft, Count: 1, InOwner: func(path finding.Path) finding.Path { return path }}
	for !current.Kind.Is("Pod") {
		children := Children(current.Object)
		if len(children) == 0 {
			return Child{}, false
		}
		current = children[len(children)-1].Of(current)
	}
	return current, true
}

// Of returns the child as its owner's owner sees it.
func (c Child) Of(owner Child) Child {
	inOwner := c.InOwner
	c.Count *= owner.Count
	c.InOwner = func(path finding.Path) finding.Path { return owner.InOwner(inOwner(path)) }
	return c
}

// Rebase moves findings about the child to the owner's fields.
func (c Child) Rebase(found []finding.Finding) []finding.Finding {
	for i := range found {
		f := &found[i]
		f.Field, f.At = c.InOwner(f.Field), c.InOwner(f.Path())
		for j, related := range f.Related {
			if related.Field != "" {
				f.Related[j].Field = c.InOwner(related.Field)
			}
		}
	}
	return found
}

func newChild(apiVersion, kind string, object runtime.Object, count int, inOwner func(finding.Path) finding.Path) Child {
	return Child{apiserver.Lookup(apiVersion, kind).DraftOf(object), count, inOwner}
}

func podChild(owner runtime.Object, pod *corev1.Pod) Child {
	template, _ := podspec.Of(owner)
	return newChild("v1", "Pod", pod, template.Count, below(template.Path))
}

// below maps a child's paths into the template that it is made from. Its name comes from its owner's.
func below(template finding.Path) func(finding.Path) finding.Path {
	return func(path finding.Path) finding.Path {
		if path == "metadata.name" || path == "metadata.generateName" {
			return "metadata.name"
		}
		return template.Join(path)
	}
}

func newPod(template *corev1.PodTemplateSpec, owner metav1.Object, apiVersion, kind string) *corev1.Pod {
	return apiserver.PodFromTemplate(template, owner.(runtime.Object), ownedBy(owner, apiVersion, kind))
}

func ownedBy(owner metav1.Object, apiVersion, kind string) *metav1.OwnerReference {
	return metav1.NewControllerRef(owner, schema.FromAPIVersionAndKind(apiVersion, kind))
}

// with returns a copy of labels or annotations with one more.
func with(entries map[string]string, key, value string) map[string]string {
	entries = maps.Collect(maps.All(entries))
	entries[key] = value
	return entries
}

func daemonPodOf(set *appsv1.DaemonSet) Child {
	pod := newPod(&set.Spec.Template, set, "apps/v1", "DaemonSet")
	pod.Labels[appsv1.DefaultDaemonSetUniqueLabelKey] = Hash
	pod.Labels["pod-template-generation"] = "1"
	apiserver.MakeDaemonPod(&pod.Spec, "node")
	return podChild(set, pod)
}

// ephemeralClaimsOf follows the ephemeral volume controller.
func ephemeralClaimsOf(pod *corev1.Pod) []Child {
	var claims []Child
	for i, volume := range pod.Spec.Volumes {
		template := ptr.Deref(volume.Ephemeral, corev1.EphemeralVolumeSource{}).VolumeClaimTemplate
		if template == nil {
			continue
		}
		claim := &corev1.PersistentVolumeClaim{Spec: *template.Spec.DeepCopy(), ObjectMeta: metav1.ObjectMeta{
			Name: pod.Name + "-" + volume.Name, Labels: template.Labels, Annotations: template.Annotations,
			OwnerReferences: []metav1.OwnerReference{*ownedBy(pod, "v1", "Pod")},
		}}
		path := finding.Path("spec.volumes").Index(i).Join("ephemeral.volumeClaimTemplate")
		claims = append(claims, newChild("v1", "PersistentVolumeClaim", claim, 1, below(path)))
	}
	return claims
}
