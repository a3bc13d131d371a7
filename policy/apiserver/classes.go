package apiserver

import (
	"cmp"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/apis/core/helper"
	"k8s.io/kubernetes/pkg/apis/networking"
	storageutil "k8s.io/kubernetes/pkg/apis/storage/util"
)

// defaultClasses does the work of the plugins DefaultStorageClass and DefaultIngressClass. The first would
// link the kubelet's mounting code, and neither exports its type. A name is "" if no class is the default.
type defaultClasses struct{ storage, ingress string }

func defaultClassesAmong(objects []runtime.Object) defaultClasses {
	var storage, ingress []metav1.Object
	for _, object := range objects {
		switch class := object.(type) {
		case *storagev1.StorageClass:
			if storageutil.IsDefaultAnnotation(class.ObjectMeta) {
				storage = append(storage, class)
			}
		case *networkingv1.IngressClass:
			if class.Annotations[networkingv1.AnnotationIsDefaultIngressClass] == "true" {
				ingress = append(ingress, class)
			}
		}
	}
	return defaultClasses{newest(storage), newest(ingress)}
}

func newest(classes []metav1.Object) string {
	if len(classes) == 0 {
		return ""
	}
	return slices.MinFunc(classes, func(a, b metav1.Object) int {
		return cmp.Or(b.GetCreationTimestamp().Compare(a.GetCreationTimestamp().Time), cmp.Compare(a.GetName(), b.GetName()))
	}).GetName()
}

func (d defaultClasses) apply(r *Request) {
	if r.Old != nil {
		return
	}
	switch object := r.Object.internal.(type) {
	case *core.PersistentVolumeClaim:
		if d.storage != "" && !helper.PersistentVolumeClaimHasClass(object) {
			object.Spec.StorageClassName = &d.storage
		}
	case *networking.Ingress:
		if _, isAnnotated := object.Annotations["kubernetes.io/ingress.class"]; d.ingress != "" && !isAnnotated {
			object.Spec.IngressClassName = cmp.Or(object.Spec.IngressClassName, &d.ingress)
		}
	}
}
