package helm

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// origin is the template and the release that a document came from.
type origin struct {
	*rendering
	document renderedDocument
}

type traceKey worker.Key

// Trace ends at the values key that set the field, with the template as a related place, or else at the template.
func (o *origin) Trace(ctx context.Context, field render.Field, q render.Query) render.Trail {
	result := o.search(ctx, o.traceRequest(field))
	trail := o.follow(ctx, result, field, q)
	trail.NeedsAbsent = result.NeedsAbsent
	switch {
	case !q.NeedsString || len(result.Hits) != 1:
	case result.Hits[0].LosesQuotes:
		trail = trail.Partly()
		trail.Hint = "The template writes this value without quotes, so YAML reads no string. Add | quote there."
	case result.Hits[0].IsTested:
		trail = trail.Partly()
		trail.Hint = "Quote it, but look at its other uses: to a template, any text is true."
	}
	return trail
}

// The traces of one chart may take as long as so many renderings. The later ones then end at the template's file.
const tracingBudget = 6

func (o *origin) search(ctx context.Context, q traceRequest) traceResult {
	short := q
	short.Request, short.Document.Text = request{}, nil
	key, _ := json.Marshal(short) // it holds only text and numbers
	result, _ := render.Once(o.session, traceKey(worker.KeyOf(key)), func() (traceResult, error) {
		if time.Duration(o.tracingTime.Load()) > tracingBudget*o.session.ChartTime {
			return traceResult{}, nil
		}
		result, err := traceTask.Run(ctx, o.session.Pool, o.call(), q)
		if err != nil {
			result.Took = o.session.ChartTime
		}
		o.tracingTime.Add(int64(result.Took))
		return result, nil
	})
	return result
}

func (o *origin) follow(ctx context.Context, result traceResult, field render.Field, q render.Query) render.Trail {
	template := o.toTemplate(ctx, result)
	values := slices.DeleteFunc(slices.Clone(result.Hits), func(h hit) bool { return h.Key == nil })
	chosen, isChosen := choose(values, q)
	// A template that opens a block where a scalar belongs has put it in the wrong place.
	isMisplaced := q.NeedsScalar && !field.Node.Flow && result.isLiteral()
	isChosen = isChosen && !isMisplaced
	if isChosen && chosen.IsMissing {
		return o.toMissing(ctx, chosen.Key, field, template)
	}
	for _, h := range values {
		found, isSet := o.setterOf(h.Key)
		switch {
		case !isSet:
		case isChosen && slices.Equal(h.Key, chosen.Key):
			return o.toHit(ctx, found, h, q, template)
		case found.field.Document != nil:
			values := found.field.Where(ctx)
			template = template.Through(finding.Values, values)
			template.Unknown, template.Secret = template.Unknown || values.Unknown, template.Secret || values.Secret || found.source.Secret
		}
	}
	if name := o.release.NameField; !isChosen && name.Document != nil && o.isNameAtFault(field, q) {
		return name.Where(ctx).Partly().Through(finding.Template, template)
	}
	// What is left is the chart's own text.
	own, isOwn := choose(slices.DeleteFunc(slices.Clone(result.Hits), func(h hit) bool { return h.Key != nil }), q)
	if !isOwn || isChosen {
		return template
	}
	file := o.files[o.document.File]
	trail := file.part.metadata.At(finding.Path(own.MetadataField)).Where(ctx).Partly()
	if own.Text != nil {
		file = o.files[own.Text.File]
		trail = render.InText(file.File, own.Text.Start, own.Text.End)
	}
	if file.Tree.Foreign {
		return template
	}
	trail.Secret, trail.Unknown = template.Secret, template.Unknown
	return throughTemplate(trail, template)
}

// toMissing leads to the map that lacks a key. Either the values or the template may have misspelt it,
// so where the map has a key that is nearly the same, it takes more to blame the values.
func (o *origin) toMissing(ctx context.Context, key []string, field render.Field, template render.Trail) render.Trail {
	if found, isNull := o.setterOf(key); isNull {
		return o.toValues(ctx, found, render.Query{}, template).Partly()
	}
	name, parent := key[len(key)-1], key[:len(key)-1]
	maps := slices.DeleteFunc(o.settersOf(parent), func(s setter) bool { return s.source.Assignment != "" })
	for _, found := range maps {
		for sibling := range found.field.Items() {
			if !suggest.IsSlip(sibling.Name(), name) {
				continue
			}
			if found.field = sibling.OnItsKey(); !strings.EqualFold(name, field.Name()) {
				return template.Through(finding.Values, found.field.Where(ctx))
			}
			return o.toValues(ctx, found, render.Query{}, template).Partly()
		}
	}
	// The top of a values file is no better a place than the template.
	if len(maps) == 0 || o.top.isChartAt(parent) {
		return template
	}
	return o.toValues(ctx, maps[0], render.Query{}, template).Partly()
}

func (o *origin) isNameAtFault(field render.Field, q render.Query) bool {
	value := field.String("")
	return !field.OnKey && strings.Contains(value, o.release.Name) && q.Mends(strings.ReplaceAll(value, o.release.Name, probe))
}

// choose returns the value that is to blame, if one is.
func choose(hits []hit, q render.Query) (hit, bool) {
	if len(hits) == 1 && hits[0].Whole {
		// A template that drops the quotes of a sound string is itself at fault.
		return hits[0], !q.NeedsString || !hits[0].IsString
	}
	// A value that is too long is mended by any shorter part, and then the longest is to blame.
	hits = slices.Clone(hits)
	slices.SortStableFunc(hits, func(a, b hit) int { return len(a.Without) - len(b.Without) })
	for _, h := range hits {
		if !h.IsTemplate && q.Mends(h.Without) {
			return h, true
		}
	}
	if i := slices.IndexFunc(hits, func(h hit) bool { return h.IsTemplate && (h.Whole || q.Mends(h.Without)) }); i >= 0 {
		return hits[i], true
	}
	return hit{}, false
}

