package policy

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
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
			var own oldFindings
			for _, problem := range u.rendered.Problems {
				own.add(nil, problem.Findings)
			}
			own.add(nil, u.rendered.Findings)
			u.excuses = own.excuses()
		}
	}
	for _, u := range r.units {
		if u.before = before[u.location]; u.before != nil {
			u.excuses = u.before.excuses
			findTwins(u)
		}
	}
	return nil
}

// findTwins matches the objects that have no previous version by name, such as documents that do not parse.
func findTwins(u *unit) {
	type likeness struct {
		kind, text string
		isNamed    bool
	}
	taken := map[*object]bool{}
	for _, likenessOf := range []func(*object) likeness{
		func(o *object) likeness {
			return likeness{kind: o.Kind, text: string(bytes.TrimSpace(o.document.Text))}
		},
		func(o *object) likeness { return likeness{kind: o.Kind, isNamed: o.Name != ""} },
		func(o *object) likeness { return likeness{kind: o.Kind} },
	} {
		free := map[likeness][]*object{}
		for o := range u.before.objects {
			if o.previous == nil && !taken[o] {
				free[likenessOf(o)] = append(free[likenessOf(o)], o)
			}
		}
		if len(free) == 0 {
			return
		}
		for o := range u.objects {
			if like := likenessOf(o); o.previous == nil && o.twin == nil && len(free[like]) > 0 {
				o.twin, free[like] = free[like][0], free[like][1:]
				taken[o.twin] = true
			}
		}
	}
}

// excusesOf returns nil unless only new findings are wanted.
func (r *run) excusesOf(o *object) *excuses {
	if before := cmp.Or(o.previous, o.twin); r.OnlyNew && before != nil {
		return before.oldFindings.excuses()
	}
	return nil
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

// nameOf takes the object that the finding is on, or nil.
func nameOf(o *manifest.Object, f finding.Finding) oldFinding {
	exact := fmt.Sprint(f.Rule, f.Warning, f.Field, f.Message)
	// An item of a list, such as a container, is the same one only if it has the same name.
	var items []string
	if o != nil {
		node := o.Root
		for _, step := range f.Field.Steps() {
			isItem := node.Is(manifest.List)
			if node = node.Child(step); isItem {
				items = append(items, node.Text("name"))
			}
		}
	}
	return oldFinding{fmt.Sprint(positions().ReplaceAllString(exact, ""), items), exact}
}

func (old *oldFindings) add(o *manifest.Object, found []finding.Finding) {
	for _, f := range found {
		old.list = append(old.list, nameOf(o, f))
	}
}

// excuses counts the old findings that have yet to excuse one.
type excuses struct{ exact, general map[string]int }

// excuses returns nil if there are none.
func (old *oldFindings) excuses() *excuses {
	if len(old.list) == 0 {
		return nil
	}
	left := &excuses{map[string]int{}, map[string]int{}}
	for _, known := range old.list {
		left.exact[known.exact]++
		left.general[known.general]++
	}
	return left
}

// dropOld leaves out the findings that the base has too, and uses up their excuses. left may be nil.
func (e *entry) dropOld(found []finding.Finding, left *excuses, o *manifest.Object) []finding.Finding {
	if left == nil {
		return found
	}
	exact, general := left.exact, left.general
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
