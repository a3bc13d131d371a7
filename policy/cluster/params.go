package cluster

import (
	"errors"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubevet/kubevet/policy/apiserver"
)

const policyGroup = "admissionregistration.k8s.io"

// ParamKinds lists the kinds that the cluster's policies take as parameters.
func (c *Cluster) ParamKinds() []string {
	var kinds []string
	for _, m := range c.byKind[ID{Group: policyGroup, Kind: "ValidatingAdmissionPolicy"}] {
		if paramKind := m.stored.(*admissionv1.ValidatingAdmissionPolicy).Spec.ParamKind; paramKind != nil {
			kinds = append(kinds, paramKind.Kind)
		}
	}
	return kinds
}

// paramsFor follows generic.CollectParams, which needs informers. A policy with no parameter gets one nil.
func (c *Cluster) paramsFor(paramKind *admissionv1.ParamKind, ref *admissionv1.ParamRef, namespace string) ([]runtime.Object, error) {
	if paramKind == nil || ref == nil {
		return []runtime.Object{nil}, nil
	}
	gvk := schema.FromAPIVersionAndKind(paramKind.APIVersion, paramKind.Kind)
	kind := apiserver.Lookup(paramKind.APIVersion, paramKind.Kind)
	if m := c.definitions[gvk.GroupKind()]; kind == nil && m != nil {
		kind, _, _ = m.definition.Kind(gvk.Version) // without it, the parameter only lacks its defaults
	}
	switch {
	case ref.Namespace != "" && kind != nil && !kind.Namespaced():
		return nil, errors.New("paramRef.namespace must not be provided for a cluster-scoped `paramKind`")
	case ref.Namespace != "":
		namespace = ref.Namespace
	case namespace == "" && kind != nil && kind.Namespaced():
		return nil, errors.New("cannot use namespaced paramRef in policy binding that matches cluster-scoped resources")
	}
	selector, err := metav1.LabelSelectorAsSelector(ref.Selector)
	if err != nil {
		return nil, err
	}
	var params []runtime.Object
	for _, m := range c.byKind[ID{Group: gvk.Group, Kind: gvk.Kind}] {
		clusterWide := kind == nil && !m.placed || kind != nil && !kind.Namespaced()
		if m.Namespace != namespace && !clusterWide || ref.Name != "" && ref.Name != m.Name {
			continue
		}
		if param := c.param(m, kind); param != nil && (ref.Name != "" || selector.Matches(labels.Set(param.GetLabels()))) {
			params = append(params, param)
		}
	}
	return params, nil
}

// param decodes a member once. It returns nil for one that no cluster could hold.
func (c *Cluster) param(m *Member, kind *apiserver.Kind) *unstructured.Unstructured {
	if known, ok := c.params.Load(m); ok {
		return known.(*unstructured.Unstructured)
	}
	param := &unstructured.Unstructured{}
	if kind == nil || m.input.JSON == nil {
		if param.UnmarshalJSON(m.input.JSON) != nil {
			param = nil
		}
	} else if draft := kind.Decode(m.input); !draft.Sound() {
		param = nil
	} else {
		param.Object = content(draft.Object)
	}
	c.params.Store(m, param)
	return param
}

// content is an object as CEL sees it.
func content(object runtime.Object) map[string]any {
	if object == nil {
		return nil
	}
	converted, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		panic(err) // it came from JSON
	}
	return converted
}
