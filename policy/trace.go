package policy

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/policy/edit"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/hint"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/redact"
	"github.com/kubevet/kubevet/source/render"
)

// tracer finds the places of one object's findings.
type tracer struct {
	*run
	object *object
	parsed *manifest.Object
	mask   *redact.Mask
}

func (r *run) newTracer(op *opening, o *object) (*tracer, error) {
	var tree *manifest.Tree
	var err error
	if o.document.Origin != nil {
		// The renderers compare the fields that they are given with this tree.
		tree = o.document.Tree()
	} else if tree, err = op.parsed(); err != nil {
		return nil, err
	}
	if op.mask == nil {
		op.mask = redact.New(tree)
	}
	return &tracer{r, o, tree.Objects[o.index], op.mask}, nil
}

// trace gives a finding its hint and its places, takes out what is secret, and returns its fix if that is certain.
func (t *tracer) trace(f finding.Finding) (finding.Finding, *edit.Fix) {
	hint.Add(t.parsed, &f)
	if t.object.catalog != "" && (f.Rule == finding.CRDSchema || f.Rule == finding.UnknownField) {
		f.Hint = strings.TrimSpace(fmt.Sprintf("%s The schema is from the catalog %s, whose version may not be your cluster's.", f.Hint, t.object.catalog))
	}
	located := t.parsed.Locate(&f)
	spot := located
	spot.OnKey = spot.OnKey || spot.HasFaultyKey(&f)
	trail := t.follow(spot, t.queryFor(f, spot))
	if rendered := t.object.unit().rendered; rendered != nil {
		trail = trail.Hiding(rendered.Secrets)
	}
	// A refused key may hold a secret value, so it is not taken for a public name.
	t.mask.Finding(&f, located)
	related := t.placeOtherFields(f.Related)
	if t.object.document.Origin == nil {
		f.Place, f.Related = t.mask.Place(spot), related
	} else {
		f.Related = related
		f = trail.Give(f)
	}
	if trail.Secret && spot.Node.IsScalar() {
		redact.Values{spot.Node.Value}.Finding(&f)
	}
	if rendered := t.object.unit().rendered; rendered != nil {
		rendered.Secrets.Finding(&f)
	}
	if !trail.Verbatim || trail.File == nil || trail.File.Tree.Foreign {
		return f, nil
	}
	return f, edit.FixAt(trail.Spot, f.Fix)
}

func (t *tracer) follow(spot manifest.Spot, q render.Query) render.Trail {
	d := t.object.document
	trail := render.Field{Document: d.Document, Object: t.parsed, Spot: spot}.Trace(t.ctx, q)
	// The source of a Secret's value need not look like a Secret.
	if d.Origin != nil && t.object.Secret && !redact.IsPublicField(spot.Path()) {
		trail.Secret = true
	}
	return trail
}

func (t *tracer) placeOtherFields(all []finding.Related) (placed []finding.Related) {
	for _, related := range all {
		if related.Field != "" {
			spot := t.parsed.Top().Find(related.Field)
			if !spot.Exact {
				continue
			}
			related.Place = t.follow(spot, render.Query{}).Spot.Place()
		}
		placed = append(placed, related)
	}
	return placed
}

func (t *tracer) queryFor(f finding.Finding, spot manifest.Spot) render.Query {
	if t.object.document.Origin == nil {
		return render.Query{}
	}
	q := render.Query{NeedsString: f.Cause == finding.NeedsString || f.Fix.Quote}
	if rest, isBelow := f.Path().Below(spot.Path()); isBelow && !spot.Exact {
		q.Missing, _ = rest.Cut()
	}
	if spot.Exact && spot.Node.IsCollection() && f.Rule == finding.WrongType && !t.object.isContext() {
		q.NeedsScalar = slices.ContainsFunc([]string{"a", "1", "true"}, func(value string) bool { return t.isMendedBy(f, spot, value) })
	}
	if spot.Exact && !spot.OnKey && spot.Node.IsScalar() && !f.Cause.IsForbiddenChange() && !f.Rule.IsBetweenObjects() && !t.object.isContext() {
		q.IsMendedBy = func(value string) bool { return t.isMendedBy(f, spot, value) }
	}
	return q
}

// isMendedBy judges the object again with another value at a spot, and reports whether the finding is gone.
func (t *tracer) isMendedBy(f finding.Finding, spot manifest.Spot, value string) bool {
	var replacement any = value
	if !spot.Node.Is(manifest.String) && json.Valid([]byte(value)) {
		replacement = json.RawMessage(value)
	}
	request, err := t.requestFor(t.object)
	if err != nil {
		return false
	}
	changed := manifest.ParseValue(withValue(t.parsed.Root, spot.Steps, replacement), manifest.NoLimits).Objects[0]
	request.Content, request.Previous = &changed.Content, nil
	if changed.Namespace != t.object.Namespace && request.Namespace != "" {
		request.Namespace = changed.Namespace
	}
	again := &object{subject: &subject{Content: changed.Content}, document: t.object.document}
	var waiting batch
	defer waiting.abandon()
	q := t.inquire(request, again, nil, &waiting)
	if waiting.send(t.ctx) != nil {
		return false
	}
	remains := func(other finding.Finding) bool { return other.Rule == f.Rule && other.Field == f.Field }
	return !slices.ContainsFunc(slices.Concat(q.verdict.Findings, q.warnings), remains)
}

// withValue writes a node as JSON, with another value at the end of some steps.
func withValue(n *manifest.Node, steps []string, value any) []byte {
	if len(steps) > 0 {
		entries, items := map[string]json.RawMessage{}, make([]json.RawMessage, n.Len())
		for name, child := range n.All() {
			if entries[name] = child.JSON(); name == steps[0] {
				entries[name] = withValue(child, steps[1:], value)
			}
			if index, _ := strconv.Atoi(name); n.Is(manifest.List) {
				items[index] = entries[name]
			}
		}
		if value = entries; n.Is(manifest.List) {
			value = items
		}
	}
	text, _ := json.Marshal(value) // it holds only JSON
	return text
}
