package apiserver

import (
	"errors"
	"sync"

	apiextensionstypes "k8s.io/apiextensions-apiserver/pkg/client/applyconfiguration"
	"k8s.io/apiextensions-apiserver/pkg/crdserverscheme"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured/unstructuredscheme"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/client-go/applyconfigurations"
	aggregatortypes "k8s.io/kube-aggregator/pkg/client/applyconfiguration"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// Interfaces is how admission plugins and the field manager make, default and convert the kind's objects.
func (k *Kind) Interfaces() admission.ObjectInterfaces {
	interfaces := &admission.RuntimeObjectInterfaces{
		ObjectCreater: scheme, ObjectTyper: scheme, ObjectDefaulter: scheme, ObjectConvertor: scheme, EquivalentResourceMapper: equivalents{k},
	}
	if k.Custom != nil {
		interfaces.ObjectCreater, interfaces.ObjectTyper = unstructuredscheme.NewUnstructuredCreator(), crdserverscheme.NewUnstructuredObjectTyper()
		interfaces.ObjectDefaulter, interfaces.ObjectConvertor = customObjects{k}, customObjects{k}
	}
	return interfaces
}

// equivalents tells a policy's matcher under which names one resource is served.
type equivalents struct{ kind *Kind }

func (e equivalents) EquivalentResourcesFor(schema.GroupVersionResource, string) []schema.GroupVersionResource {
	var resources []schema.GroupVersionResource
	for _, version := range e.kind.Versions() {
		resources = append(resources, version.GroupVersion().WithResource(e.kind.Resource))
	}
	return resources
}

func (e equivalents) KindFor(resource schema.GroupVersionResource, _ string) schema.GroupVersionKind {
	return resource.GroupVersion().WithKind(e.kind.Kind)
}

// customObjects converts as a CRD without a conversion webhook does: only apiVersion changes.
type customObjects struct{ kind *Kind }

func (c customObjects) Default(object runtime.Object) {
	custom := object.(*unstructured.Unstructured)
	if custom.GroupVersionKind() == c.kind.GroupVersionKind {
		c.kind.Custom.Default(custom.Object)
	}
}

func (customObjects) Convert(in, out, _ any) error {
	target := out.(*unstructured.Unstructured)
	version := target.GroupVersionKind()
	target.Object = in.(*unstructured.Unstructured).DeepCopy().Object
	target.SetGroupVersionKind(version)
	return nil
}

func (customObjects) ConvertToVersion(in runtime.Object, to runtime.GroupVersioner) (runtime.Object, error) {
	converted := in.DeepCopyObject()
	if version, ok := to.KindForGroupVersionKinds([]schema.GroupVersionKind{in.GetObjectKind().GroupVersionKind()}); ok {
		converted.GetObjectKind().SetGroupVersionKind(version)
	}
	return converted, nil
}

func (customObjects) ConvertFieldLabel(schema.GroupVersionKind, string, string) (string, string, error) {
	return "", "", errors.ErrUnsupported
}

// merging holds a custom resource's schema as the field manager takes it. It is built on first use.
type merging struct {
	once      sync.Once
	converter managedfields.TypeConverter
	err       error
}

// Each of the server's three parts has its own schema, which takes a while to read.
var (
	coreTypes       = sync.OnceValue(func() managedfields.TypeConverter { return applyconfigurations.NewTypeConverter(scheme) })
	definitionTypes = sync.OnceValue(func() managedfields.TypeConverter { return apiextensionstypes.NewTypeConverter(scheme) })
	aggregatorTypes = sync.OnceValue(func() managedfields.TypeConverter { return aggregatortypes.NewTypeConverter(scheme) })
)

// TypeConverter knows which of the kind's lists are merged by a key.
func (k *Kind) TypeConverter() (managedfields.TypeConverter, error) {
	switch {
	case k.Is("CustomResourceDefinition"):
		return definitionTypes(), nil
	case k.Is("APIService"):
		return aggregatorTypes(), nil
	case k.Custom == nil:
		return coreTypes(), nil
	}
	k.merging.once.Do(func() {
		k.merging.converter, k.merging.err = managedfields.NewTypeConverter(map[string]*spec.Schema{k.Kind: k.openAPISchema()}, true)
	})
	return k.merging.converter, k.merging.err
}

// openAPISchema adds to a CRD's schema what the server does: its kinds, and the lists of every object's metadata.
func (k *Kind) openAPISchema() *spec.Schema {
	root := k.Custom.Schema()
	addObjectFields(root)
	addEmbeddedObjectFields(root)
	var kinds []any
	for _, version := range k.Versions() {
		kinds = append(kinds, map[string]any{"group": version.Group, "version": version.Version, "kind": version.Kind})
	}
	root.AddExtension("x-kubernetes-group-version-kind", kinds)
	return root
}

func addObjectFields(object *spec.Schema) {
	anyMap := func() *spec.Schema {
		s := new(spec.Schema).Typed("object", "")
		s.AddExtension("x-kubernetes-preserve-unknown-fields", true)
		return s
	}
	finalizers := spec.ArrayProperty(spec.StringProperty())
	finalizers.AddExtension("x-kubernetes-list-type", "set")
	owners := spec.ArrayProperty(anyMap().SetProperty("uid", *spec.StringProperty().WithDefault("")))
	owners.AddExtension("x-kubernetes-list-type", "map")
	owners.AddExtension("x-kubernetes-list-map-keys", []any{"uid"})
	object.SetProperty("metadata", *anyMap().SetProperty("finalizers", *finalizers).SetProperty("ownerReferences", *owners))
	object.SetProperty("apiVersion", *spec.StringProperty()).SetProperty("kind", *spec.StringProperty())
}

func addEmbeddedObjectFields(s *spec.Schema) {
	if s == nil {
		return
	}
	for name, property := range s.Properties {
		addEmbeddedObjectFields(&property)
		s.Properties[name] = property
	}
	if s.Items != nil {
		addEmbeddedObjectFields(s.Items.Schema)
	}
	if s.AdditionalProperties != nil {
		addEmbeddedObjectFields(s.AdditionalProperties.Schema)
	}
	if isEmbedded, _ := s.Extensions.GetBool("x-kubernetes-embedded-resource"); isEmbedded {
		addObjectFields(s)
	}
}
