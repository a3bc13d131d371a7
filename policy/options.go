package policy

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

const defaultNamespace = "default"

// Options are described with the parameters of the same names in openapi.yaml. Zero values are the defaults.
type Options struct {
	KubernetesVersion string
	Namespace         string
	PodSecurity       api.PodSecurityLevel
	Apply             api.ApplyWay
	FailOn            []api.FailOn
	AllowEmpty        bool
	OnlyNew           bool
	Exclude           []string
	IgnoreRules       []string
	IgnoreKinds       []string
	IgnorePaths       []string
	Subresource       api.Subresource
	Require           api.QoSClass
	NodeMemory        string
	Rendered          bool
}

// Validate returns an *InputError for a misspelt or malformed option.
func (o Options) Validate() error {
	var errs []error
	refuse := func(format string, args ...any) { errs = append(errs, badInput(format, args...)) }
	if _, err := parseVersions(o.KubernetesVersion); err != nil {
		errs = append(errs, err)
	}
	if o.Namespace != "" && len(validation.IsDNS1123Label(o.Namespace)) > 0 {
		refuse("the namespace %q is not a valid name", o.Namespace)
	}
	if o.PodSecurity != "" && !o.PodSecurity.Valid() {
		refuse("the Pod Security level %q is unknown: choose privileged, baseline or restricted", o.PodSecurity)
	}
	if o.Apply != "" && !o.Apply.Valid() {
		refuse("the way to apply %q is unknown: choose any, create, client or server", o.Apply)
	}
	if o.Subresource != "" && !o.Subresource.Valid() {
		refuse("the subresource %q is unknown: choose none, status or resize", o.Subresource)
	}
	if o.Require != "" && !o.Require.Valid() {
		refuse("the QoS class %q is unknown: choose Guaranteed, Burstable or BestEffort", o.Require)
	}
	if o.NodeMemory != "" && o.nodeMemory() < 1<<20 {
		refuse("the node memory %q is not an amount such as 16Gi", o.NodeMemory)
	}
	for _, level := range o.FailOn {
		if !level.Valid() {
			refuse("cannot fail on %q: choose error, warning or skipped", level)
		}
	}
	for _, id := range o.IgnoreRules {
		if finding.Rule(id).Describe().Rule == "" {
			refuse("there is no rule %q. %s", id, cmp.Or(suggest.DidYouMean(id, finding.IDs()), "The manual lists them."))
		}
	}
	for _, glob := range slices.Concat(o.IgnorePaths, o.Exclude) {
		if !doublestar.ValidatePattern(glob) {
			refuse("the pattern %q is malformed", glob)
		}
	}
	return errors.Join(errs...)
}

func (o Options) nodeMemory() int64 {
	if o.NodeMemory == "" || manifest.IsHugeNumber(o.NodeMemory) {
		return 0
	}
	amount, _ := resource.ParseQuantity(o.NodeMemory) // what does not parse is zero
	return amount.Value()
}

func isKind(object *manifest.Content, name string) bool {
	return object.Kind != "" && (name == object.Kind || name == object.APIVersion+"/"+object.Kind)
}

// misspeltKind returns the built-in kind that a name is a slip for, or "". Any other name may be a custom resource's.
func misspeltKind(name string) string {
	var known []string
	for _, kind := range apiserver.BuiltIns() {
		known = append(known, kind.Kind)
	}
	name = path.Base(name)
	if meant := suggest.Closest(name, known); meant != name && suggest.IsSlip(name, meant) {
		return meant
	}
	return ""
}

// MatchesPath reports whether a glob matches a file, or a folder that it is in. As in .gitignore,
// a glob with no slash matches at any depth.
func MatchesPath(globs []string, name string) bool {
	return name != "" && slices.ContainsFunc(globs, func(glob string) bool {
		if glob = path.Clean(glob); !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		name := path.Clean(filepath.ToSlash(name))
		return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
	})
}
