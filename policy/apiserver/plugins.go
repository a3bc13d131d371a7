package apiserver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/admission/initializer"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/apis/certificates"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/apis/scheduling"
	systemclasses "k8s.io/kubernetes/pkg/apis/scheduling/v1"
	"k8s.io/kubernetes/plugin/pkg/admission/certificates/subjectrestriction"
	"k8s.io/kubernetes/plugin/pkg/admission/defaulttolerationseconds"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
	"k8s.io/kubernetes/plugin/pkg/admission/priority"
	"k8s.io/kubernetes/plugin/pkg/admission/runtimeclass"
	"k8s.io/kubernetes/plugin/pkg/admission/serviceaccount"

	"github.com/kubevet/kubevet/policy/finding"
)

// Plugins are the default admission plugins that come with the server, given the objects at hand.
// A class or an account that is not at hand is taken to exist, and to change nothing.
type Plugins struct {
	limitRanges          []*corev1.LimitRange
	priorities, runtimes *Store
	serviceAccount       *serviceaccount.Plugin
	priority             *priority.Plugin
	runtimeClass         *runtimeclass.RuntimeClass
	tolerations          *defaulttolerationseconds.Plugin
	classes              defaultClasses
}

// NewPlugins takes the decoded objects of one namespace, and those of the whole cluster.
func NewPlugins(objects []runtime.Object) *Plugins {
	p := &Plugins{
		priorities: &Store{}, runtimes: &Store{},
		serviceAccount: serviceaccount.NewServiceAccount(), priority: priority.NewPlugin(), runtimeClass: runtimeclass.NewRuntimeClass(),
		tolerations: defaulttolerationseconds.NewDefaultTolerationSeconds(), classes: defaultClassesAmong(objects),
	}
	accounts := &Store{Absent: &corev1.ServiceAccount{}}
	for _, class := range systemclasses.SystemPriorityClasses() {
		scheme.Default(class)
		p.priorities.Put(class)
	}
	for _, object := range objects {
		switch object := object.(type) {
		case *corev1.LimitRange:
			p.limitRanges = append(p.limitRanges, object)
		case *corev1.ServiceAccount:
			accounts.Put(object)
		case *schedulingv1.PriorityClass:
			p.priorities.Put(object)
		case *nodev1.RuntimeClass:
			p.runtimes.Put(object)
		}
	}
	factory := informers.NewSharedInformerFactory(nil, 0)
	for example, store := range map[runtime.Object]*Store{&corev1.ServiceAccount{}: accounts, &schedulingv1.PriorityClass{}: p.priorities, &nodev1.RuntimeClass{}: p.runtimes} {
		factory.InformerFor(example, func(kubernetes.Interface, time.Duration) cache.SharedIndexInformer { return store.Informer() })
	}
	for _, plugin := range []any{p.serviceAccount, p.priority, p.runtimeClass, p.tolerations} {
		if wants, ok := plugin.(initializer.WantsFeatures); ok {
			wants.InspectFeatureGates(feature.DefaultFeatureGate)
		}
	}
	p.serviceAccount.SetExternalKubeInformerFactory(factory)
	p.priority.SetExternalKubeInformerFactory(factory)
	p.runtimeClass.SetExternalKubeInformerFactory(factory)
	return p
}

// Mutate gives an object what the plugins would, in their order.
func (p *Plugins) Mutate(ctx context.Context, r *Request) []finding.Finding {
	pod, isPod := r.Object.internal.(*core.Pod)
	if !isPod {
		p.classes.apply(r)
		protectStorage(r)
		return nil
	}
	if r.Old == nil || r.Subresource == Resize {
		for _, limitRange := range p.limitRanges {
			_ = limitranger.PodMutateLimitFunc(limitRange, pod) // it never fails
		}
	}
	if r.Old != nil {
		// These put back what an update has removed.
		return append(refusal(p.priority.Admit(ctx, r.Attributes(), nil), "spec.priority"), p.addTolerations(ctx, r)...)
	}
	return slices.Concat(p.addServiceAccount(ctx, r, pod), p.addPriority(ctx, r, pod), p.addTolerations(ctx, r), p.addRuntimeClass(ctx, r, pod))
}

// storageFinalizers are those of the plugin StorageObjectInUseProtection, whose package would link the kubelet's mounting code.
var storageFinalizers = map[string]string{
	"PersistentVolumeClaim": "kubernetes.io/pvc-protection",
	"PersistentVolume":      "kubernetes.io/pv-protection",
	"VolumeAttributesClass": "kubernetes.io/vac-protection",
}

func protectStorage(r *Request) {
	finalizer, object := storageFinalizers[r.Object.Kind.Kind], r.Object.Meta()
	if finalizer != "" && r.Object.Kind.Custom == nil && r.Old == nil && !slices.Contains(object.GetFinalizers(), finalizer) {
		object.SetFinalizers(append(slices.Clip(object.GetFinalizers()), finalizer))
	}
}

