// Package policy gives Kubernetes' own verdict on manifests, with no cluster. The CLI, the HTTP
// service and the web page all get their answers here.
//
//	checker, err := policy.New(policy.Config{KubernetesVersion: "1.36"})
//	...
//	report, err := checker.Check(ctx, policy.Request{Files: []manifest.Source{manifest.NewSource("web.yaml", data)}})
//
// A bad manifest is a finding in the report. An error means that the check could not be done.
package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/semaphore"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/bundle"
	"github.com/kubevet/kubevet/policy/cluster"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/vpa"
)

// Limits bound the work and memory of one check.
type Limits struct {
	manifest.Limits
	// Objects counts the documents and List items of one input.
	Objects int
	// Findings is how many are listed for one object. The rest are counted.
	Findings int
}

// DefaultLimits are above what people bring.
var DefaultLimits = Limits{Limits: manifest.DefaultLimits, Objects: 100_000, Findings: 100}

// Config holds what stays the same for all of a Checker's requests.
type Config struct {
	// KubernetesVersion, such as "1.35" or "v1.35.2", and FeatureGates can be chosen once in a process.
	// The default is the newest version.
	KubernetesVersion string
	FeatureGates      map[string]bool
	// Limits defaults to DefaultLimits.
	Limits Limits
	// Context holds objects that exist in the cluster. No request can loosen what they demand.
	Context []manifest.Source
	// PodSecurity is enforced in every namespace, whatever a request asks for.
	PodSecurity api.PodSecurityLevel
}

// Checker judges manifests. It is safe for concurrent use.
type Checker struct {
	limits      Limits
	podSecurity api.PodSecurityLevel
	cluster     *cluster.Cluster
	index       *bundle.Index
	// parsing bounds the memory of the large documents that are open, across all requests.
	parsing *semaphore.Weighted
}

// New returns a Checker.
func New(config Config) (*Checker, error) {
	minor, err := apiserver.ParseVersion(config.KubernetesVersion)
	if err != nil {
		return nil, err
	}
	gates, err := vpa.TakeGates(config.FeatureGates)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(apiserver.Configure(minor, gates), Options{PodSecurity: config.PodSecurity}.Validate()); err != nil {
		return nil, err
	}
	c := &Checker{limits: cmp.Or(config.Limits, DefaultLimits), podSecurity: config.PodSecurity, cluster: &cluster.Cluster{}}
	if l := c.limits; min(l.ObjectBytes, l.Values, l.ListItems, l.Depth, l.AliasBytes, l.Objects, l.Findings) < 1 {
		return nil, errors.New("every limit must be above zero")
	}
	c.parsing = semaphore.NewWeighted(int64(c.limits.Values))
	members, objects, err := c.readContext(context.Background(), config.Context, defaultNamespace)
	if err != nil {
		return nil, err
	}
	c.cluster, c.index = c.cluster.With(members), c.index.With(objects)
	return c, nil
}

// KubernetesVersion is the target, such as "1.37".
func (*Checker) KubernetesVersion() string { return apiserver.Version() }

// Limits are those in force.
func (c *Checker) Limits() Limits { return c.limits }

// Targets reports whether a version, such as "v1.37.2", is the checker's.
func (*Checker) Targets(version string) bool {
	minor, err := apiserver.ParseVersion(version)
	return err == nil && minor == apiserver.Minor()
}

// InputError says why a request cannot be checked at all.
type InputError struct {
	Message string
	// TooLarge is set when the input is past a limit.
	TooLarge bool
}

func (e *InputError) Error() string { return e.Message }

func badInput(format string, args ...any) error {
	return &InputError{Message: fmt.Sprintf(format, args...)}
}
