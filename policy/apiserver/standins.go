package apiserver

import (
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/operation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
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
	binding := object.(*core.Binding)
	errs := validation.ValidatePodBinding(binding)
	for _, problem := range validation.ValidatePodName(binding.Name, false) {
		errs = append(errs, field.Invalid(field.NewPath("metadata", "name"), binding.Name, problem))
	}
	return errs
}

// GenerateName gives no name, since a Binding's is that of its pod.
func (bindingStrategy) GenerateName(string) string { return "" }

func (bindingStrategy) DeclarativeValidationConfig(context.Context, runtime.Object, runtime.Object) rest.DeclarativeValidationConfig {
	return rest.DeclarativeValidationConfig{}
}

// ValidateDeclaratively drops the errors on metadata, of which a Binding needs only its pod's name and namespace.
func (bindingStrategy) ValidateDeclaratively(_ context.Context, _, _ runtime.Object, errs field.ErrorList,
	_ operation.Type, _ rest.DeclarativeValidationConfig,
) field.ErrorList {
	return slices.DeleteFunc(errs, func(err *field.Error) bool {
		return strings.HasPrefix(err.Field, "metadata.") && !strings.HasPrefix(err.Field, "metadata.name")
	})
}

func (s bindingStrategy) ValidateUpdate(ctx context.Context, object, _ runtime.Object) field.ErrorList {
	return s.Validate(ctx, object)
}
