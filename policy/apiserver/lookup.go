package apiserver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/deprecation"
	clientscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// reviews are questions put to a live cluster. They have no strategy, and nothing is stored.
var reviews = []string{
	"TokenReview", "SelfSubjectReview",
	"SubjectAccessReview", "SelfSubjectAccessReview", "LocalSubjectAccessReview", "SelfSubjectRulesReview",
}

// toolGroups look like API groups, but only tools read their files.
var toolGroups = []string{
	"kubeadm.k8s.io", "kind.x-k8s.io", "audit.k8s.io", "apiserver.k8s.io", "config.kubernetes.io", "kpt.dev",
	"skaffold", "builtin", "kubeproxy", "componentconfig", "eksctl.io", "k3d.io",
}

// served holds the built-in kinds that the target has.
var served = sync.OnceValue(func() map[[2]string]*Kind {
	kinds := map[[2]string]*Kind{}
	for _, kind := range builtIns {
		if introduced, _ := lifecycle(kind.GroupVersionKind); introduced <= Minor() {
			kinds[[2]string{kind.GroupVersion().String(), kind.Kind}] = kind
			if object, _ := scheme.New(kind.GroupVersionKind); deprecation.IsDeprecated(object, 1, Minor()) {
				object.GetObjectKind().SetGroupVersionKind(kind.GroupVersionKind)
				kind.Deprecation = deprecation.WarningMessage(object)
			}
		}
	}
	return kinds
})

// Lookup returns the built-in kind that the target serves under this name, or nil.
func Lookup(apiVersion, kind string) *Kind { return served()[[2]string{apiVersion, kind}] }

// lifecycle returns the minor versions that brought and removed a type. Zero is unknown.
func lifecycle(gvk schema.GroupVersionKind) (introduced, removed int) {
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

// NotForServer says why a type that Lookup does not know is not to be judged at all, or is "".
func NotForServer(o *manifest.Object) string {
	group := schema.FromAPIVersionAndKind(o.APIVersion, o.Kind).Group
	switch {
	case group == "kustomize.config.k8s.io":
		return "Kustomize's own settings; check what it builds: kubectl kustomize DIR | kubevet validate -"
	case slices.Contains(toolGroups, group), strings.HasSuffix(group, ".config.k8s.io"), o.APIVersion == "builtin",
		o.APIVersion == "v1" && o.Kind == "Config":
		return "a tool's settings, which never go to a server"
	case slices.Contains(reviews, o.Kind) && clientscheme.Scheme.Recognizes(schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)) &&
		strings.HasSuffix(o.APIVersion, "/v1"):
		return "a review, which only a live cluster can answer"
	}
	return ""
}

// Unserved explains a type that Lookup does not know. It returns nil if a CRD could define it.
func Unserved(o *manifest.Object) []finding.Finding {
	gv, err := schema.ParseGroupVersion(o.APIVersion)
	builtInGroup := err == nil && (clientscheme.Scheme.IsGroupRegistered(gv.Group) || scheme.IsGroupRegistered(gv.Group))
	replacement := replacementFor(gv.Group, o.Kind)
	if err == nil && !builtInGroup && strings.Contains(gv.Group, ".") && len(validation.IsDNS1123Subdomain(gv.Group)) == 0 &&
		len(validation.IsDNS1035Label(gv.Version)) == 0 && !isSlipFor(gv.Group, replacement) {
		return nil
	}
	var f finding.Finding
	switch {
	case o.Kind == "PodSecurityPolicy":
		f = finding.APIVersion.New("apiVersion", "PodSecurityPolicy was removed in Kubernetes 1.25").
			WithHint("Use Pod Security Admission: label the Namespace with pod-security.kubernetes.io/enforce.")
	case replacement != nil:
		f = wrongVersion(o, gv, replacement)
	case !builtInGroup:
		f = finding.UnknownKind.New("apiVersion", "no cluster can serve %q: it is not built in, and a CRD's group is a domain with a dot", o.APIVersion)
		f.Hint = finding.DidYouMean(o.APIVersion, servedNames(0))
	case clientscheme.Scheme.Recognizes(gv.WithKind(o.Kind)) && strings.ContainsAny(gv.Version, "ab"):
		f = finding.APIVersion.New("apiVersion", "a default Kubernetes %s does not serve %s %s, or any other version of it", Version(), o.APIVersion, o.Kind).
			WithHint("If your cluster turns this API on, pass --ignore-kind %s.", o.Kind)
	case clientscheme.Scheme.Recognizes(gv.WithKind(o.Kind)):
		f = finding.UnknownKind.New("kind", "%s %s cannot be created from a manifest", o.APIVersion, o.Kind)
	default:
		f = finding.UnknownKind.New("kind", "%s has no kind %q", o.APIVersion, o.Kind)
		if f.Hint = finding.DidYouMean(o.Kind, servedNames(1)); strings.EqualFold(finding.Closest(o.Kind, servedNames(1)), o.Kind) {
			f.Fix.Value = finding.Closest(o.Kind, servedNames(1))
		}
	}
	f.Type = field.ErrorTypeInvalid
	return []finding.Finding{f}
}

