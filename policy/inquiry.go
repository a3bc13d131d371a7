package policy

import (
	"context"
	"errors"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/judge"
	"github.com/kubevet/kubevet/policy/lint"
)

// inquiry is one request to a judge, and in time its answer.
type inquiry struct {
	judge   *judge.Judge
	request judge.Request
	// answered is closed once the rest is set.
	answered chan struct{}
	verdict  judge.Verdict
	err      error
	// warnings and facts are what the lint rules make of the object alone.
	warnings []finding.Finding
	facts    *lint.Object
}

type inquiryKey struct {
	judge               *judge.Judge
	subject, previous   *subject
	definition, context worker.Key
	judge.Options
}

// inquire answers a request at once if that is safe in this process, and else adds it to the batch.
// An equal request that was made before gives the same inquiry.
func (w *work) inquire(request judge.Request, o *object, previous *subject, waiting *batch) *inquiry {
	j := o.unit().judge
	q := &inquiry{judge: j, request: request, answered: make(chan struct{})}
	if w.isRepeated(o.document) {
		key := inquiryKey{j, o.subject, previous, request.Definition.Key, request.Context.Key, request.Options}
		if first, _ := w.inquiries.Get(key, func() (*inquiry, error) { return q, nil }); first != q {
			return first
		}
	}
	*waiting = append(*waiting, q)
	draft := judge.Decode(request.Content)
	if q.facts = factsOf(o.subject, draft); draft != nil && draft.Sound() {
		q.warnings = lint.Alone(draft.Object)
	}
	if verdict, isSafe := j.Here(w.ctx, &q.request, draft); isSafe {
		*waiting = (*waiting)[:len(*waiting)-1]
		q.answer(verdict, nil)
	}
	return q
}

func (q *inquiry) answer(verdict judge.Verdict, err error) {
	q.verdict, q.err, q.request = verdict, err, judge.Request{}
	close(q.answered)
}

func (q *inquiry) isAnswered() bool {
	select {
	case <-q.answered:
		return true
	default:
		return false
	}
}

// wait must come after the caller has sent its own batch, which others may be waiting for.
func (q *inquiry) wait(ctx context.Context) error {
	select {
	case <-q.answered:
		return q.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// batch is the inquiries that wait for a worker.
type batch []*inquiry

// send has the inquiries of each judge answered together.
func (b *batch) send(ctx context.Context) error {
	for len(*b) > 0 {
		j := (*b)[0].judge
		var own, rest batch
		var requests []*judge.Request
		for _, q := range *b {
			if q.judge == j {
				own, requests = append(own, q), append(requests, &q.request)
			} else {
				rest = append(rest, q)
			}
		}
		verdicts, err := j.InWorker(ctx, requests)
		if err != nil {
			return err
		}
		for i, q := range own {
			q.answer(verdicts[i], nil)
		}
		*b = rest
	}
	return nil
}

var errAbandoned = errors.New("the check has failed elsewhere")

// abandon frees whoever waits for an inquiry that will not be sent.
func (b *batch) abandon() {
	for _, q := range *b {
		q.answer(judge.Verdict{}, errAbandoned)
	}
}