func (o *origin) traceRequest(field render.Field) traceRequest {
	marked, text := field.Marked(), field.Tree.Document.Text
	line := text[manifest.LineStart(text, marked.Start):marked.Start]
	q := traceRequest{
		Request: o.request, Release: o.key, Time: o.session.ChartTime, Document: o.document, Start: marked.Start, End: marked.End,
		LineStart: marked.Start - len(bytes.TrimLeft(line, " -")), InText: field.Node == nil || len(field.Steps) == 0,
	}
	if q.InText {
		return q
	}
	if field.Object != nil {
		q.Steps = field.Object.Path.Steps()
	}
	q.Steps = append(q.Steps, field.Steps...)
	if field.Spot.Key != nil {
		q.Key, q.OnKey = field.Name(), field.OnKey
	}
	q.IsScalar, q.IsLiteral, q.Scalar = field.Node.IsScalar(), field.Node.Is(manifest.Literal), field.Node.Scalar("")
	q.IsCollection, q.Size = field.Node.IsCollection(), field.Node.Len()
	if key := field.Spot.Key; key != nil && !field.OnKey && marked.Start == key.Start {
		q.Inside = manifest.Span{Start: key.End, End: manifest.NextLine(text, key.End)}
		if inner := field.Node; inner.End > inner.Start && inner.Start > key.Start {
			q.Inside = manifest.Span{Start: inner.Start, End: min(inner.End, manifest.LineEnd(text, inner.Start))}
		}
	}
	if field.Node.Is(manifest.Map) {
		for name := range field.Node.All() {
			q.Children = append(q.Children, name)
		}
	}
	return q
}

func (o *origin) toTemplate(ctx context.Context, result traceResult) render.Trail {
	if len(result.Positions) == 0 {
		return o.inFile(ctx, o.document.File, o.document.Line)
	}
	at := func(p position) render.Trail { return render.InText(o.files[p.File].File, p.Start, p.End) }
	own := result.Positions[result.Own]
	trail := at(own)
	for i, p := range result.Positions {
		role := finding.Helper
		if i == 0 {
			role = finding.Template
		}
		trail = trail.Through(role, at(p))
	}
	return o.files[own.File].part.editable(ctx, trail)
}

func (o *origin) toHit(ctx context.Context, found setter, h hit, q render.Query, template render.Trail) render.Trail {
	if !h.Whole || h.Changed {
		q = q.ForPart()
	}
	found.field.OnKey = h.OnKey && found.field.Exact && found.source.Assignment == ""
	trail := o.toValues(ctx, found, q, template)
	if !h.Whole || h.Changed || found.source.Assignment != "" {
		trail = trail.Partly()
	}
	if h.Inside != "" && trail.Spot.Node != nil {
		written := trail.Spot.Tree.Document.Text[trail.Spot.Node.Start:trail.Spot.Node.End]
		if at := bytes.Index(written, []byte(h.Inside)); at >= 0 && bytes.Count(written, []byte(h.Inside)) == 1 {
			start := trail.Spot.Node.Start + at
			trail.Spot.Span = &manifest.Span{Start: start, End: start + len(h.Inside)}
		}
	}
	return trail
}

// toValues leads to where a key of the values is set. The template, which stays the place for what the caller set, becomes related.
func (r *rendering) toValues(ctx context.Context, found setter, q render.Query, template render.Trail) render.Trail {
	if found.field.Document == nil {
		template.Option = finding.Option{Name: finding.SetValue, Value: string(pathOf(found.assigned))}
		return template
	}
	trail := found.field.Trace(ctx, q)
	if found.owner != nil {
		trail = trail.Editable(ctx, finding.Values, found.owner.entry)
	}
	if q.NeedsString && found.source.Assignment != "" {
		trail.Hint = found.source.StringHint
	}
	trail.Secret = trail.Secret || found.source.Secret
	trail.Unknown = trail.Unknown || found.source.Unknown || r.release.Variables && manifest.HasPlaceholder(found.field.String(""))
	trail.Known = r.release.UnknownBelow > 0 && found.rank >= r.release.UnknownBelow-1
	trail.SharesLine = trail.SharesLine || sharesLine(trail.Spot)
	return throughTemplate(trail, template)
}

// sharesLine reports whether the line of a value may have others. Nothing says which of those go into a Secret.
func sharesLine(spot manifest.Spot) bool {
	return spot.Parent != nil && spot.Parent.Flow && spot.Parent.Len() > 1 || spot.Node != nil && spot.Node.Flow && spot.Node.Is(manifest.Map) && spot.Node.Len() > 0
}

// throughTemplate adds the template's places, the nearest first.
func throughTemplate(trail, template render.Trail) render.Trail {
	if template.File != nil && isTemplatePlace(template) {
		role := finding.Template
		if slices.ContainsFunc(template.Related, func(other finding.Related) bool { return other.Role == finding.Template }) {
			role = finding.Helper
		}
		trail = trail.Through(role, template)
	}
	trail.Related = append(slices.Clip(trail.Related), template.Related...)
	return trail
}

// isTemplatePlace is false for a trail that has moved from a pulled template to the entry that pulls it.
func isTemplatePlace(t render.Trail) bool { return t.Spot.Node == nil }
