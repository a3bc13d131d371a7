package policy

import (
	"slices"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/cluster"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/lint"
	"github.com/kubevet/kubevet/policy/podspec"
	"github.com/kubevet/kubevet/policy/vpa"
)

// factsOf keeps what the warnings between objects need of one. draft is nil for a custom resource.
func factsOf(s *subject, draft *apiserver.Draft) *lint.Object {
	facts := &lint.Object{}
	facts.Group, facts.Kind = s.Group(), s.Kind
	switch {
	case draft == nil:
		facts.LearnCustom(&s.Content)
	case draft.Sound():
		facts.Learn(draft.Object, s.replicasWritten)
	}
	return facts
}

// placeFacts returns a subject's facts as those of one object.
func (r *run) placeFacts(o *object, shared *lint.Object) *lint.Object {
	facts := shared.Copy()
	facts.ID, facts.Place, facts.Hook = r.idOf(o), o.place(), o.helmHook()
	facts.IsWalked = o.unit().isWalked()
	if o.unit().isChart() {
		facts.Release = o.unit()
	}
	return facts
}

func indexOf(outer *lint.Index, objects []*object) *lint.Index {
	var all []*lint.Object
	for _, o := range objects {
		if o.facts != nil {
			all = append(all, o.facts)
		}
	}
	return outer.With(all)
}

// neighbourhood is the objects that can prove each other's faults: those of one unit, or of one cluster.
type neighbourhood struct {
	// One of these is set.
	unit    *unit
	cluster *cluster.Node
}

func (u *unit) neighbourhood() neighbourhood {
	if u.rendered != nil && u.gitOpsCluster() == "" {
		return neighbourhood{unit: u}
	}
	return neighbourhood{cluster: u.member.Cluster()}
}

// indexes builds each neighbourhood's index once for each context that it is seen with.
type indexes struct {
	own     *lint.Index
	members map[neighbourhood][]*object
	built   parallel.Memo[indexKey, *lint.Index]
}

type indexKey struct {
	neighbourhood
	context *folder
}

func (x *indexes) of(key indexKey) *lint.Index {
	if key == (indexKey{}) {
		return x.own
	}
	index, _ := x.built.Get(key, func() (*lint.Index, error) {
		if key.neighbourhood == (neighbourhood{}) {
			return indexOf(x.of(indexKey{context: key.context.parent.withContext()}), key.context.context), nil
		}
		outer := indexKey{context: key.context}
		if key.cluster != nil {
			outer.cluster = key.cluster.Outer()
		}
		return indexOf(x.of(outer), x.members[key.neighbourhood]), nil
	})
	return index
}

// lintAll adds the warnings between objects. It opens again only the documents that get one.
func (r *run) lintAll() error {
	if err := r.survey(); err != nil {
		return err
	}
	x := &indexes{own: r.context.index, members: map[neighbourhood][]*object{}}
	for o := range r.objects {
		// A workload that was excused proves nothing, but a Service may still select its pods.
		if _, hasPods := podspec.TemplatePath(o.Group(), o.Kind); hasPods && o.facts == nil {
			o.facts, o.onlyLends = &lint.Object{ID: r.idOf(o)}, true
			o.facts.Name = ""
		}
		if o.facts != nil {
			where := o.unit().neighbourhood()
			x.members[where] = append(x.members[where], o)
		}
	}
	return parallel.Each(r.ctx, len(r.documents), func(i int) error {
		d := r.documents[i]
		return r.open(d, func(op *opening) error {
			for _, o := range d.objects {
				if o.facts == nil || o.onlyLends {
					continue
				}
				index := x.of(indexKey{d.unit.neighbourhood(), d.unit.folder.withContext()})
				if err := r.record(op, o, r.between(o, index)); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func (r *run) between(o *object, index *lint.Index) []finding.Finding {
	if r.Job == ExplainQoS {
		o.entry.autoscaler, o.entry.autoscalerPlace = index.Recommendation(o.facts.ID)
		return nil
	}
	if (vpa.Is(&o.Content) || o.Kind == "HorizontalPodAutoscaler") && r.governing != nil {
		for _, other := range r.applicable(r.governing, o.unit(), o.facts.Namespace) {
			if other.Kind == "LimitRange" && other.facts != nil {
				o.facts.LimitRanges = append(slices.Clip(o.facts.LimitRanges), other.facts)
			}
		}
	}
	return index.Between(o.facts)
}