// isSlipFor holds for "rbac.authorization.k8s.ip" or "rbac.k8s.io" on a Role. It does not for
// "networking.gke.io" or "x-k8s.io" groups, whose CRDs may reuse a built-in kind's name.
func isSlipFor(group string, kind *Kind) bool {
	if kind == nil || strings.HasSuffix(group, "x-k8s.io") {
		return false
	}
	first, _, _ := strings.Cut(cmp.Or(kind.Group, "core"), ".")
	return group == first+".k8s.io" || strings.Contains(group, "k8") && finding.Closest(group, []string{kind.Group}) != ""
}

// replacementFor returns the built-in kind of that name, from the given group if it has one.
func replacementFor(group, name string) *Kind {
	var found *Kind
	for _, kind := range builtIns {
		if kind.Kind == name && (found == nil || kind.Group == group && found.Group != group) {
			found = kind
		}
	}
	return found
}

func wrongVersion(o *manifest.Object, gv schema.GroupVersion, replacement *Kind) finding.Finding {
	use := replacement.GroupVersion().String()
	if introduced, _ := lifecycle(replacement.GroupVersionKind); introduced > Minor() {
		return finding.APIVersion.New("apiVersion", "a default Kubernetes %s does not serve %s: %s needs Kubernetes 1.%d", Version(), o.Kind, use, introduced).
			WithHint("Pass --kubernetes-version 1.%d if your cluster is that new.", introduced)
	}
	cause := fmt.Sprintf("a default Kubernetes %s does not serve %s as %s", Version(), o.Kind, o.APIVersion)
	if _, removed := lifecycle(gv.WithKind(o.Kind)); removed > 0 && removed <= Minor() {
		cause = fmt.Sprintf("%s %s was removed in Kubernetes 1.%d", o.APIVersion, o.Kind, removed)
	}
	f := finding.APIVersion.New("apiVersion", "%s; use %s", cause, use)
	if !sameSchema(o) && !strings.EqualFold(o.APIVersion, use) {
		return f.WithHint("Change apiVersion to %s and check again: fields and defaults may differ.", use)
	}
	f.Fix.Value = use
	return f.WithHint("Change apiVersion to %s. The fields are the same.", use)
}

// sameSchema reports whether the object means the same in its kind's stable version.
func sameSchema(o *manifest.Object) bool {
	switch o.APIVersion {
	case "apps/v1beta2", "autoscaling/v2beta2", "batch/v1beta1", "apiregistration.k8s.io/v1beta1", "coordination.k8s.io/v1beta1",
		"node.k8s.io/v1beta1", "rbac.authorization.k8s.io/v1beta1", "scheduling.k8s.io/v1beta1", "storage.k8s.io/v1beta1":
		return true
	case "policy/v1beta1":
		// An empty selector went from meaning no pods to meaning all.
		return len(o.Names("spec", "selector", "matchLabels"))+len(o.Names("spec", "selector", "matchExpressions")) > 0
	case "extensions/v1beta1", "networking.k8s.io/v1beta1":
		return slices.Contains([]string{"NetworkPolicy", "IngressClass", "IPAddress", "ServiceCIDR"}, o.Kind)
	}
	return false
}

// servedNames lists the API versions (part 0) or the kinds (part 1) that the target serves.
func servedNames(part int) []string {
	var names []string
	for name := range served() {
		names = append(names, name[part])
	}
	slices.Sort(names)
	return slices.Compact(names)
}
