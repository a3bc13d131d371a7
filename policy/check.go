package policy

import (
	"context"
	"fmt"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/cluster"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/judge"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// Check judges a request's input. It returns an *InputError if that cannot be checked at all,
// and the context's error if that ends first.
func (c *Checker) Check(ctx context.Context, request Request) (*api.Report, error) {
	w := c.newWork(ctx, request)
	if err := w.validate(); err != nil {
		return nil, err
	}
	current, previous, err := w.findInputs()
	if err != nil {
		return nil, err
	}
	minors, err := w.targetsOf(current.top)
	if err != nil {
		return nil, err
	}
	reports := make([]*api.Report, len(minors))
	for i, minor := range minors {
		if reports[i], err = w.checkOn(minor, current, previous); err != nil {
			return nil, err
		}
	}
	return mergeVersions(reports), nil
}

// checkOn is the path of an input through one Kubernetes version. previous may be nil.
func (w *work) checkOn(minor int, current, previous *input) (*api.Report, error) {
	if w.OnlyNew {
		if report, err := w.checkChangedUnits(minor, current, previous); report != nil || err != nil {
			return report, err
		}
	}
	now, err := w.render(current, minor, nil)
	if err != nil {
		return nil, err
	}
	before, err := w.render(previous, minor, nil)
	if err != nil {
		return nil, err
	}
	return w.checkRendered(now, before, noAssumption)
}

// checkRendered takes the rendered units through the stages.
func (w *work) checkRendered(now, before *rendering, assumed assumption) (*api.Report, error) {
	r := &run{work: w, rendering: now, assumed: assumed}
	if before != nil {
		r.previous = &run{work: w, rendering: before, assumed: assumed, isBase: true}
	}
	err := inSequence(
		r.listUnits,        // units.go: rendered units and loose files, in the order of the walk
		r.findClusters,     // clusters.go: the CRDs, Namespaces, quotas and policies that apply to each
		r.pairWithPrevious, // previous.go: which objects are updates
		r.judgeBase,        // onlynew.go: the findings that are old
		r.judgeAll,         // judging.go: decode, apply, admit, controllers; then trace each finding to its line
		r.lintAll,          // linting.go: the warnings between objects
	)
	if err != nil {
		return nil, err
	}
	return r.report()
}

func inSequence(stages ...func() error) error {
	for _, stage := range stages {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

// work is what lasts for one request, across its Kubernetes versions.
type work struct {
	*Checker
	Request
	ctx     context.Context
	session *render.Session

	// unused, unless it is nil, gets the files that a walk finds, each with whether no rendering has a use for it.
	unused map[*tree.File]bool

	judges parallel.Memo[string, *judge.Judge]
	// Equal documents are read once, and equal requests judged once.
	subjects  parallel.Memo[worker.Key, []*subject]
	inquiries parallel.Memo[inquiryKey, *inquiry]
}

// run is one side of a request, on one Kubernetes version.
type run struct {
	*work
	*rendering
	assumed assumption
	// previous is nil if all objects are new. isBase is set on that side, which is not reported on.
	previous *run
	isBase   bool

	units     []*unit
	documents []*document
	layout    *cluster.Layout
	// isSurveyed is set once every document has been read, and the layout is settled.
	isSurveyed  bool
	definitions definitions
	governing   *governing
	// removed are the previous objects that the change deletes.
	removed []*object
}

func (c *Checker) newWork(ctx context.Context, request Request) *work {
	if request.Subresource == api.SubresourceNone {
		request.Subresource = ""
	}
	session := &render.Session{
		Limits: c.limits.Limits, Pool: c.pool, ChartTime: c.limits.RenderTime, BuildTime: c.limits.BuildTime,
		MostBytes: c.limits.RenderedBytes, Remote: c.config.Remote, HasPrevious: request.hasPrevious(),
	}
	return &work{Checker: c, Request: request, ctx: ctx, session: session}
}

func (w *work) validate() error {
	switch {
	case w.Subresource != "" && !w.hasPrevious():
		return badInput("a subresource can only be updated, so it needs the previous objects").withOption(finding.Previous, "")
	case w.OnlyNew && !w.hasPrevious():
		return badInput("only a comparison with the previous objects can tell which findings are new").withOption(finding.Previous, "")
	}
	return w.Validate()
}

// judgeFor returns the judge of a target, once it is known that the target's gates exist.
func (w *work) judgeFor(minor int, gates map[string]bool) (*judge.Judge, error) {
	target := judge.Target{Minor: minor, Gates: gates}
	return w.judges.Get(target.String(), func() (*judge.Judge, error) {
		isOwn, err := target.Claim()
		if err != nil {
			return nil, err
		}
		j := &judge.Judge{Target: target, IsOwn: isOwn, Pool: w.pool, Time: w.limits.CheckTime}
		if err := j.Verify(w.ctx); err != nil && w.ctx.Err() == nil {
			return nil, badInput("%v", err)
		}
		return j, w.ctx.Err()
	})
}

// advice is the caller's sentence on an option, or "".
func (w *work) advice(option finding.Option) string {
	if option.Name == "" || w.Wording == nil {
		return ""
	}
	return w.Wording(option)
}

func (w *work) tooManyObjects() error {
	err := badInput("the input has more than %d objects", w.limits.Objects).withOption(finding.RaiseLimit, "max-objects")
	err.TooLarge = true
	return err
}

func versionOf(minor int) string { return fmt.Sprint("1.", minor) }

// isBuiltInHere reports whether this process's own target serves the object's kind.
func isBuiltInHere(content *manifest.Content) bool {
	return apiserver.Lookup(content.APIVersion, content.Kind) != nil
}
