package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/edit"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/judge"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/redact"
	"github.com/kubevet/kubevet/policy/sanitize"
)

// Sanitize cleans a file with the chosen steps, or the default ones. A document that cannot be
// read or edited is left as it is, and named in Errors.
func (c *Checker) Sanitize(ctx context.Context, file manifest.Source, steps []api.Step) (*api.Sanitized, error) {
	return c.SanitizeRequest(ctx, Request{Files: []manifest.Source{file}}, steps)
}

// SanitizeRequest is Sanitize for the one file of a request, with the request's Kubernetes version and wording.
func (c *Checker) SanitizeRequest(ctx context.Context, request Request, steps []api.Step) (*api.Sanitized, error) {
	chosen := sanitize.DefaultSteps
	if len(steps) > 0 {
		chosen = nil
	}
	for _, step := range steps {
		if !step.Valid() {
			return nil, badInput("there is no step %q: choose from tpu, gke-tpu, affinity, export and defaults", step)
		}
		chosen = append(chosen, string(step))
	}
	w := c.newWork(ctx, request)
	in := w.newInput(request.Files, nil)
	minors, err := c.targetsOf(in.top)
	if err != nil {
		return nil, err
	} else if len(minors) > 1 || len(request.Files) != 1 {
		return nil, badInput("sanitizing takes one file and one Kubernetes version")
	}
	j, err := w.judgeFor(minors[0], c.config.FeatureGates)
	if err != nil {
		return nil, err
	}
	r := &run{work: w, rendering: &rendering{input: in}}
	if err := r.listUnits(); err != nil {
		return nil, err
	}
	if len(r.documents) == 0 {
		return nil, ErrEmpty
	}
	cleaned, err := r.clean(j, chosen)
	if err != nil {
		return nil, err
	}
	return r.sanitized(cleaned), nil
}

// cleaned is what became of one document.
type cleaned struct {
	// Text is nil if the document stays as it is.
	Text     []byte
	Objects  int
	Changes  []api.Change
	Findings []finding.Finding
	Skipped  []api.Skipped
}

type cleaning struct {
	Target judge.Target
	File   manifest.Source
	Limits manifest.Limits
	Steps  []string
}

// cleanTask is for the defaults of another version than the process's own.
var cleanTask = worker.NewTask("sanitize", func(c cleaning) (all []cleaned, err error) {
	if _, err := c.Target.Claim(); err != nil {
		return nil, err
	}
	for d := range manifest.Split(c.File.Name, c.File.Text, c.Limits) {
		worker.Step(len(all))
		all = append(all, cleanDocument(d.Parse(c.Limits), c.Steps))
	}
	return all, nil
})

func (r *run) clean(j *judge.Judge, steps []string) ([]cleaned, error) {
	if !j.IsOwn && slices.Contains(steps, string(api.StepDefaults)) {
		call := worker.Call{Time: r.limits.CheckTime, Role: j.Target.String(), MayNeedMore: true}
		all, err := cleanTask.Run(r.ctx, r.pool, call, cleaning{j.Target, r.files[0], r.limits.Limits, steps})
		if limit, ok := errors.AsType[*worker.LimitError](err); ok {
			return nil, &InputError{Message: fmt.Sprintf("the file cannot be sanitized, as %v", limit), TooLarge: true}
		}
		return all, err
	}
	all := make([]cleaned, len(r.documents))
	return all, parallel.Each(r.ctx, len(all), func(i int) error {
		return r.open(r.documents[i], func(op *opening) error {
			tree, err := op.parsed()
			if err == nil {
				all[i] = cleanDocument(tree, steps)
			}
			return err
		})
	})
}

func (r *run) sanitized(all []cleaned) *api.Sanitized {
	out := &api.Sanitized{Changes: []api.Change{}, Warnings: []api.Finding{}, Errors: []api.Finding{}, Skipped: []api.Skipped{}}
	var splices []edit.Splice
	for i, part := range all {
		out.Objects, out.Changes, out.Skipped = out.Objects+part.Objects, append(out.Changes, part.Changes...), append(out.Skipped, part.Skipped...)
		for _, f := range part.Findings {
			if f.Warning {
				out.Warnings = append(out.Warnings, r.toAPI(f, nil))
			} else {
				out.Errors = append(out.Errors, r.toAPI(f, nil))
			}
		}
		if d := r.documents[i]; part.Text != nil {
			splices = append(splices, edit.Splice{Start: d.Offset, End: d.Offset + len(d.Text), Text: string(part.Text)})
		}
	}
	out.Manifest = string(edit.ApplySplices(r.files[0].Text, splices))
	return out
}

func cleanDocument(tree *manifest.Tree, steps []string) (out cleaned) {
	mask, plan := redact.New(tree), edit.NewPlan(tree)
	add := func(o *manifest.Object, found ...finding.Finding) {
		const most = 100
		for _, f := range found[:min(len(found), most)] {
			spot := o.Locate(&f)
			mask.Finding(&f, spot)
			f.Place = mask.Place(spot)
			out.Findings = append(out.Findings, f)
		}
	}
	if len(tree.Objects) == 0 {
		out.Skipped = []api.Skipped{{Line: tree.Document.Line(), Skip: api.SkipCodeNotAManifest, Reason: "it holds no objects"}}
	}
	for _, o := range tree.Objects {
		// An edit would break a SOPS file's checksum.
		skip := o.Skip()
		if !o.Unreadable && !skip.IsSet() && !o.IsTyped() {
			skip = finding.NotManifest.Because("it lacks an apiVersion or a kind")
		}
		switch faults := o.Faults(); {
		case skip.IsSet():
			out.Skipped = append(out.Skipped, api.Skipped{Line: o.Line(), Skip: api.SkipCode(skip.Code), Reason: skip.Reason})
		case finding.HasErrors(faults):
			add(o, faults...)
		default:
			out.Objects++
			changes, found := planFor(o, plan, steps)
			for _, c := range changes {
				action := map[bool]api.Action{true: api.ActionAdd, false: api.ActionRemove}[c.Added]
				name := mask.Text(o.Root, "metadata.name")
				out.Changes = append(out.Changes, api.Change{Step: api.Step(c.Step), Action: action, Kind: o.Kind, Name: name, Field: string(c.Field), Line: c.Line, Reason: c.Reason})
			}
			add(o, found...)
		}
	}
	if !finding.HasErrors(out.Findings) && len(out.Changes) > 0 {
		var err error
		if out.Text, err = plan.Text(); err != nil {
			f := finding.Sanitize.New("", "the document was left as it is: %v", err)
			f.Warning = false
			add(tree.Objects[0], f)
		}
	}
	if finding.HasErrors(out.Findings) {
		out.Text, out.Changes = nil, nil
	}
	return out
}

// planFor turns a panic in Kubernetes' defaulting into a finding on that one object.
func planFor(o *manifest.Object, plan *edit.Plan, steps []string) (changes []sanitize.Change, found []finding.Finding) {
	defer func() {
		if problem := recover(); problem != nil {
			changes, found = nil, []finding.Finding{judge.Failure(&o.Content, problem)}
		}
	}()
	return sanitize.Plan(o, plan, steps)
}