func (p *Plugins) addServiceAccount(ctx context.Context, r *Request, pod *core.Pod) []finding.Finding {
	if _, isMirror := pod.Annotations[corev1.MirrorPodAnnotationKey]; isMirror {
		return refusal(p.serviceAccount.Admit(ctx, r.Attributes(), nil), finding.Path("metadata.annotations").Key(corev1.MirrorPodAnnotationKey))
	}
	if pod.Spec.ServiceAccountName == "" {
		pod.Spec.ServiceAccountName = serviceaccount.DefaultServiceAccountName
		pod.Spec.DeprecatedServiceAccount = serviceaccount.DefaultServiceAccountName //nolint:staticcheck // validation wants both
	}
	if !r.Observed {
		return nil
	}
	written := len(pod.Spec.Volumes)
	err := p.serviceAccount.Admit(ctx, r.Attributes(), nil)
	if len(pod.Spec.Volumes) > written {
		renameVolume(pod, &pod.Spec.Volumes[written], serviceaccount.ServiceAccountVolumeName+"-"+GeneratedSuffix)
	}
	return refusal(err, "spec.serviceAccountName")
}

func renameVolume(pod *core.Pod, volume *core.Volume, name string) {
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for i := range container.VolumeMounts {
			if container.VolumeMounts[i].Name == volume.Name {
				container.VolumeMounts[i].Name = name
			}
		}
	}
	volume.Name = name
}

func (p *Plugins) addPriority(ctx context.Context, r *Request, pod *core.Pod) []finding.Finding {
	spec := &pod.Spec
	// No one can create a class with the system's prefix.
	isSystem := strings.HasPrefix(spec.PriorityClassName, scheduling.SystemPriorityClassPrefix)
	isAbsent := spec.PriorityClassName != "" && !p.priorities.Has(spec.PriorityClassName)
	if isAbsent && isSystem {
		return refusal(p.priority.Admit(ctx, r.Attributes(), nil), "spec.priorityClassName")
	}
	if isAbsent {
		spec.Priority = cmp.Or(spec.Priority, new(int32))
		spec.PreemptionPolicy = cmp.Or(spec.PreemptionPolicy, new(core.PreemptLowerPriority))
		return nil
	}
	path := finding.Path("spec.preemptionPolicy")
	if spec.Priority != nil && (spec.PreemptionPolicy == nil || *spec.PreemptionPolicy == core.PreemptLowerPriority) {
		path = "spec.priority"
	}
	found := refusal(p.priority.Admit(ctx, r.Attributes(), nil), path)
	for i := range found {
		found[i].Field, found[i].Hint = path, "Remove this field, and name a PriorityClass that has it."
	}
	return found
}

func (p *Plugins) addTolerations(ctx context.Context, r *Request) []finding.Finding {
	if !r.Observed || r.Subresource != "" {
		return nil
	}
	return refusal(p.tolerations.Admit(ctx, r.Attributes(), nil), "spec.tolerations")
}

func (p *Plugins) addRuntimeClass(ctx context.Context, r *Request, pod *core.Pod) []finding.Finding {
	if pod.Spec.RuntimeClassName == nil || !p.runtimes.Has(*pod.Spec.RuntimeClassName) {
		return nil
	}
	path := finding.Path("spec.nodeSelector")
	if len(pod.Spec.Overhead) > 0 {
		path = "spec.overhead"
	}
	return refusal(p.runtimeClass.Admit(ctx, r.Attributes(), nil), path)
}

// Validate runs the plugins that only refuse.
func (p *Plugins) Validate(ctx context.Context, r *Request) []finding.Finding {
	switch object := r.Object.internal.(type) {
	case *core.Pod:
		class := object.Spec.RuntimeClassName
		if r.Old == nil && object.Spec.Overhead != nil && (class == nil || p.runtimes.Has(*class)) {
			return refusal(p.runtimeClass.Validate(ctx, r.Attributes(), nil), "spec.overhead")
		}
	case *scheduling.PriorityClass:
		// The class is among those at hand, so it is put to the plugin as one that exists.
		existing := Request{Object: r.Object, Old: r.Object}
		return refusal(p.priority.Validate(ctx, existing.Attributes(), nil), "globalDefault")
	case *certificates.CertificateSigningRequest:
		if r.Old == nil {
			return refusal(subjectrestriction.NewPlugin().Validate(ctx, r.Attributes(), nil), "spec.request")
		}
	}
	return nil
}

// refusal converts a plugin's error, which names no field.
func refusal(err error, at finding.Path) []finding.Finding {
	if err == nil {
		return nil
	}
	f := finding.APIServer.New("", "%s", Reason(err))
	f.Type, f.At = field.ErrorTypeForbidden, at
	return []finding.Finding{f}
}

// Reason is an admission error less the name of the object, which the server puts first.
func Reason(err error) string {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && status.ErrStatus.Reason == metav1.StatusReasonForbidden {
		if _, reason, found := strings.Cut(err.Error(), "forbidden: "); found {
			return reason
		}
	}
	return err.Error()
}
