// Package crd judges custom resources by their CustomResourceDefinition, as apiextensions-apiserver does.
package crd

import (
	"errors"
	"fmt"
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

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
)

// Definition is a CRD that is decoded on first use, and compiled one version at a time.
// It is safe for concurrent use.
type Definition struct {
	load func() (*loaded, error)
}

type loaded struct {
	spec  *v1.CustomResourceDefinitionSpec
	kinds map[string]func() (*apiserver.Kind, error)
}

// New takes a CRD as JSON.
func New(in decode.Input) *Definition {
	return &Definition{sync.OnceValues(func() (*loaded, error) {
		draft := apiserver.Lookup("apiextensions.k8s.io/v1", "CustomResourceDefinition").Decode(in)
		if !draft.Sound() {
			return nil, errors.New(draft.Findings[0].Field + ": " + draft.Findings[0].Message)
		}
		definition := draft.Object.(*v1.CustomResourceDefinition)
		if refusal := Refuse(definition); refusal != nil {
			return nil, errors.New(refusal[0].Message)
		}
		l := &loaded{&definition.Spec, map[string]func() (*apiserver.Kind, error){}}
		for _, v := range l.spec.Versions {
			if v.Served {
				l.kinds[v.Name] = sync.OnceValues(func() (*apiserver.Kind, error) { return l.compile(v) })
			}
		}
		return l, nil
	})}
}

// Kind returns one version of the custom resource, or a finding if the CRD does not serve it.
// An error means that the CRD itself is broken.
func (d *Definition) Kind(name string) (*apiserver.Kind, []finding.Finding, error) {
	l, err := d.load()
	if err != nil {
		return nil, nil, err
	}
	if compiled := l.kinds[name]; compiled != nil {
		kind, err := compiled()
		return kind, nil, err
	}
	f := finding.APIVersion.New("apiVersion", "the CRD does not serve %s as %s/%s", l.spec.Names.Kind, l.spec.Group, name)
	f.Type = field.ErrorTypeInvalid
	if best := l.bestVersion(); best != "" {
		f.Message += fmt.Sprintf("; use %s/%s", l.spec.Group, best)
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
	validator, _, err := validation.NewSchemaValidator(props)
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
		validator, statusValidator, structural, subresources.Status, subresources.Scale, nil)
	kind = &apiserver.Kind{
		GroupVersionKind: gvk, Resource: l.spec.Names.Plural, Strategy: strategy, Deprecation: l.deprecation(v),
		Custom: newDecoder(structural, v.Schema.OpenAPIV3Schema, l.spec.PreserveUnknownFields).decode,
	}
	if subresources.Status != nil {
		kind.Subresources = map[api.Subresource]apiserver.Strategy{api.SubresourceStatus: customresource.NewStatusStrategy(strategy)}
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
