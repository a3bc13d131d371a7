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
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

const defaultNamespace = "default"

// Job is the question that a request asks.
type Job int

// The jobs. All but Validate take an object with no apiVersion and kind as their own kind.
const (
	// Validate judges every object.
	Validate Job = iota
	// ValidatePods judges Pods and workloads, and skips the rest.
	ValidatePods
	// ValidateVPAs judges VerticalPodAutoscalers. The rest serve as their context.
	ValidateVPAs
	// ValidateLogOptions judges PodLogOptions.
	ValidateLogOptions
	// ExplainQoS gives the QoS class of Pods and workloads.
	ExplainQoS
)

// Request is one input, and what to do with it.
type Request struct {
	Job   Job
	Files []manifest.Source
	// Context holds objects that exist in the cluster. They are not reported on.
	Context []manifest.Source
	// Previous holds objects as they were. An object that has a match here is judged as an update.
	Previous []manifest.Source
	Options
	// Progress, if set, is called now and then with the number of documents that are done.
	Progress func(done, total int)
}

// Options are described with the parameters of the same names in openapi.yaml. Zero values are the defaults.
type Options struct {
	Namespace   string
	PodSecurity api.PodSecurityLevel
	FailOn      []api.FailOn
	AllowEmpty  bool
	IgnoreRules []string
	IgnoreKinds []string
	IgnorePaths []string
	Subresource api.Subresource
	Require     api.QoSClass
	NodeMemory  string
}

// Validate returns an *InputError for a misspelt or malformed option.
func (o Options) Validate() error {
	var errs []error
	refuse := func(format string, args ...any) { errs = append(errs, badInput(format, args...)) }
	if o.Namespace != "" && len(validation.IsDNS1123Label(o.Namespace)) > 0 {
		refuse("the namespace %q is not a valid name", o.Namespace)
	}
	if o.PodSecurity != "" && !o.PodSecurity.Valid() {
		refuse("the Pod Security level %q is unknown: choose privileged, baseline or restricted", o.PodSecurity)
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
		if finding.Lookup(id) == nil {
			refuse("there is no rule %q. %s", id, cmp.Or(finding.DidYouMean(id, finding.IDs()), "kubevet rules lists them."))
		}
	}
	for _, glob := range o.IgnorePaths {
		if !doublestar.ValidatePattern(glob) {
			refuse("the pattern %q is malformed", glob)
		}
	}
	return errors.Join(errs...)
}

func (o Options) nodeMemory() int64 {
	if manifest.IsHugeNumber(o.NodeMemory) {
		return 0
	}
	amount, _ := resource.ParseQuantity(o.NodeMemory) // what does not parse is zero
	return amount.Value()
}

func (o Options) ignoresKind(object *manifest.Object) bool {
	return slices.ContainsFunc(o.IgnoreKinds, func(kind string) bool {
		return object.Kind != "" && (kind == object.Kind || kind == object.APIVersion+"/"+object.Kind)
	})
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
