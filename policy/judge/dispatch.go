package judge

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/kinds"
)

// Judge gives the verdicts of one target, for one run. It is safe for concurrent use.
type Judge struct {
	Target Target
	// IsOwn is what Target.Claim has said.
	IsOwn bool
	Pool  *worker.Pool
	// Time is what one object may take in a worker.
	Time time.Duration

	// tooCostly has the limit that each such CRD passed while it was compiled, by its key.
	tooCostly sync.Map
}

// Verify returns the error that a worker has with the target, such as an unknown feature gate.
func (j *Judge) Verify(ctx context.Context) error {
	if j.IsOwn || len(j.Target.Gates) == 0 {
		return nil
	}
	_, err := judgeTask.Run(ctx, j.Pool, worker.Call{Time: j.Time, Role: j.Target.String(), Trusted: true}, batch{Target: j.Target})
	return err
}

// runsPrograms reports whether the request has CEL or patterns run, which cannot be stopped.
func (r *Request) runsPrograms() (runs, fromInput bool) {
	if r.Definition.Get() != nil || kinds.HoldsCEL(r.Content) {
		return true, true
	}
	context := r.Context.Get()
	runs = context != nil && context.hasPolicies
	return runs, runs && !context.Trusted
}

// Here judges a request in this process, if that can be done safely. decoded, if it is not nil, is its
// manifest as the process's own target has decoded it.
func (j *Judge) Here(ctx context.Context, r *Request, decoded *apiserver.Draft) (Verdict, bool) {
	if runs, _ := r.runsPrograms(); runs || !j.IsOwn {
		return Verdict{}, false
	}
	return r.verdict(ctx, kinds.Find(r.Content, nil), decoded), true
}

// InWorker judges requests in one worker. One that passes a limit gets a finding, and the others keep their verdicts.
func (j *Judge) InWorker(ctx context.Context, requests []*Request) ([]Verdict, error) {
	verdicts := make([]Verdict, len(requests))
	var open []int
	for i := range requests {
		open = append(open, i)
	}
	for {
		open = slices.DeleteFunc(open, func(i int) bool {
			limit, known := j.tooCostly.Load(requests[i].Definition.Key)
			if known {
				verdicts[i] = pastLimit("compiling its CRD", limit.(*worker.LimitError))
			}
			return known
		})
		if len(open) == 0 {
			return verdicts, nil
		}
		answers, err := j.send(ctx, requests, open)
		limit, isLimit := errors.AsType[*worker.LimitError](err)
		switch {
		case err == nil:
			for n, i := range open {
				verdicts[i] = answers[n]
			}
			return verdicts, nil
		case isLimit && limit.Step < 0:
			j.tooCostly.Store(requests[open[-limit.Step-1]].Definition.Key, limit)
		case isLimit:
			verdicts[open[limit.Step]] = pastLimit("checking it", limit)
			open = slices.Delete(open, limit.Step, limit.Step+1)
		case errors.Is(err, worker.ErrEnded):
			return verdicts, j.oneByOne(ctx, requests, open, verdicts)
		default:
			return nil, err
		}
	}
}

// oneByOne finds the request that crashes its worker.
func (j *Judge) oneByOne(ctx context.Context, requests []*Request, open []int, verdicts []Verdict) error {
	if len(open) == 1 {
		verdicts[open[0]].Findings = []finding.Finding{finding.Internal.New("", "the check failed on this object: %v", worker.ErrEnded)}
		return nil
	}
	for _, i := range open {
		alone, err := j.InWorker(ctx, requests[i:i+1])
		if err != nil {
			return err
		}
		verdicts[i] = alone[0]
	}
	return nil
}

func pastLimit(work string, limit *worker.LimitError) Verdict {
	name := "max-check-time"
	if limit.Memory > 0 {
		name = "max-worker-memory"
	}
	f := finding.Limit.New("", "the object was not checked: %s was stopped at a limit, as %v", work, limit).
		WithHint("Simplify the CEL expressions and patterns in it, or in the CRD or policy that applies to it.")
	return Verdict{Findings: []finding.Finding{f.WithOption(finding.RaiseLimit, name)}}
}

func (j *Judge) send(ctx context.Context, requests []*Request, chosen []int) ([]Verdict, error) {
	call := worker.Call{Time: j.Time, Role: j.Target.String(), Trusted: true}
	b := batch{Target: j.Target}
	var last worker.Key
	for _, i := range chosen {
		r := requests[i]
		b.Requests = append(b.Requests, r)
		if _, fromInput := r.runsPrograms(); fromInput {
			call.Trusted = false
		}
		r.Definition.Attach(&call)
		if context := r.Context.Get(); context != nil && r.Context.Key != last {
			last = r.Context.Key
			r.Context.Attach(&call)
			for _, object := range context.Objects {
				object.Attach(&call)
				object.Get().Definition.Attach(&call)
			}
		}
	}
	return judgeTask.Run(ctx, j.Pool, call, b)
}

type batch struct {
	Target   Target
	Requests []*Request
}

// judgeTask numbers its steps so that the parent can tell which request passed a limit: i while it
// is judged, and -i-1 while its CRD is compiled.
var judgeTask = worker.NewTask("judge", func(b batch) ([]Verdict, error) {
	if _, err := b.Target.Claim(); err != nil {
		return nil, err
	}
	verdicts := make([]Verdict, len(b.Requests))
	for i, r := range b.Requests {
		worker.Step(i)
		if r.Definition.Get() != nil {
			worker.Step(-i - 1)
		}
		kind := kinds.Find(r.Content, r.Definition.Get())
		worker.Step(i)
		verdicts[i] = r.verdict(context.Background(), kind, nil)
	}
	return verdicts, nil
})
