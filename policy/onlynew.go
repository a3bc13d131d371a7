package policy

import (
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
)

// judgeBase judges the previous input as an update of itself, which is how an unchanged object is judged now.
func (r *run) judgeBase() error {
	base := r.previous
	if !r.OnlyNew {
		return nil
	}
	if err := base.findClusters(); err != nil {
		return err
	}
	for o := range base.objects {
		if o.isSendable() && o.Name != "" {
			o.previous = o
		}
	}
	if err := base.judgeAll(); err != nil {
		return err
	}
	if err := base.lintAll(); err != nil {
		return err
	}
	before := map[string]*unit{}
	for _, u := range base.units {
		before[u.location] = u
		if u.rendered != nil {
			for _, problem := range u.rendered.Problems {
				u.oldFindings.add(nil, problem.Findings)
			}
			u.oldFindings.add(nil, u.rendered.Findings)
		}
		// What has no name cannot be paired, so its findings count for its unit.
		for o := range u.objects {
			if o.previous == nil {
				u.oldFindings.takeOver(&o.oldFindings)
			}
		}
	}
	for _, u := range r.units {
		u.before = before[u.location]
	}
	return nil
}

// oldFindingsOf returns nil unless only new findings are wanted.
func (r *run) oldFindingsOf(o *object) *oldFindings {
	if r.OnlyNew && o.previous != nil {
		return &o.previous.oldFindings
	}
	return r.oldFindingsOfUnit(o.unit())
}

func (r *run) oldFindingsOfUnit(u *unit) *oldFindings {
	if u.before == nil {
		return nil
	}
	return &u.before.oldFindings
}

// oldFindings are the base's findings on one object or unit. Each excuses one finding of the change.
type oldFindings struct {
	list []oldFinding
}

// oldFinding is known by what it says, and not by its place.
type oldFinding struct {
	// general is the same after items have been added above it. exact is not.
	general, exact string
}

var positions = lazy.Regexp(`\[\d+\]|:\d+|line \d+`)

// nameOf includes the object's kind, since a unit's findings are those of all its objects that have no name. o may be nil.
func nameOf(o *object, f finding.Finding) oldFinding {
	kind := ""
	if o != nil {
		kind = o.Kind
	}
	exact := fmt.Sprint(kind, f.Rule, f.Warning, f.Field, f.Message)
	return oldFinding{positions().ReplaceAllString(exact, ""), exact}
}

func (old *oldFindings) add(o *object, found []finding.Finding) {
	for _, f := range found {
		old.list = append(old.list, nameOf(o, f))
	}
}

func (old *oldFindings) takeOver(other *oldFindings) { old.list = append(old.list, other.list...) }

// dropOld leaves out the findings that the base has too. old may be nil.
func (e *entry) dropOld(found []finding.Finding, old *oldFindings, o *object) []finding.Finding {
	if old == nil || len(old.list) == 0 {
		return found
	}
	exact, general := map[string]int{}, map[string]int{}
	for _, known := range old.list {
		exact[known.exact]++
		general[known.general]++
	}
	// Those that have not moved go first, so that a second fault of one kind is reported at its own place.
	for _, mayHaveMoved := range []bool{false, true} {
		found = slices.DeleteFunc(found, func(f finding.Finding) bool {
			name := nameOf(o, f)
			if general[name.general] == 0 || !mayHaveMoved && exact[name.exact] == 0 {
				return false
			}
			exact[name.exact]--
			general[name.general]--
			e.old++
			if !f.Warning {
				e.skip, e.isNoGap = finding.OldErrors.Because("it has only errors that it had before"), true
			}
			return true
		})
	}
	return found
}
