package policy

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/judge"
	"github.com/kubevet/kubevet/policy/kinds"
	"github.com/kubevet/kubevet/policy/lint"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/tree"
)

// existing is a checker's own context, made ready once for all of its requests.
type existing struct {
	objects     []*object
	definitions map[kindName][]*object
	governing   *governing
	index       *lint.Index
}

func newExisting(objects []*object) *existing {
	e := &existing{objects: objects, definitions: map[kindName][]*object{}, index: indexOf(nil, objects)}
	for _, o := range objects {
		o.isCheckersOwn = true
	}
	addDefinitions(e.definitions, objects)
	if chosen := governingAmong(objects, paramKindsOf(objects)); len(chosen) > 0 {
		e.governing = newGoverning(chosen, nil)
	}
	return e
}

// readContext reads objects that exist in the cluster, for what lies in a folder. They are not
// reported on, so the first that is unsound is an error.
func (w *work) readContext(files []manifest.Source, t *tree.Tree, f *folder) ([]*object, error) {
	if len(files) == 0 && t == nil {
		return nil, nil
	}
	// The job, the release and the ignores are for the input.
	reader := &work{Checker: w.Checker, ctx: w.ctx, session: w.session, unused: w.unused}
	own := &folder{Options: Options{Namespace: f.Namespace}, gates: w.config.FeatureGates, parent: f}
	in := &input{checker: w.Checker, files: files, tree: t, given: own, top: own}
	if err := reader.walk(in, w.session, nil); err != nil {
		return nil, err
	}
	rendered, err := reader.render(in, w.minor, nil)
	if err != nil {
		return nil, err
	}
	r := &run{work: reader, rendering: rendered}
	if err := inSequence(r.listUnits, r.findJudges, r.readEverything, r.requireSound); err != nil {
		return nil, err
	}
	var objects []*object
	for o := range r.objects {
		if o.isSendable() && o.template == manifest.AsWritten {
			objects = append(objects, o)
		}
	}
	if err := r.requireContent(len(objects)); err != nil {
		return nil, err
	}
	if err := r.requireAccepted(objects); err != nil {
		return nil, err
	}
	r.definitions.byKind = map[kindName][]*object{}
	addDefinitions(r.definitions.byKind, objects)
	for _, o := range objects {
		o.shared = cmp.Or(o.shared, &sharing{})
		o.facts = r.placeFacts(o, factsOf(o.subject, judge.Decode(&o.Content)))
	}
	return objects, nil
}

// requireSound stops at a unit or an object that cannot be read.
func (r *run) requireSound() error {
	for _, u := range r.Units {
		for _, problem := range u.Problems {
			if !problem.Skip.IsSet() && !r.isPrevious {
				return r.unusable(problem.Findings[0])
			}
		}
	}
	for o := range r.objects {
		// A walk meets templates, and the broken file that a change is there to mend.
		isExcused := o.template != manifest.AsWritten || r.isPrevious && (r.Base != nil || o.unit().file == nil || o.unit().isWalked())
		if !o.isSendable() && !o.skip.IsSet() && !isExcused {
			return r.refuse(o, o.faults)
		}
	}
	return nil
}

// requireContent refuses what a failed command leaves. An empty List is a cluster's answer.
func (r *run) requireContent(objects int) error {
	mayBeList := false
	for _, u := range r.units {
		if u.file != nil && u.file.Skip == "" && u.file.IsEmpty() {
			return badInput("the context %s is empty; did the command that makes it fail?", u.file.Name)
		}
		mayBeList = mayBeList || u.file != nil && bytes.Contains(u.file.Text, []byte("items"))
	}
	if objects == 0 && !mayBeList {
		return badInput("the context holds no Kubernetes objects")
	}
	return nil
}

// requireAccepted stops at a type that no cluster serves, and at an invalid object that would apply to others.
func (r *run) requireAccepted(objects []*object) error {
	if err := r.admitGoverning(objects); err != nil {
		return err
	}
	for _, o := range objects {
		var found []finding.Finding
		if o.refusal != nil {
			found = o.refusal.verdict.Findings
		} else if !isBuiltInHere(&o.Content) && !kinds.MayBeCustom(&o.Content) && !kinds.IsAddOn(&o.Content) {
			found = kinds.Find(&o.Content, nil).Findings
		}
		if finding.HasErrors(found) {
			return r.refuse(o, found)
		}
	}
	return nil
}

// refuse is the error for an object that is not reported on, and so must be sound.
func (r *run) refuse(o *object, found []finding.Finding) error {
	return r.open(o.document, func(op *opening) error {
		t, err := r.newTracer(op, o)
		if err != nil {
			return err
		}
		f, _ := t.trace(found[max(0, slices.IndexFunc(found, finding.IsError))])
		return r.unusable(f)
	})
}

func (r *run) unusable(f finding.Finding) error {
	role := "context"
	if r.isPrevious {
		role = "the previous object"
	}
	return badInput("%s:%d: cannot use this as %s: %s", f.Place, f.Place.Column, role, finding.Sentence(f.Field, f.Message))
}
