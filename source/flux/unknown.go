package flux

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/render"
)

// withUnknownVariables renders a release whose values may hold a ${NAME} that only the cluster can fill in.
// A template may hide such a value, as b64enc and int do, and a post-renderer may fail on it.
// So the release is rendered again with something else in its place, and whatever differs is not known.
func (c *Cluster) withUnknownVariables(ctx context.Context, d render.Deployment, chart *helm.Chart, release helm.Release) render.Output {
	out := chart.Render(ctx, release)
	// The chart has excused those of its own failures that a variable causes.
	if out.Failed() {
		return out
	}
	c.postRender(ctx, d, &out)
	tryWith := func(standIn any) render.Output {
		trial := chart.Render(ctx, withStandIn(release, standIn))
		c.postRender(ctx, d, &trial)
		return trial
	}
	switch postRenderFailed := out.Failed(); {
	case !release.Variables || release.UnknownBelow > 0:
	case postRenderFailed:
		rendersWith := func(standIn any) bool {
			trial := tryWith(standIn)
			return !trial.Failed()
		}
		if slices.ContainsFunc([]any{json.Number("7"), true, "7"}, rendersWith) {
			out.Excuse(func(finding.Finding) finding.Skip { return unknownField(d.Label()) })
		}
	default:
		markDifferences(out.Documents, tryWith("7").Documents)
	}
	return out
}

// withStandIn gives a value in place of each that is one variable, and a digit in place of a variable within a text.
func withStandIn(release helm.Release, standIn any) helm.Release {
	inText := func(text string) string { return variableUse().ReplaceAllString(text, "7") }
	release.Values, release.SkipSchema, release.IsStored = slices.Clone(release.Values), true, false
	for i := range release.Values {
		values := &release.Values[i]
		if values.Assignment != "" {
			_, isText := standIn.(string)
			values.AsString = values.AsString && (isText || !values.Unknown)
			values.Assignment = inText(strings.ReplaceAll(values.Assignment, `$\{`, "${"))
			continue
		}
		values.Field = values.Field.Rewritten(func(text string) any {
			if hasVariable(text) && inText(text) == "7" {
				return standIn
			}
			return inText(text)
		})
	}
	return release
}

// markDifferences pairs the documents of two renderings by their templates.
func markDifferences(documents, others []*render.Document) {
	byTemplate := map[string][]*render.Document{}
	for _, other := range others {
		byTemplate[other.WrittenAt().Source] = append(byTemplate[other.WrittenAt().Source], other)
	}
	for _, document := range documents {
		var other *render.Document
		if left := byTemplate[document.WrittenAt().Source]; len(left) > 0 {
			other, byTemplate[document.WrittenAt().Source] = left[0], left[1:]
		}
		if document.Origin != nil && (other == nil || !bytes.Equal(document.Text, other.Text)) {
			document.Unknown, document.Origin = render.UnknownChanges, &compared{document.Origin, other}
		}
	}
}

// compared is the origin of a document that depends on an unknown variable. other is its second rendering, or nil.
type compared struct {
	render.Origin
	other *render.Document
}

// Trace marks as known the fields that are the same in both renderings.
func (c *compared) Trace(ctx context.Context, field render.Field, q render.Query) render.Trail {
	trail := c.Origin.Trace(ctx, field, q)
	if c.other != nil && field.Node != nil {
		other := c.other.Top()
		if field.Object != nil {
			other = other.At(field.Object.Path)
		}
		other = other.Like(field.Spot)
		trail.Known = other.Exact && (field.OnKey || haveSameShape(field.Node, other.Node))
	}
	return trail
}

// haveSameShape compares scalars by their values, and collections by their keys.
func haveSameShape(a, b *manifest.Node) bool {
	for name := range a.All() {
		if b.Child(name) == nil {
			return false
		}
	}
	return a.Kind == b.Kind && a.Len() == b.Len() && a.Scalar("") == b.Scalar("")
}
