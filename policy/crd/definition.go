// Package crd judges custom resources by their CustomResourceDefinition, as apiextensions-apiserver does.
package crd

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/crdserverscheme"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Definition is a CRD that is decoded on first use, and compiled one version at a time.
// It is safe for concurrent use.
type Definition struct {
	// Content is the CRD itself, or with IsSchema only its schema.
	Content     manifest.Content
	IsSchema    bool
	Group, Kind string
	Namespaced  bool
	// Versions are those that it serves.
	Versions []string

	load   sync.Once
	loaded *loaded
	err    error
}

type loaded struct {
	*Definition
	spec  *v1.CustomResourceDefinitionSpec
	kinds map[string]func() (*apiserver.Kind, error)
}

// Is reports whether an object is a readable CRD.
func Is(object *manifest.Content) bool {
	return object.Kind == "CustomResourceDefinition" && object.APIVersion == "apiextensions.k8s.io/v1" && object.JSON != nil
}

// Serves reports whether the CRD has the object's group and version.
func (d *Definition) Serves(object *manifest.Content) bool {
	return slices.ContainsFunc(d.Versions, func(version string) bool { return object.APIVersion == d.Group+"/"+version })
}

// New takes a CRD as it was read. It is not validated, which would cost more than using it.
func New(o *manifest.Object) *Definition {
	spec := o.Root.Child("spec")
	d := &Definition{Content: o.Content, Group: spec.Text("group"), Kind: spec.Text("names.kind"), Namespaced: spec.Text("scope") != string(v1.ClusterScoped)}
	for _, version := range spec.Child("versions").All() {
		if version.Scalar("served") == "true" {
			d.Versions = append(d.Versions, version.Text("name"))
		}
	}
	return d
}

func (d *Definition) spec() (*v1.CustomResourceDefinitionSpec, error) {
	if d.IsSchema {
		return d.specFromSchema()
	}
	draft := apiserver.Lookup("apiextensions.k8s.io/v1", "CustomResourceDefinition").Decode(d.Content)
	if !draft.Sound() {
		return nil, errors.New(finding.Sentence(draft.Findings[0].Field, draft.Findings[0].Message))
	}
	return &draft.Object.(*v1.CustomResourceDefinition).Spec, nil
}

func (d *Definition) decode() {
	l := &loaded{Definition: d, kinds: map[string]func() (*apiserver.Kind, error){}}
	if l.spec, d.err = d.spec(); d.err != nil {
		return
	}
	for _, v := range l.spec.Versions {
		if v.Served {
			l.kinds[v.Name] = sync.OnceValues(func() (*apiserver.Kind, error) { return l.compile(v) })
		}
	}
	d.loaded = l
}

// Version returns one version of the custom resource, or a finding if the CRD does not serve it.
// An error means that the CRD itself is broken.
func (d *Definition) Version(name string) (*apiserver.Kind, []finding.Finding, error) {
	d.load.Do(d.decode)
	if d.err != nil {
		return nil, nil, d.err
	}
	if compiled := d.loaded.kinds[name]; compiled != nil {
		kind, err := compiled()
		return kind, nil, err
	}
	f := finding.APIVersion.New("apiVersion", "the CRD does not serve %s as %s/%s", d.Kind, d.Group, name)
	f.Type = field.ErrorTypeInvalid
	if best := d.loaded.bestVersion(); best != "" {
		f.Message += fmt.Sprintf("; use %s/%s", d.Group, best)
		f.Hint = "Change apiVersion and check again: the fields may differ."
	}
	return nil, []finding.Finding{f}, nil
}

// bestVersion is the most stable version that is served and not deprecated, or "".
func (l *loaded) bestVersion() string {
	best := ""
	for _, v := range l.spec.Versions {
		if v.Served && !v.Deprecated && (best == "" || version.CompareKubeAwareVersionStrings(v.Name, best) > 0) {
			best = v.Name
		}
	}
	return best
}

// compile follows getOrCreateServingInfoFor, which the server keeps to itself.
func (l *loaded) compile(v v1.CustomResourceDefinitionVersion) (kind *apiserver.Kind, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("its schema does not compile: %v", problem)
		}
	}()
	var internal apiextensions.CustomResourceDefinitionVersion
	if err := v1.Convert_v1_CustomResourceDefinitionVersion_To_apiextensions_CustomResourceDefinitionVersion(&v, &internal, nil); err != nil {
		return nil, err
	}
	if internal.Schema == nil || internal.Schema.OpenAPIV3Schema == nil {
		return nil, fmt.Errorf("version %s has no schema", v.Name)
	}
	props := internal.Schema.OpenAPIV3Schema
	structural, err := schema.NewStructural(props)
	if err != nil {
		return nil, err
	}
	if errs := schema.ValidateStructural(nil, structural); len(errs) > 0 {
		return nil, fmt.Errorf("its schema is not structural: %w", errs[0])
	}
	structural = structural.DeepCopy()
	if err := defaulting.PruneDefaults(structural); err != nil {
		return nil, err
	}
	whole, err := newValidator(props)
	if err != nil {
		return nil, err
	}
	var subresources apiextensions.CustomResourceSubresources
	if internal.Subresources != nil {
		subresources = *internal.Subresources
	}
	var statusValidator validation.SchemaValidator
	if status, ok := props.Properties["status"]; ok && subresources.Status != nil {
		if statusValidator, _, err = validation.NewSchemaValidator(&status); err != nil {
			return nil, err
		}
	}
	gvk := runtimeschema.GroupVersionKind{Group: l.spec.Group, Version: v.Name, Kind: l.spec.Names.Kind}
	strategy := customresource.NewStrategy(crdserverscheme.NewUnstructuredObjectTyper(), l.spec.Scope == v1.NamespaceScoped, gvk,
		whole, statusValidator, structural, subresources.Status, subresources.Scale, nil)
	kind = &apiserver.Kind{
		GroupVersionKind: gvk, Resource: l.spec.Names.Plural, Strategy: strategy, Deprecation: l.deprecation(v),
		Custom: &resource{structural: structural, versions: l.Versions, keepsUnknown: l.spec.PreserveUnknownFields, embeds: embedsResource(structural)},
	}
	if subresources.Status != nil {
		kind.Subresources = map[string]apiserver.Strategy{apiserver.Status: customresource.NewStatusStrategy(strategy)}
	}
	return kind, nil
}

// deprecation words the warning as defaultDeprecationWarning does.
func (l *loaded) deprecation(v v1.CustomResourceDefinitionVersion) string {
	switch {
	case !v.Deprecated:
		return ""
	case v.DeprecationWarning != nil:
		return *v.DeprecationWarning
	}
	warning := fmt.Sprintf("%s/%s %s is deprecated", l.spec.Group, v.Name, l.spec.Names.Kind)
	if best := l.bestVersion(); best != "" && version.CompareKubeAwareVersionStrings(best, v.Name) > 0 {
		warning += fmt.Sprintf("; use %s/%s %s", l.spec.Group, best, l.spec.Names.Kind)
	}
	return warning
}
