package kinds

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clientscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/apiserver"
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

// notForServer says why a type is not to be judged at all, if it is not.
func notForServer(o *manifest.Content) finding.Skip {
	group := o.Group()
	switch {
	case group == "kustomize.config.k8s.io":
		return finding.NotManifest.Because("a kustomization, which is checked by what it builds").WithOption(finding.Folder, "")
	case slices.Contains(toolGroups, group), strings.HasSuffix(group, ".config.k8s.io"), o.APIVersion == "builtin",
		o.APIVersion == "v1" && o.Kind == "Config", isForeignSettings(o):
		return finding.NotManifest.Because("a tool's settings, which never go to a server")
	case slices.Contains(reviews, o.Kind) && strings.HasSuffix(o.APIVersion, "/v1") &&
		clientscheme.Scheme.Recognizes(schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)):
		return finding.Unsupported.Because("a review, which only a live cluster can answer")
	}
	return finding.Skip{}
}

// isForeignSettings holds for a nameless document in a format of its own that borrows the two keys, as Talos' does.
func isForeignSettings(o *manifest.Content) bool {
	return o.Group() == "" && o.APIVersion != "v1" && o.Name == "" && o.GenerateName == "" && ByName("", o.Kind) == nil
}

// unserved explains a type that the target does not serve, unless a CRD could define it.
func unserved(o *manifest.Content) (f finding.Finding, isFault bool) {
	gv, err := schema.ParseGroupVersion(o.APIVersion)
	builtInGroup := err == nil && apiserver.IsBuiltInGroup(gv.Group)
	replacement := ByName(gv.Group, o.Kind)
	wellFormed := err == nil && strings.Contains(gv.Group, ".") &&
		len(validation.IsDNS1123Subdomain(gv.Group)) == 0 && len(validation.IsDNS1035Label(gv.Version)) == 0
	if wellFormed && !builtInGroup && !isSlipFor(gv.Group, replacement) {
		return f, false
	}
	known := clientscheme.Scheme.Recognizes(gv.WithKind(o.Kind))
	switch {
	case o.Kind == "PodSecurityPolicy":
		f = finding.APIVersion.New("apiVersion", "PodSecurityPolicy was removed in Kubernetes 1.25").
			WithHint("Use Pod Security Admission: label the Namespace with pod-security.kubernetes.io/enforce.")
	case replacement != nil:
		f = wrongVersion(o, gv, replacement)
	case !builtInGroup:
		f = finding.UnknownKind.New("apiVersion", "no cluster can serve %q: it is not built in, and a CRD's group is a domain with a dot", o.APIVersion)
		f.Hint = suggest.DidYouMean(o.APIVersion, servedNames((*apiserver.Kind).APIVersion))
	case known && strings.ContainsAny(gv.Version, "ab"):
		f = finding.APIVersion.New("apiVersion", "a default Kubernetes %s does not serve %s %s, or any other version of it", apiserver.Version(), o.APIVersion, o.Kind).
			WithHint("Your cluster may turn this API on.").WithOption(finding.IgnoreKind, o.Kind)
	case known:
		f = finding.UnknownKind.New("kind", "%s %s cannot be created from a manifest", o.APIVersion, o.Kind)
	default:
		names := servedNames(func(k *apiserver.Kind) string { return k.Kind })
		f = finding.UnknownKind.New("kind", "%s has no kind %q", o.APIVersion, o.Kind)
		f.Hint = suggest.DidYouMean(o.Kind, names)
		if closest := suggest.Closest(o.Kind, names); strings.EqualFold(closest, o.Kind) {
			f.Fix.Value = closest
		}
	}
	f.Type = field.ErrorTypeInvalid
	return f, true
}

// isSlipFor holds for "rbac.authorization.k8s.ip", "rbac.k8s.io" or "rbac.authorization.io" on a Role.
// It does not for "networking.gke.io" or "x-k8s.io" groups, whose CRDs may reuse a built-in kind's name.
func isSlipFor(group string, kind *apiserver.Kind) bool {
	if kind == nil || strings.HasSuffix(group, "x-k8s.io") {
		return false
	}
	ownWords := append(strings.Split(cmp.Or(kind.Group, "core"), "."), "k8s", "kubernetes", "io")
	isForeign := func(word string) bool { return !slices.Contains(ownWords, word) }
	return !slices.ContainsFunc(strings.Split(group, "."), isForeign) ||
		strings.Contains(group, "k8") && suggest.Closest(group, []string{kind.Group}) != ""
}

// ByName returns the built-in kind of that name, from the given group if it has one, or nil.
func ByName(group, name string) *apiserver.Kind {
	var found *apiserver.Kind
	for _, kind := range apiserver.BuiltIns() {
		if kind.Kind == name && (found == nil || kind.Group == group && found.Group != group) {
			found = kind
		}
	}
	return found
}

func wrongVersion(o *manifest.Content, gv schema.GroupVersion, replacement *apiserver.Kind) finding.Finding {
	use, target := replacement.APIVersion(), apiserver.Version()
	if since := replacement.Since(); since > apiserver.Minor() {
		return finding.APIVersion.New("apiVersion", "a default Kubernetes %s does not serve %s: %s needs Kubernetes 1.%d", target, o.Kind, use, since).
			WithOption(finding.KubernetesVersion, fmt.Sprint("1.", since))
	}
	cause := fmt.Sprintf("a default Kubernetes %s does not serve %s as %s", target, o.Kind, o.APIVersion)
	if _, removed := apiserver.Lifecycle(gv.WithKind(o.Kind)); removed > 0 && removed <= apiserver.Minor() {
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
func sameSchema(o *manifest.Content) bool {
	switch o.APIVersion {
	case "apps/v1beta2", "autoscaling/v2beta2", "batch/v1beta1", "apiregistration.k8s.io/v1beta1", "coordination.k8s.io/v1beta1",
		"node.k8s.io/v1beta1", "rbac.authorization.k8s.io/v1beta1", "scheduling.k8s.io/v1beta1", "storage.k8s.io/v1beta1":
		return true
	case "policy/v1beta1":
		// An empty selector went from meaning no pods to meaning all.
		selector := manifest.ParseValue(o.JSON, manifest.DefaultLimits).Root.At("spec.selector")
		return selector.Child("matchLabels").Len()+selector.Child("matchExpressions").Len() > 0
	case "extensions/v1beta1", "networking.k8s.io/v1beta1":
		return slices.Contains([]string{"NetworkPolicy", "IngressClass", "IPAddress", "ServiceCIDR"}, o.Kind)
	}
	return false
}

// servedNames lists one name of each kind that the target serves.
func servedNames(name func(*apiserver.Kind) string) []string {
	var names []string
	for _, kind := range apiserver.Served(apiserver.Minor()) {
		names = append(names, name(kind))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
