// Package policy gives Kubernetes' own verdict on manifests, with no cluster. The CLI, the HTTP
// service and the web page all get their answers here.
//
//	checker, err := policy.New(policy.Config{KubernetesVersion: "1.36"})
//	...
//	report, err := checker.Check(ctx, policy.Request{Files: []manifest.Source{manifest.NewSource("web.yaml", data)}})
//
// A bad manifest is a finding in the report. An error means that the check could not be done.
//
// Work that cannot be cancelled, such as CEL and templates from the input, runs in child processes of
// the importing program. Those serve while this package is initialized, and never reach its main.
package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/catalog"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/judge"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/tree"
)

func init() { worker.ServeIfChild() }

// Limits bound the work and memory of one check.
type Limits struct {
	manifest.Limits
	// Objects counts the documents and List items of one input.
	Objects int
	// Findings is how many are listed for one object. The rest are counted.
	Findings int
	// CheckTime is the processor time for one object that has CEL run, RenderTime for one chart, and
	// BuildTime for one Kustomize build. Each limit from here on is its default if it is zero.
	CheckTime, RenderTime, BuildTime time.Duration
	// WorkerMemory is the bytes that the workers may use together for the input's programs.
	WorkerMemory int64
	// RenderedBytes is the size of all that one input's charts and overlays may render.
	RenderedBytes int64
}

// DefaultLimits are above what people bring.
var DefaultLimits = Limits{
	Limits: manifest.DefaultLimits, Objects: 100_000, Findings: 100,
	CheckTime: 3 * time.Second, RenderTime: 5 * time.Second, BuildTime: 2 * time.Minute, WorkerMemory: int64(runtime.GOMAXPROCS(0)) << 30,
	RenderedBytes: 1 << 30,
}

func (l Limits) withDefaults() (Limits, error) {
	l = cmp.Or(l, DefaultLimits)
	l.CheckTime, l.RenderTime = cmp.Or(l.CheckTime, DefaultLimits.CheckTime), cmp.Or(l.RenderTime, DefaultLimits.RenderTime)
	l.BuildTime, l.WorkerMemory = cmp.Or(l.BuildTime, DefaultLimits.BuildTime), cmp.Or(l.WorkerMemory, DefaultLimits.WorkerMemory)
	l.RenderedBytes = cmp.Or(l.RenderedBytes, DefaultLimits.RenderedBytes)
	if min(l.ObjectBytes, l.Values, l.ListItems, l.Depth, l.AliasBytes, l.Objects, l.Findings) < 1 || min(l.CheckTime, l.RenderTime, l.BuildTime) < 0 || min(l.WorkerMemory, l.RenderedBytes) < 0 {
		return l, errors.New("every limit must be above zero")
	}
	return l, nil
}

// Config holds what stays the same for all of a Checker's requests.
type Config struct {
	// KubernetesVersion, such as "1.35" or "v1.35.2", is for requests that name none. The default is the newest.
	// The first version and gates in a process are judged in it, and all others in workers.
	KubernetesVersion string
	FeatureGates      map[string]bool
	// Targets, if set, are the only versions that a request may name.
	Targets []string
	// Limits defaults to DefaultLimits.
	Limits Limits
	// Context and ContextTree hold objects that exist in the cluster. No request can loosen what they demand.
	Context     []manifest.Source
	ContextTree *tree.Tree
	// PodSecurity is enforced in every namespace, whatever a request asks for.
	PodSecurity api.PodSecurityLevel
	// Catalogs are asked, in order, for the schemas that no CRD gives.
	Catalogs []*catalog.Catalog
	// Remote gives the charts, bases and schemas that a tree takes from elsewhere. Without it, they are skipped.
	Remote remote.Getter
}

// Checker judges manifests. It is safe for concurrent use.
type Checker struct {
	config Config
	limits Limits
	// minor is the default target's version, and minors are all that may be asked for.
	minor  int
	minors []int
	// defaultCatalog is nil if nothing remote is at hand.
	defaultCatalog *catalog.Catalog
	pool           *worker.Pool
	// context is the checker's own.
	context *existing
	// parsing bounds the memory of the large documents that are open, across all requests.
	parsing *semaphore.Weighted
}

// New returns a Checker.
func New(config Config) (c *Checker, err error) {
	c = &Checker{config: config, context: &existing{}}
	if c.limits, err = config.Limits.withDefaults(); err != nil {
		return nil, err
	}
	if err := errors.Join(c.chooseTargets(), Options{PodSecurity: config.PodSecurity}.Validate()); err != nil {
		return nil, err
	}
	if _, err := (judge.Target{Minor: c.minor, Gates: config.FeatureGates}).Claim(); err != nil {
		return nil, err
	}
	if config.Remote != nil {
		c.defaultCatalog = catalog.Default(config.Remote)
	}
	c.pool, c.parsing = worker.NewPool(c.limits.WorkerMemory, len(c.minors)-1), semaphore.NewWeighted(int64(c.limits.Values))

	w := c.newWork(context.Background(), Request{})
	if _, err := w.judgeFor(c.minor, config.FeatureGates); err != nil {
		return nil, err
	}
	objects, err := w.readContext(config.Context, config.ContextTree, w.topFolder())
	if err != nil {
		return nil, err
	}
	c.context = newExisting(objects)
	return c, nil
}

func (c *Checker) chooseTargets() (err error) {
	for _, version := range c.config.Targets {
		minor, err := apiserver.ParseVersion(version)
		if err != nil {
			return err
		}
		c.minors = append(c.minors, minor)
	}
	for minor := apiserver.OldestMinor; len(c.config.Targets) == 0 && minor <= apiserver.NewestMinor; minor++ {
		c.minors = append(c.minors, minor)
	}
	c.minor = slices.Max(c.minors)
	if c.config.KubernetesVersion != "" {
		c.minor, err = apiserver.ParseVersion(c.config.KubernetesVersion)
	}
	c.minors = slices.Compact(slices.Sorted(slices.Values(append(c.minors, c.minor))))
	return err
}

// KubernetesVersion is the default target, such as "1.37".
func (c *Checker) KubernetesVersion() string { return versionOf(c.minor) }

// KubernetesVersions are all that a request may name, the oldest first.
func (c *Checker) KubernetesVersions() []string {
	var versions []string
	for _, minor := range c.minors {
		versions = append(versions, versionOf(minor))
	}
	return versions
}

// PodSecurity is the level that the checker enforces in every request.
func (c *Checker) PodSecurity() api.PodSecurityLevel {
	return cmp.Or(c.config.PodSecurity, api.PodSecurityLevelPrivileged)
}

// Limits are those in force.
func (c *Checker) Limits() Limits { return c.limits }

// Workers counts the child processes that are running.
func (c *Checker) Workers() int { return c.pool.Running() }

// InputError says why a request cannot be checked at all.
type InputError struct {
	Message string
	// TooLarge is set when the input is past a limit.
	TooLarge bool
	// Option is the caller's choice that would let the request be checked, if there is one.
	Option finding.Option
}

func (e *InputError) Error() string { return e.Message }

func badInput(format string, args ...any) *InputError {
	return &InputError{Message: fmt.Sprintf(format, args...)}
}

func (e *InputError) withOption(name finding.OptionName, value string) *InputError {
	e.Option = finding.Option{Name: name, Value: value}
	return e
}

// ErrEmpty is the *InputError for files that hold nothing but comments, or nothing at all.
var ErrEmpty error = badInput("the input holds no documents; did the command that makes it fail?").withOption(finding.AllowEmpty, "")
