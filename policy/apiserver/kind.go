package apiserver

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/deprecation"
	"k8s.io/apiserver/pkg/registry/rest"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kubernetes/pkg/registry/core/pod"

	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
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
	Subresources map[string]Strategy
	// Custom is nil for a built-in kind.
	Custom Custom
	// Deprecation is the warning that each use of this version gets.
	Deprecation string

	merging merging
}

// Custom is what a CRD says of one version of its resource.
type Custom interface {
	// Decode prunes and defaults an object.
	Decode(manifest.Content) (runtime.Object, decode.Result)
	// Default fills in the defaults alone, as the server does after a merge.
	Default(content map[string]any)
	// Versions lists the served versions.
	Versions() []string
	// Schema is a fresh copy of the version's schema.
	Schema() *spec.Schema
	// IsInStringMap reports whether a path leads to a value of a map of strings.
	IsInStringMap(finding.Path) bool
}

// Webhook judges a request, given what the kind's schema has found. written is the object as its author sent it.
type Webhook func(ctx context.Context, r *Request, written manifest.Content, known []finding.Finding) []finding.Finding

// The subresources that can be judged.
const (
	Status = "status"
	Resize = "resize"
)

func builtIn(apiVersion, kind string, strategy Strategy) *Kind {
	k := &Kind{GroupVersionKind: schema.FromAPIVersionAndKind(apiVersion, kind), Strategy: strategy}
	resource, _ := meta.UnsafeGuessKindToResource(k.GroupVersionKind)
	k.Resource = resource.Resource
	if kind == "Pod" {
		k.Subresources = map[string]Strategy{Status: pod.StatusStrategy, Resize: pod.ResizeStrategy}
	}
	return k
}

// BuiltIns lists the built-in kinds of every supported version. Where a kind has two versions, the preferred one comes first.
func BuiltIns() []*Kind { return builtIns }

// Served lists the built-in kinds that a default cluster of a minor version has.
func Served(minor int) []*Kind {
	var kinds []*Kind
	for _, kind := range builtIns {
		if kind.Since() <= minor {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

type typeName struct{ apiVersion, kind string }

var served = sync.OnceValue(func() map[typeName]*Kind {
	kinds := map[typeName]*Kind{}
	for _, kind := range Served(Minor()) {
		kinds[typeName{kind.APIVersion(), kind.Kind}] = kind
		if object, _ := scheme.New(kind.GroupVersionKind); deprecation.IsDeprecated(object, 1, Minor()) {
			object.GetObjectKind().SetGroupVersionKind(kind.GroupVersionKind)
			kind.Deprecation = deprecation.WarningMessage(object)
		}
	}
	return kinds
})

// Lookup returns the built-in kind that the target serves under this name, or nil.
func Lookup(apiVersion, kind string) *Kind { return served()[typeName{apiVersion, kind}] }

// Lifecycle returns the minor versions that brought and removed a type. Zero is unknown.
func Lifecycle(gvk schema.GroupVersionKind) (introduced, removed int) {
	object, err := clientscheme.Scheme.New(gvk)
	if err != nil {
		object, _ = scheme.New(gvk)
	}
	if dated, ok := object.(interface{ APILifecycleIntroduced() (int, int) }); ok {
		_, introduced = dated.APILifecycleIntroduced()
	}
	if dated, ok := object.(interface{ APILifecycleRemoved() (int, int) }); ok {
		_, removed = dated.APILifecycleRemoved()
	}
	return introduced, removed
}

// IsBuiltInGroup reports whether Kubernetes itself has, or had, the API group.
func IsBuiltInGroup(group string) bool {
	return clientscheme.Scheme.IsGroupRegistered(group) || scheme.IsGroupRegistered(group)
}

// Since is the first minor version whose default cluster serves a built-in kind.
func (k *Kind) Since() int {
	introduced, _ := Lifecycle(k.GroupVersionKind)
	return introduced
}

// APIVersion is the group and version as a manifest has them.
func (k *Kind) APIVersion() string { return k.GroupVersion().String() }

// Namespaced reports whether the kind's objects live in a namespace.
func (k *Kind) Namespaced() bool { return k.Strategy.NamespaceScoped() }

// Is reports whether k is a built-in kind of this name.
func (k *Kind) Is(name string) bool { return k.Custom == nil && k.Kind == name }

// GroupVersionResource is the kind as URLs and admission rules name it.
func (k *Kind) GroupVersionResource() schema.GroupVersionResource {
	return k.GroupVersion().WithResource(k.Resource)
}

// Versions lists the names under which the same resource is served, k's own first.
func (k *Kind) Versions() []schema.GroupVersionKind {
	versions := []schema.GroupVersionKind{k.GroupVersionKind}
	if k.Custom != nil {
		for _, version := range k.Custom.Versions() {
			if version != k.Version {
				versions = append(versions, k.GroupKind().WithVersion(version))
			}
		}
		return versions
	}
	for _, other := range builtIns {
		if other != k && other.Kind == k.Kind {
			versions = append(versions, other.GroupVersionKind)
		}
	}
	return versions
}

func (k *Kind) rule() finding.Rule {
	if k.Custom != nil {
		return finding.CRDSchema
	}
	return finding.APIServer
}
