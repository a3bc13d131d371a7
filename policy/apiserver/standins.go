package apiserver

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/resolver"
)

// noResolver satisfies policy strategies, which use it only to ask an authorizer that they lack here.
var noResolver = resolver.ResourceResolverFunc(func(schema.GroupVersionKind) (schema.GroupVersionResource, error) {
	return schema.GroupVersionResource{}, errors.ErrUnsupported
})

// adminNamespaces allows claims with adminAccess, since a namespace's labels are the cluster's affair.
type adminNamespaces struct {
	corev1client.NamespaceInterface
}

func (adminNamespaces) Get(context.Context, string, metav1.GetOptions) (*corev1.Namespace, error) {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{resourcev1.DRAAdminNamespaceLabelKey: "true"}}}, nil
}

// bindingStrategy gives Bindings the check of their own Create. It borrows the rest from a namespaced kind.
type bindingStrategy struct{ Strategy }

func (bindingStrategy) PrepareForCreate(context.Context, runtime.Object)                 {}
func (bindingStrategy) PrepareForUpdate(context.Context, runtime.Object, runtime.Object) {}
func (bindingStrategy) WarningsOnCreate(context.Context, runtime.Object) []string        { return nil }

func (bindingStrategy) WarningsOnUpdate(context.Context, runtime.Object, runtime.Object) []string {
	return nil
}

func (bindingStrategy) Validate(_ context.Context, object runtime.Object) field.ErrorList {
	return validation.ValidatePodBinding(object.(*core.Binding))
}

func (s bindingStrategy) ValidateUpdate(ctx context.Context, object, _ runtime.Object) field.ErrorList {
	return s.Validate(ctx, object)
}
