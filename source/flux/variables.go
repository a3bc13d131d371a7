package flux

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// variables are those of one Kustomization's postBuild.
type variables struct {
	entries map[string]entry
	// othersUnknown is set when something that is not in the input could define any other.
	othersUnknown bool
	// isCertain is set when Flux substitutes at all, whatever the cluster has.
	isCertain bool
}

// variablesOf follows LoadVariables. unfinished are the units whose own variables are yet to be filled in.
func (c *Cluster) variablesOf(d render.Deployment, unfinished []*render.Unit) variables {
	v := variables{entries: map[string]entry{}, isCertain: d.String("spec.postBuild.substituteStrategy") == "Always"}
	mayBePatched := c.MayHaveParent && d.IsAsWritten() && !c.deploysEntryPoint(d)
	v.othersUnknown = mayBePatched || d.Document.Unknown.ReachesAnyField()
	for from := range d.Spec("postBuild.substituteFrom").Items() {
		var entries map[string]entry
		object, found := c.objects.find(referenceIn(from, d.Namespace()), d.Parent)
		if found {
			entries = entriesOf(object)
		}
		v.isCertain = v.isCertain || len(entries) > 0 || !from.Is("optional")
		if len(entries) == 0 {
			// It may also replace what those before it define.
			clear(v.entries)
			v.othersUnknown = true
		}
		for name, e := range entries {
			isOpen := leavesVariable(object, e.field) || hasVariable(e.text) && slices.Contains(unfinished, object.Parent)
			e.isKnown = e.isKnown && !isOpen
			v.entries[name] = e
		}
	}
	for field := range d.Spec("postBuild.substitute").Items() {
		v.entries[field.Name()] = entry{text: field.String(""), field: field, isKnown: !leavesVariable(d, field)}
		v.isCertain = true
	}
	// What the parent could not fill in comes along with the patches and the namespace.
	if d.Document.Unknown != render.AllKnown {
		for _, use := range variableUse().FindAllStringSubmatch(string(d.At("spec").Value().JSON()), -1) {
			if _, defined := v.entries[use[1]]; !defined {
				v.entries[use[1]] = entry{}
			}
		}
	}
	return v
}

func (v variables) names() []string { return slices.Sorted(maps.Keys(v.entries)) }

// substituted is the origin of a document whose variables have been replaced.
type substituted struct {
	before *render.Document
	variables
}

// Trace ends at the variable that is to blame, with its use as a related place, or else at the use.
func (s *substituted) Trace(ctx context.Context, field render.Field, q render.Query) render.Trail {
	use := s.before.Top()
	for object := range s.before.Objects() {
		use = unsubstituted(object, field.Spot)
	}
	written, value := use.Node.Scalar(""), field.Node.Scalar("")
	if use.OnKey {
		written, value = use.Name(), field.Name()
	}
	if !strings.Contains(written, "$") {
		return use.Trace(ctx, q)
	}
	trail := use.Where(ctx).Partly()
	if q.NeedsString {
		trail.Hint = `Flux drops any quotes here before it substitutes. Write ${quote}${NAME}${quote}, and give the variable quote the value '"'.`
	}
	uses := variableUse().FindAllStringSubmatch(written, -1)
	for _, name := range uses {
		e, defined := s.entries[name[1]]
		trail.Unknown = trail.Unknown || defined && !e.isKnown || !defined && s.othersUnknown
		trail.Secret = trail.Secret || e.isKnown && e.isSecret
	}
	for _, name := range uses {
		e := s.entries[name[1]]
		if !e.isKnown {
			continue
		}
		// A string that Flux turns into a number is sound. Its use lacks quotes.
		mayBeAtFault := e.text != "" && !q.NeedsString
		isWhole := len(uses) == 1 && manifest.IsPlaceholder(written)
		if mayBeAtFault && (isWhole || q.Mends(strings.ReplaceAll(value, e.text, render.Neutral))) {
			// A parent's variable may have given this one its value.
			definition := e.field.Trace(ctx, queryForPart(value, e.text, q)).Partly()
			definition.Secret = definition.Secret || trail.Secret
			return definition.Through(finding.Variable, trail)
		}
		trail = trail.Through(finding.Variable, e.field.Where(ctx))
	}
	return trail
}

// unsubstituted finds the field that a spot has come from. A key that is not written is from the one that has a variable, if only one has.
func unsubstituted(from render.Field, spot manifest.Spot) render.Field {
	for _, step := range spot.Steps {
		next := from.Key(step)
		if !next.Exact {
			withVariable := slices.DeleteFunc(slices.Collect(from.Items()), func(entry render.Field) bool { return !hasVariable(entry.Name()) })
			if len(withVariable) == 1 {
				next = withVariable[0]
			}
		}
		from = next
	}
	from.OnKey = spot.OnKey && from.Exact && len(spot.Steps) > 0
	return from
}

func queryForPart(value, part string, q render.Query) render.Query {
	return render.Query{IsMendedBy: func(other string) bool { return q.Mends(strings.ReplaceAll(value, part, other)) }}
}
