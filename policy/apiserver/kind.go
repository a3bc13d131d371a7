package apiserver

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/registry/core/pod"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
)

// Strategy is a kind's rules, as the API server's registry holds them.
type Strategy interface {
	rest.RESTCreateStrategy
	rest.RESTUpdateStrategy
}

// Kind is one version of something that can be created: a built-in kind, or a custom resource.
type Kind struct {
	schema.GroupVersionKind
	Resource     string
	Strategy     Strategy
	Subresources map[api.Subresource]Strategy
	// Custom decodes and defaults a custom resource. It is nil for a built-in kind.
	Custom func(decode.Input) (runtime.Object, decode.Result)
	// Deprecation is the warning that each use of this version gets.
	Deprecation string
}

func builtIn(apiVersion, kind string, strategy Strategy) *Kind {
	k := &Kind{GroupVersionKind: schema.FromAPIVersionAndKind(apiVersion, kind), Strategy: strategy}
	resource, _ := meta.UnsafeGuessKindToResource(k.GroupVersionKind)
	k.Resource = resource.Resource
	if kind == "Pod" {
		k.Subresources = map[api.Subresource]Strategy{api.SubresourceStatus: pod.StatusStrategy, api.SubresourceResize: pod.ResizeStrategy}
	}
	return k
}

// Namespaced reports whether the kind's objects live in a namespace.
func (k *Kind) Namespaced() bool { return k.Strategy.NamespaceScoped() }

// GroupVersionResource is the kind as URLs and admission rules name it.
func (k *Kind) GroupVersionResource() schema.GroupVersionResource {
	return k.GroupVersion().WithResource(k.Resource)
}

// Versions lists the built-in kinds that are stored as the same resource, k among them.
func (k *Kind) Versions() []*Kind {
	versions := []*Kind{k}
	for _, other := range builtIns {
		if other != k && k.Custom == nil && other.Kind == k.Kind {
			versions = append(versions, other)
		}
	}
	return versions
}

func (k *Kind) rule() *finding.Rule {
	if k.Custom != nil {
		return finding.CRDSchema
	}
	return finding.APIServer
}

// convert is cheap: the result shares memory with its input where the layouts allow.
func (k *Kind) convert(object runtime.Object, version string) (runtime.Object, error) {
	if k.Custom != nil {
		return object, nil
	}
	return scheme.UnsafeConvertToVersion(object, schema.GroupVersion{Group: k.Group, Version: version})
}

// requestContext holds what the server's filters would have put there. Declarative validation needs it.
func (k *Kind) requestContext(ctx context.Context, verb, namespace, subresource string) context.Context {
	return request.WithRequestInfo(request.WithNamespace(ctx, namespace), &request.RequestInfo{
		IsResourceRequest: true, Verb: verb, Namespace: namespace,
		APIGroup: k.Group, APIVersion: k.Version, Resource: k.Resource, Subresource: subresource,
	})
}
